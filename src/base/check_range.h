#pragma once

#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "pith/error.h"

namespace pith {

/// Refuses an option that is set and is not within its bounds, or is NaN.
template <typename Number>
void check_range(std::string_view name, std::optional<Number> value, Number least, Number most) {
  if (!value || (*value >= least && *value <= most)) return;
  throw Error(fmt::format("{} is out of range", *value),
              fmt::format("`{}` must be from {} to {}", name, least, most));
}

}  // namespace pith

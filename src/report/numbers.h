#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "report/quantity.h"

namespace pith::report {

/// "11,490"
std::string with_commas(std::size_t count);

/// "1 row", "11,490 rows"
std::string counted(std::size_t count, std::string_view noun);

/// "45 s", "12 min", "2 h 5 min"
std::string duration(double seconds);

/// "0.031", or "<0.001"
std::string p_value(double p);

/// How the values of metrics are written.
struct NumberStyle {
  bool percent = false;  ///< Shares are multiplied by 100.
  int decimals = 4;      ///< Of a share from 0 to 1. Percents and other values have two fewer.

  double scale(const Quantity& quantity) const { return percent && quantity.is_share ? 100 : 1; }
  std::string value(const Quantity& quantity, double number) const;
  /// With its sign.
  std::string change(const Quantity& quantity, double number) const;
};

}  // namespace pith::report

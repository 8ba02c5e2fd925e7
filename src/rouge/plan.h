#pragma once

#include <cstddef>

#include "rouge/evaluation.h"

namespace pith::rouge {

/// The request's gate and settings, with every metric that either needs under its proper name.
struct Plan {
  report::GateOptions gate;
  Settings settings;
  std::size_t primary = 0;
};

/// Throws if the request contradicts itself.
Plan make_plan(const Request& request);

}  // namespace pith::rouge

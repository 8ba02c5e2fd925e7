#pragma once

#include "console.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace pith::cli {

// Each adds one subcommand, whose callback runs it.

}  // namespace pith::cli

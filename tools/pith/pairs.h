#pragma once

#include <vector>

#include "console.h"
#include "io/reader.h"
#include "pith/fit.h"

namespace pith::cli {

/// Each record's documents and references. A broken record is reported, and left out.
std::vector<FitExample> read_pairs(io::Reader& reader, Console& console);

}  // namespace pith::cli

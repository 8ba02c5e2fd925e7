#pragma once

#include <span>
#include <string>

#include "pith/check.h"

namespace pith::check {

/// The summary after `edits`, which are in order. What surrounds them is kept byte for byte.
std::string apply_edits(const std::string& summary, std::span<const Edit> edits);

}  // namespace pith::check

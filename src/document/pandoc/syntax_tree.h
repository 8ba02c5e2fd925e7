#pragma once

#include <string_view>

#include "pith/document.h"

namespace pith::document {

/// The document that pandoc's JSON stands for. `format` is what pandoc made it from.
Document read_syntax_tree(std::string_view json, Format format);

}  // namespace pith::document

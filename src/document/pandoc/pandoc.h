#pragma once

#include <string_view>

#include "pith/document.h"

namespace pith::document {

/// Reads Word, ODT, EPUB, reStructuredText or LaTeX by running pandoc, which may open no file.
Document parse_with_pandoc(std::string_view content, Format format);

}  // namespace pith::document

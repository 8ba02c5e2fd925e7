#pragma once

#include <optional>
#include <string_view>

#include "pith/document.h"

namespace pith::document {

/// Reads a record's text as HTML if it plainly is that, and not prose or code that mentions a tag.
std::optional<Document> parse_if_html(std::string_view text);

}  // namespace pith::document

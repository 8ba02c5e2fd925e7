#pragma once

#include "pith/document.h"

namespace pith::document {

/// The last step of reading, in every format: parse_document() calls it. It gives each heading a
/// level, and marks the parts that are not the body. What a reader has marked already stays.
void mark_parts(Document& document);

}  // namespace pith::document

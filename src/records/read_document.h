#pragma once

#include <string>

#include "pith/document.h"

namespace pith::records {

/// The document in a record's field or in a line: plain text, unless it is plainly HTML.
Document parse_field(std::string text);

}  // namespace pith::records

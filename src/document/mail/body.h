#pragma once

#include <string>

#include "document/mail/mime.h"

namespace pith::document {

/// What a reader would see of a part, as plain text with ">" before quoted lines. It leaves out
/// attachments and enclosed messages.
std::string body_text(const MimePart& part);

}  // namespace pith::document

#pragma once

#include <string_view>

#include "pith/document.h"

namespace pith::document {

/// One message or a mailbox, as a thread: each message is a turn, in order of date.
Document parse_mail(std::string_view bytes);

/// The article of a web page that was saved with its pictures as one MIME message.
Document parse_mhtml(std::string_view bytes);

}  // namespace pith::document

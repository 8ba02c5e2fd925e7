#pragma once

#include <string>
#include <string_view>

#include "pith/document.h"

namespace pith::document {

/// Appends one mail to a thread, as a turn. `header` holds the lines that a reader would see, such
/// as "From: ...", and may be empty. `body` is plain text, with its quote marks.
///
/// The body's signature, banners and footers are marked. Each message that it quotes becomes a turn
/// of its own, marked as a quotation. Call mark_parts() on the whole thread, which gives back to
/// the body whatever is not a copy.
void append_message(Document& thread, Turn turn, std::string_view header, std::string body);

}  // namespace pith::document

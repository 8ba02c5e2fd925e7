#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "pith/document.h"

namespace pith::document {

enum class TextKind : std::uint8_t {
  prose,  ///< Every block is body, and none has a turn.
  any,    ///< Perhaps a transcript, a chat, a thread or a letter.
  mail,   ///< The body of one mail.
};

/// Finds the blocks of text that has no markup, in linear time. The text keeps its length.
Document parse_plain_text(std::string text, TextKind kind = TextKind::prose);

/// Turns page numbers, and the headers and footers that recur beside form feeds, into spaces.
void blank_page_margins(std::string& text);

/// Closes the gap in each word that a line end breaks after a hyphen, and drops the hyphen unless
/// it is part of the word. `line_ends` are the offsets just past those hyphens, in order.
void join_hyphenated_words(Document& document, const std::vector<std::uint32_t>& line_ends);

}  // namespace pith::document

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "document/lines.h"
#include "pith/document.h"

namespace pith::document {

/// Gives the lines of a document their turns and parts, and fills in its turns. With `is_mail`, the
/// lines are known to be the body of a mail, and the first turn is its sender's.
void find_turns(Document& document, std::vector<Line>& lines, bool is_mail = false);
/// The same for the blocks of a document that had markup, unless its reader gave it turns.
void find_turns(Document& document);

// The kinds of conversation. Each changes nothing, and returns false, if the lines are not its
// kind.

/// Mail, and the comments of an issue or a forum. Quoted lines are marked as quotations.
bool find_messages(Document& document, std::span<Line> lines, bool is_mail);
/// A transcript or a chat. The name and time before a turn become a line of their own, a header,
/// and its words a cue. Those that would fall inside a sentence turn into spaces.
bool find_speech(Document& document, std::vector<Line>& given);

/// Marks the greeting, signature, banners and footers among the lines of one message.
void mark_letter(std::string_view text, std::span<Line* const> lines, std::string_view sender = {});
/// Whether a text with no mail header has the greeting, sign-off, banner or footer of a message.
bool is_letter(std::string_view text, std::span<const Line> lines);

/// Gives back to the body each quotation whose words the document has nowhere else.
void keep_sole_quotations(Document& document);

}  // namespace pith::document

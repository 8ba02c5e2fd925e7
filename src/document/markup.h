#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pith/document.h"

// The readers of formats with markup: each gives the text without it.

namespace pith::document {

Document parse_markdown(std::string_view markdown);
Document parse_subtitles(std::string_view subtitles);
/// The page's article, without menus, scripts and footers.
Document parse_html(std::string_view html);
/// All that a page shows, for HTML that has no menus to drop, such as a converter's or a mail's.
Document parse_whole_html(std::string_view html);
/// Runs pdftotext.
Document parse_pdf(std::string_view bytes);
/// The same, from the output of `pdftotext -bbox-layout`.
Document parse_pdf_layout(std::string_view layout);

/// The encoding that a page declares for itself, unless it is plainly UTF-8.
std::optional<std::string> html_charset(std::string_view bytes);
/// The offset of the first byte that is not UTF-8 and would be read, or npos. Such bytes do no harm
/// in a script, a comment or a menu.
std::size_t find_invalid_html(std::string_view html);
/// Replaces character references such as "&eacute;".
std::string decode_entities(std::string_view text);

/// Typesetting leaves characters that no reader sees as such, and that would split words.
std::string without_typesetting(std::string_view text);

/// Appends a block to a document's text, set off as in plain text. Running text and headings are
/// unwrapped, and a list item gets a dash before it. Blank text adds nothing.
void append_block(Document& document, BlockKind kind, std::string_view text, Part part = Part::body,
                  std::uint8_t level = 0);

}  // namespace pith::document

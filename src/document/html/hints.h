#pragma once

#include <string_view>

#include "document/baseline.h"
#include "document/html/page.h"
#include "document/html/tree.h"

// What an element's tag, class, role and style say about its text.

namespace pith::document {

/// It is no text at all, is struck out, or only points somewhere, as a footnote's mark does.
bool is_unread(const GumboElement& element, std::string_view tag);
/// No reader sees it unless a script shows it.
bool is_hidden(const GumboElement& element, std::string_view tag);
/// A side note or a tooltip, which stands inside a sentence but is no part of it.
bool is_inline_note(const GumboElement& element, std::string_view tag);
bool is_article_body(const GumboElement& element, std::string_view tag);
Shift shift_of(const GumboElement& element, std::string_view tag);

/// Sets the region's `hint` and `part`.
void read_hints(const GumboElement& element, std::string_view tag, bool in_article,
                HtmlPage::Region& region);

}  // namespace pith::document

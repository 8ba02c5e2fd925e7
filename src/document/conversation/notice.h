#pragma once

#include <string_view>

namespace pith::document {

/// Whether a text is thick with the words that banners and legal footers are made of.
bool has_notice_words(std::string_view text);
/// Whether it has several such words, and speaks of the message that it is in. A report on phishing
/// has the same words.
bool is_notice(std::string_view text);

}  // namespace pith::document

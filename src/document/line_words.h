#pragma once

#include <string_view>
#include <vector>

// What the words of a short line are. The lists are those of data/named_lists.txt.

namespace pith::document {

/// The runs between white space.
std::vector<std::string_view> words_of(std::string_view line);
/// Without the marks at either end.
std::string_view bare(std::string_view word);
/// Whether a word is in `list`, whatever its case and the marks around it. The list writes a phrase
/// with "_" for its spaces.
bool is_one_of(std::string_view word, std::string_view list);
/// The same for the first two words of a line.
bool starts_with_phrase(std::string_view line, std::string_view list);

/// A number, a month, a weekday or a word such as "ago".
bool is_date_word(std::string_view word);
/// How many of the words start in lower case, addresses and the small words of names aside.
int count_common_words(std::string_view line);
/// Up to four capitalized words, as in "Ana Ruiz" and "Ana, Finance".
bool is_name(std::string_view line);

}  // namespace pith::document

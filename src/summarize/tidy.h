#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pith {

/// A model's text as sentences that are fit to print: capitalized, and with no space before their
/// punctuation. A line break ends a sentence. If the text was `cut` at a limit, an unfinished last
/// sentence is left out.
std::vector<std::string> tidy_sentences(std::string_view text, bool cut);

/// The sentence with a full stop, unless it has an end mark.
std::string with_end_mark(std::string sentence);

}  // namespace pith

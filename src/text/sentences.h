#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace pith {

/// Bytes [begin, end) of a text, with no white space at either end.
struct SentenceRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

/// The sentences of UTF-8 text, in linear time. Only white space lies between them.
///
/// A blank line always ends a sentence; a single line break counts as a space. A stretch with no
/// end marks is cut at its lines, or failing that into pieces of a few dozen words.
/// `language` is an ISO 639-1 code; empty means detect_language(text).
std::vector<SentenceRange> split_sentences(std::string_view text, std::string_view language = {});

/// Whether `text` stops at a sentence's end mark, and not in mid-sentence or at "Dr.".
bool ends_in_complete_sentence(std::string_view text, std::string_view language = {});

}  // namespace pith

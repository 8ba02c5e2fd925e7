#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "base/strings.h"
#include "check/detokenize.h"
#include "document/document.h"
#include "summarize/clean/clean.h"
#include "text/code_points.h"
#include "text/sentences.h"
#include "text/words.h"

namespace pith::summarizing {
namespace {

/// Leaves alone a word that has its own spelling, such as "iPhone" or "bbc.com".
std::string capitalized(const std::string& sentence) {
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(sentence);
  int first = 0;
  while (first < text.length() && u_ispunct(text.char32At(first)) != 0 && text[first] != u'.' &&
         text[first] != u'@' && text[first] != u'#') {
    first = text.moveIndex32(first, 1);
  }
  if (u_islower(text.char32At(first)) == 0) return sentence;
  for (int at = first; at < text.length() && text[at] != u' ' && text[at] != u'-'; ++at) {
    const bool address = text[at] == u'@' || text[at] == u'/' ||
                         (text[at] == u'.' && u_isalpha(text[at + 1]) && u_isalpha(text[at + 2]));
    if (address || u_isupper(text[at]) != 0) return sentence;
  }
  const UChar32 letter = text.char32At(first);
  std::string result;
  return text.replace(first, U16_LENGTH(letter), u_totitle(letter)).toUTF8String(result);
}

/// What `polish(sentence, its line has ended)` makes of each sentence. If the text was `cut`, the
/// unfinished ones at its end go, down to `fewest`.
std::vector<std::string> sentences_of(std::string_view text, bool cut, std::size_t fewest,
                                      const auto& polish) {
  std::vector<std::string> sentences;
  while (!text.empty()) {
    const bool ends_line = text.find('\n') != std::string_view::npos;
    const std::string line = document::unwrap(take_until(text, '\n'));
    for (const SentenceRange& range : split_sentences(line)) {
      if (count_words(range.in(line)) > 0)
        sentences.emplace_back(polish(range.in(line), ends_line));
    }
  }
  while (cut && sentences.size() > fewest && !ends_in_complete_sentence(sentences.back())) {
    sentences.pop_back();
  }
  return sentences;
}

}  // namespace

std::string with_end_mark(std::string sentence) {
  if (ends_in_complete_sentence(sentence) || sentence.ends_with('.')) return sentence;
  sentence.erase(sentence.find_last_not_of(",;: -") + 1);
  const char32_t last = code_point_before(sentence, sentence.size()).value;
  const bool chinese_or_japanese = last >= 0x3040 && last <= 0x9FFF;
  return sentence + (chinese_or_japanese ? "。" : ".");
}

std::vector<std::string> tidy_sentences(std::string_view text, bool cut) {
  return sentences_of(text, cut, 0, [](std::string_view sentence, bool ends_line) {
    const std::string tidy = capitalized(check::close_up(sentence));
    return ends_line ? with_end_mark(tidy) : tidy;
  });
}

std::vector<std::string> written_sentences(std::string_view text, bool cut) {
  return sentences_of(text, cut, 1, [](std::string_view sentence, bool) { return sentence; });
}

}  // namespace pith::summarizing

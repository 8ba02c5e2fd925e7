#include "summarize/content_words.h"

#include <algorithm>
#include <string>

#include "text/stemmer.h"
#include "text/word_lists.h"
#include "text/words.h"

namespace pith::summarizing {

ContentWords::ContentWords(std::string_view text) {
  const WordLists& lists = WordLists::of("en");
  for (WordReader words(text); words.next();) {
    if (lists.is_stop_word(words.word())) continue;
    hashes_.push_back(std::hash<std::string>()(nltk_porter_stem(words.word())));
  }
  std::ranges::sort(hashes_);
  hashes_.erase(std::unique(hashes_.begin(), hashes_.end()), hashes_.end());
}

double ContentWords::share_in(const ContentWords& other) const {
  if (hashes_.empty()) return 1;
  const auto shared = std::ranges::count_if(
      hashes_, [&](std::size_t hash) { return std::ranges::binary_search(other.hashes_, hash); });
  return static_cast<double>(shared) / static_cast<double>(size());
}

}  // namespace pith::summarizing

// The figures here were tuned with t5-small, by tools/bench/summarize_quality.py.

#include "summarize/plan.h"

#include <algorithm>
#include <cmath>

namespace pith::summarizing {

std::size_t default_words(std::size_t source_words) {
  // Models learned their own length on news articles, which are no longer than this.
  constexpr std::size_t longest_article = 2000;
  constexpr std::size_t page = 400;
  if (source_words <= longest_article) return 0;
  return std::min<std::size_t>(std::llround(2 * std::sqrt(source_words)), page);
}

std::size_t passes_for(std::size_t words, std::size_t usual) {
  constexpr double surplus = 1.3;
  const double passes = surplus * static_cast<double>(words) / static_cast<double>(usual);
  return std::max<std::size_t>(std::llround(passes), 1);
}

std::size_t words_to_read(std::size_t usual) {
  // The scorer has seen the whole text, so it chooses better than the model does among more.
  return usual * 7 / 5;
}

Passages first_within(Passages passages, std::size_t room) {
  std::size_t count = 1;
  for (std::size_t tokens = passages[0].tokens; count < passages.size(); ++count) {
    tokens += passages[count].tokens;
    if (tokens > room) break;
  }
  return passages.first(count);
}

std::vector<Passage> opening_and(Passages key, Passages all, std::size_t room) {
  if (!key.empty()) key = first_within(key, room);
  std::vector<Passage> chosen;
  std::size_t tokens = tokens_in(key);
  for (const Passage& passage : all) {
    const bool is_key = !key.empty() && key.front().place == passage.place;
    tokens += is_key ? 0 : passage.tokens;
    if (tokens > room && !is_key) break;
    chosen.push_back(passage);
    if (is_key) key = key.subspan(1);
  }
  chosen.insert(chosen.end(), key.begin(), key.end());
  return chosen;
}

}  // namespace pith::summarizing

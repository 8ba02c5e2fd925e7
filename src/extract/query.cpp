#include "extract/query.h"

#include <algorithm>
#include <cmath>

#include "extract/vectors.h"

namespace pith::extract {

std::vector<float> query_relevance(const Corpus& corpus) {
  if (corpus.query.empty()) return {};
  const auto is_content = [&](Token term) { return corpus.terms[term].is_content(); };
  const bool has_content = std::ranges::any_of(corpus.query, is_content);
  const SentenceVectors counts(corpus, SentenceVectors::Words::all);

  // BM25's idf. A sentence is too short for term counts or its length to say much.
  std::vector<float> weights(corpus.terms.size());
  std::vector<std::pair<Token, Token>> pairs;
  for (std::size_t at = 0; at < corpus.query.size(); ++at) {
    const Token term = corpus.query[at];
    if (has_content && !is_content(term)) continue;
    weights[term] =
        std::log(static_cast<float>(corpus.size() + 1) / (counts.frequency(term) + 0.5F));
    if (at > 0 && weights[corpus.query[at - 1]] > 0) pairs.emplace_back(corpus.query[at - 1], term);
  }
  std::ranges::sort(pairs);

  std::vector<float> relevance(corpus.size());
  for (std::size_t row = 0; row < corpus.size(); ++row) {
    for (const auto [term, count] : counts[row]) relevance[row] += weights[term];
    if (relevance[row] == 0) continue;
    // Neighbours in the query count again: in Chinese or Vietnamese only they make a word.
    const std::span<const Token> words = corpus.words(row);
    float phrases = 0;
    for (std::size_t at = 1; at < words.size(); ++at) {
      if (std::ranges::binary_search(pairs, std::pair(words[at - 1], words[at]))) {
        phrases += weights[words[at - 1]] + weights[words[at]];
      }
    }
    relevance[row] += std::min(phrases, relevance[row]);
  }
  const float best = std::ranges::max(relevance);
  if (best == 0) return {};
  for (float& value : relevance) value /= best;
  return relevance;
}

}  // namespace pith::extract

#include "extract/query.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "extract/vectors.h"

namespace pith::extract {
namespace {

/// Each word of the query that a sentence lacks but has in a heading above it, or in its speaker's
/// name, with that sentence.
std::vector<std::pair<Token, std::uint32_t>> words_in_scope(const Corpus& corpus) {
  std::vector<bool> is_asked(corpus.terms.size());
  for (const Token term : corpus.query) is_asked[term] = true;
  std::vector<std::pair<Token, std::uint32_t>> found;
  for (const Scope& scope : corpus.scopes) {
    for (const Token term : std::set(scope.words.begin(), scope.words.end())) {
      for (std::uint32_t row = scope.first; is_asked[term] && row < scope.last; ++row) {
        const std::span<const Token> words = corpus.words(row);
        if (std::ranges::find(words, term) == words.end()) found.emplace_back(term, row);
      }
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace

std::vector<float> query_relevance(const Corpus& corpus) {
  if (corpus.query.empty()) return {};
  const auto is_content = [&](Token term) { return corpus.terms[term].is_content(); };
  const bool has_content = std::ranges::any_of(corpus.query, is_content);
  const SentenceVectors counts(corpus, SentenceVectors::Words::all);
  const std::vector<std::pair<Token, std::uint32_t>> in_scope = words_in_scope(corpus);

  // BM25's idf. A sentence is too short for term counts or its length to say much.
  std::vector<float> rows_in_scope(corpus.terms.size());
  for (const auto& [term, row] : in_scope) ++rows_in_scope[term];
  std::vector<float> weights(corpus.terms.size());
  std::vector<std::pair<Token, Token>> pairs;
  for (std::size_t at = 0; at < corpus.query.size(); ++at) {
    const Token term = corpus.query[at];
    if (has_content && !is_content(term)) continue;
    weights[term] = std::log(static_cast<float>(corpus.size() + 1) /
                             (counts.frequency(term) + rows_in_scope[term] + 0.5F));
    if (at > 0 && weights[corpus.query[at - 1]] > 0) pairs.emplace_back(corpus.query[at - 1], term);
  }
  std::ranges::sort(pairs);

  std::vector<float> relevance(corpus.size());
  // A sentence that has the word itself is the better match.
  constexpr float scope_share = 0.7F;
  for (const auto& [term, row] : in_scope) relevance[row] += scope_share * weights[term];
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

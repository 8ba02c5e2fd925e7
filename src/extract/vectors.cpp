#include "extract/vectors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pith::extract {

SentenceVectors::SentenceVectors(const Corpus& corpus, Words words)
    : frequencies_(corpus.terms.size()) {
  starts_.reserve(corpus.size() + 1);
  starts_.push_back(0);
  entries_.reserve(corpus.tokens.size());
  std::vector<std::uint32_t> entry_after(corpus.terms.size());  // One past the term's latest.
  for (std::size_t row = 0; row < corpus.size(); ++row) {
    for (const Token term : corpus.words(row)) {
      if (words == Words::content && !corpus.terms[term].is_content()) continue;
      if (entry_after[term] > starts_.back()) {
        entries_[entry_after[term] - 1].weight += 1;
        continue;
      }
      entries_.push_back({term, 1});
      entry_after[term] = static_cast<std::uint32_t>(entries_.size());
      ++frequencies_[term];
    }
    starts_.push_back(static_cast<std::uint32_t>(entries_.size()));
  }
}

SentenceVectors SentenceVectors::unit_tfidf(const Corpus& corpus) {
  SentenceVectors vectors(corpus, Words::content);
  vectors.scale(vectors.smooth_idf());
  vectors.normalize();
  return vectors;
}

std::vector<float> SentenceVectors::smooth_idf() const {
  const float top = log_count(1 + size()) + 1;
  std::vector<float> idf(terms());
  for (Token term = 0; term < terms(); ++term) idf[term] = top - log_count(1 + frequency(term));
  return idf;
}

void SentenceVectors::scale(std::span<const float> factor_of_term) {
  for (Entry& entry : entries_) entry.weight *= factor_of_term[entry.term];
}

void SentenceVectors::normalize() {
  for (std::size_t row = 0; row < size(); ++row) {
    const double norm = length(row);
    if (norm == 0) continue;
    const auto factor = static_cast<float>(1 / norm);
    for (std::size_t at = starts_[row]; at < starts_[row + 1]; ++at) entries_[at].weight *= factor;
  }
}

double SentenceVectors::length(std::size_t row) const {
  double squares = 0;
  for (const auto [term, weight] : (*this)[row]) squares += static_cast<double>(weight) * weight;
  return std::sqrt(squares);
}

double SentenceVectors::dot(std::size_t row, std::span<const double> dense) const {
  double product = 0;
  for (const auto [term, weight] : (*this)[row]) product += weight * dense[term];
  return product;
}

double SentenceVectors::dot(std::size_t row, std::size_t other) const {
  const std::span<const Entry> others = (*this)[other];
  double product = 0;
  for (const auto [term, weight] : (*this)[row]) {
    if (frequencies_[term] == 1 && row != other) continue;
    const auto found = std::ranges::find(others, term, &Entry::term);
    if (found != others.end()) product += static_cast<double>(weight) * found->weight;
  }
  return product;
}

void SentenceVectors::add_to(std::span<double> dense, std::size_t row) const {
  for (const auto [term, weight] : (*this)[row]) dense[term] += weight;
}

std::vector<double> SentenceVectors::sum() const {
  std::vector<double> total(terms());
  for (const auto [term, weight] : entries_) total[term] += weight;
  return total;
}

double length(std::span<const double> dense) {
  return std::sqrt(std::inner_product(dense.begin(), dense.end(), dense.begin(), 0.0));
}

DirectedSimilarity directed_similarity(const Corpus& corpus, const SentenceVectors& vectors) {
  DirectedSimilarity similarity{std::vector<float>(corpus.size()),
                                std::vector<float>(corpus.size())};
  const std::vector<double> total = vectors.sum();
  std::vector<double> before(vectors.terms());
  for (std::size_t row = 0, first = 0; row < corpus.size(); ++row) {
    for (; corpus.sentences[first].source != corpus.sentences[row].source; ++first) {
      for (const auto [term, weight] : vectors[first]) before[term] = 0;
    }
    double earlier = 0;
    double later = 0;
    for (const auto [term, weight] : vectors[row]) {
      earlier += weight * before[term];
      before[term] += weight;
      later += weight * (total[term] - before[term]);
    }
    similarity.earlier[row] = static_cast<float>(earlier);
    similarity.later[row] = static_cast<float>(later);
  }
  return similarity;
}

}  // namespace pith::extract

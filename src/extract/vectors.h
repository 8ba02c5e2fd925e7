#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "extract/corpus.h"

namespace pith::extract {

/// ln(count), from a table when it is small. 0 gives 0.
inline float log_count(std::size_t count) {
  static const std::array<float, 256> table = [] {
    std::array<float, 256> logs{};
    for (std::size_t at = 1; at < logs.size(); ++at) logs[at] = std::log(static_cast<float>(at));
    return logs;
  }();
  return count < table.size() ? table[count] : std::log(static_cast<float>(count));
}

/// The sparse matrix of sentences by terms. Its entries start out as counts.
class SentenceVectors {
 public:
  struct Entry {
    Token term = 0;
    float weight = 0;
  };

  enum class Words { content, all };

  SentenceVectors(const Corpus& corpus, Words words);

  /// The content words' tf-idf vectors, of length 1.
  static SentenceVectors unit_tfidf(const Corpus& corpus);

  std::size_t size() const { return starts_.size() - 1; }
  std::size_t terms() const { return frequencies_.size(); }
  bool has_entries() const { return !entries_.empty(); }
  std::span<const Entry> operator[](std::size_t row) const {
    return std::span(entries_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }

  /// How many sentences hold the term.
  std::uint32_t frequency(Token term) const { return frequencies_[term]; }
  /// ln((1 + N) / (1 + frequency)) + 1 for each term.
  std::vector<float> smooth_idf() const;

  void scale(std::span<const float> factor_of_term);
  /// Gives each row length 1, unless it is all zeros.
  void normalize();

  double length(std::size_t row) const;
  double dot(std::size_t row, std::span<const double> dense) const;
  double dot(std::size_t row, std::size_t other) const;
  void add_to(std::span<double> dense, std::size_t row) const;
  /// The sum of all rows.
  std::vector<double> sum() const;

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> frequencies_;
};

double length(std::span<const double> dense);

/// For each sentence, the summed similarity to those before it and to those after it.
struct DirectedSimilarity {
  std::vector<float> earlier;
  std::vector<float> later;
};

/// Two running sums make this linear. Documents of a cluster have no order, so a sentence of
/// another one counts as later.
DirectedSimilarity directed_similarity(const Corpus& corpus, const SentenceVectors& vectors);

}  // namespace pith::extract

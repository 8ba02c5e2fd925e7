#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include <tsl/robin_map.h>

#include "tokenizer/description.h"

namespace pith::tokenizer {

/// Byte-pair encoding (Sennrich et al., 2016): joins neighbours, the best-ranked pair first and
/// the leftmost of equals.
class BytePairs {
 public:
  /// `vocabulary` must outlive this. With `ignore_merges`, a word that is a piece is never split.
  explicit BytePairs(const Vocabulary& vocabulary, bool ignore_merges = false);

  /// Appends the ids of `word`. A character that is not in the vocabulary is dropped.
  void encode(std::string_view word, std::vector<Token>& ids) const;

 private:
  struct Merge {
    std::uint32_t rank;
    Token joined;
  };
  struct Pair {
    Token left;
    Token right;
    bool operator==(const Pair&) const = default;
  };
  struct PairHash {
    std::size_t operator()(Pair pair) const {
      return (std::uint64_t(pair.left) << 32 | std::uint64_t(pair.right)) * 0x9E3779B97F4A7C15U >>
             36;
    }
  };

  /// Merges the symbols of `ids` from `first` on, in place.
  void merge(std::vector<Token>& ids, std::size_t first) const;

  tsl::robin_map<std::string_view, Token> ids_;
  tsl::robin_map<Pair, Merge, PairHash> merges_;
  std::size_t ranks_ = 0;
  // Most words are one piece. Once merging has shown that it reaches a piece, a look-up will do.
  mutable std::vector<std::atomic<bool>> reached_;
};

}  // namespace pith::tokenizer

#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tokenizer/description.h"
#include "tokenizer/trie.h"

namespace pith::tokenizer {

/// The likeliest split of a word into pieces (Kudo, 2018). The SentencePiece library sums in single
/// precision, so that it breaks near ties otherwise than transformers, and is slow to index the
/// 250,000 pieces of mT5 or mBART.
class Unigram {
 public:
  /// The best way to spell a word up to some byte.
  struct Path {
    double score = 0;
    Token last = 0;
    /// 0 while there is none.
    std::uint32_t last_size = 0;
  };

  /// `vocabulary` must outlive this.
  Unigram(const Vocabulary& vocabulary, Token unknown);

  /// Appends the ids of `word`, using no piece that is set in `banned`, which may be empty.
  /// `paths` is working space.
  void encode(std::string_view word, std::span<const char> banned, std::vector<Path>& paths,
              std::vector<Token>& ids) const;

 private:
  Trie pieces_;
  std::span<const double> scores_;
  Token unknown_;
  double unknown_score_ = 0;
};

}  // namespace pith::tokenizer

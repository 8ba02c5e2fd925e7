#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tokenizer/description.h"
#include "tokenizer/trie.h"

namespace pith::tokenizer {

/// The likeliest split of a word into pieces (Kudo, 2018). Sums and ties follow the `tokenizers`
/// library, which adds in double precision where SentencePiece itself uses single.
class Unigram {
 public:
  /// The best split of the text up to some byte.
  struct Path {
    double score = 0;
    Token last = 0;
    std::uint32_t last_size = 0;
  };

  /// `vocabulary` must outlive this.
  Unigram(const Vocabulary& vocabulary, Token unknown);

  /// Appends the ids of `word`, using no piece whose entry in `banned` is set. `paths` is scratch.
  void encode(std::string_view word, std::span<const char> banned, std::vector<Path>& paths,
              std::vector<Token>& ids) const;

 private:
  Trie pieces_;
  std::span<const double> scores_;
  Token unknown_;
  double unknown_score_ = 0;
};

}  // namespace pith::tokenizer

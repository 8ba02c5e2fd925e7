#pragma once

#include <string_view>
#include <vector>

#include <sentencepiece_processor.h>

#include "tokenizer/description.h"

namespace pith::tokenizer {

/// The likeliest split of a word into pieces (Kudo, 2018), by SentencePiece. It gets a model that
/// holds the pieces alone, since transformers normalizes and splits text by rules of its own.
class Unigram {
 public:
  Unigram(const Vocabulary& vocabulary, Token unknown);

  std::vector<Token> encode(std::string_view word) const;

 private:
  sentencepiece::SentencePieceProcessor processor_;
};

}  // namespace pith::tokenizer

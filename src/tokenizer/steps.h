#pragma once

#include <string>
#include <vector>

#include "tokenizer/description.h"
#include "tokenizer/normalizer.h"
#include "tokenizer/word_patterns.h"

namespace pith::tokenizer {

/// What sets one kind of tokenizer apart from the others with its subword model.
struct Steps {
  Normalization normalization{};
  /// The special tokens that frame an input.
  std::vector<std::string> start{};
  std::vector<std::string> end{};
  /// What the model writes for a line break, if not the character.
  std::string line_break{};
  /// The code of the language to write, if the kind has codes.
  std::string target_language{};
  bool language_starts_decoder = false;

  /// Unigram: white space only parts words. Otherwise each space becomes a word's mark.
  bool drop_white_space = true;
  Token unknown_id = 0;

  /// Byte-level BPE.
  WordPattern pattern = WordPattern::gpt2;
  bool add_prefix_space = false;
  bool ignore_merges = false;

  /// WordPiece.
  std::string unknown{};
};

// One for each of transformers' classes; tokenizer.cpp has the table. Each also gives `settings`
// its usual special tokens, and moves a SentencePiece model's pieces to the ids that the model
// uses.
Steps t5_steps(Vocabulary& vocabulary, Settings& settings);
Steps pegasus_steps(Vocabulary& vocabulary, Settings& settings);
Steps mbart_steps(Vocabulary& vocabulary, Settings& settings);
Steps mbart50_steps(Vocabulary& vocabulary, Settings& settings);
Steps xlm_roberta_steps(Vocabulary& vocabulary, Settings& settings);
Steps roberta_steps(Vocabulary& vocabulary, Settings& settings);
Steps gpt2_steps(Vocabulary& vocabulary, Settings& settings);
Steps qwen2_steps(Vocabulary& vocabulary, Settings& settings);
Steps bert_steps(Vocabulary& vocabulary, Settings& settings);

/// The steps that tokenizer.json spells out, for a checkpoint that names no particular class.
Steps written_steps(Vocabulary& vocabulary, Settings& settings);
/// Only the special tokens with which tokenizer.json frames an input.
void take_written_frame(const Vocabulary& vocabulary, Steps& steps);

}  // namespace pith::tokenizer

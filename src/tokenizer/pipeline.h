#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/added_tokens.h"
#include "tokenizer/character_map.h"
#include "tokenizer/description.h"

namespace pith::tokenizer {

/// The steps that all kinds share: added tokens, normalization, the frame, and special tokens in
/// decoding. A kind supplies the subword model and the way back from pieces to text.
class Pipeline : public Tokenizer {
 public:
  std::vector<Token> encode(std::string_view text, SpecialText special) const final;
  std::vector<Token> frame(std::span<const Token> ids, std::size_t limit) const final;
  std::string decode(std::span<const Token> ids) const final;
  std::optional<std::size_t> window() const final { return window_; }

 protected:
  /// `start` and `end` are the texts of the special tokens that frame an input.
  Pipeline(Vocabulary vocabulary, const Settings& settings, const std::vector<std::string>& start,
           const std::vector<std::string>& end);

  /// Appends the ids of normalized text that holds no added token.
  virtual void encode_plain(std::string_view text, SpecialText special,
                            std::vector<Token>& ids) const = 0;
  /// The text that pieces spell, which need not be valid UTF-8.
  virtual std::string join(std::span<const std::string_view> pieces) const = 0;

  const Vocabulary& vocabulary() const { return vocabulary_; }
  /// By id, whether a token is special.
  std::span<const char> special_flags() const { return special_; }

 private:
  Vocabulary vocabulary_;
  CharacterMap character_map_;
  std::vector<std::string> appended_;  // Added tokens that the vocabulary lacks; their ids follow.
  std::vector<char> special_;
  AddedTokenFinder in_raw_text_;
  AddedTokenFinder in_normalized_text_;
  std::vector<Token> start_;
  std::vector<Token> end_;
  std::optional<std::size_t> window_;
  bool truncate_left_;
};

// One for each kind; tokenizer.cpp has the table.
std::unique_ptr<Tokenizer> make_t5_tokenizer(Vocabulary vocabulary, Settings settings);
std::unique_ptr<Tokenizer> make_roberta_tokenizer(Vocabulary vocabulary, Settings settings);

}  // namespace pith::tokenizer

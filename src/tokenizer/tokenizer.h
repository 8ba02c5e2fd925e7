#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hub/model_files.h"

namespace pith::tokenizer {

using Token = std::int32_t;

/// What a string such as "</s>" in the text stands for. With `text` it is a document, whose
/// accents are also composed (NFC).
enum class SpecialText { token, text };

/// Text to ids and back, as transformers does it. Safe to share between threads.
class Tokenizer {
 public:
  /// Picks the kind from the model's files.
  static std::unique_ptr<Tokenizer> load(hub::ModelFiles& files);
  virtual ~Tokenizer() = default;

  /// The ids of `text` alone, with no start or end token.
  virtual std::vector<Token> encode(std::string_view text, SpecialText special) const = 0;
  /// The model's input for `ids`: start and end tokens added, and the end of `ids` cut so that
  /// the whole holds at most `limit` tokens.
  virtual std::vector<Token> frame(std::span<const Token> ids,
                                   std::size_t limit = SIZE_MAX) const = 0;
  /// Valid UTF-8 without special tokens and with no clean-up. Ids that have no piece are skipped.
  virtual std::string decode(std::span<const Token> ids) const = 0;

  /// The id for text that the vocabulary cannot spell, if there can be such text.
  virtual std::optional<Token> unknown() const = 0;
  /// tokenizer_config.json's model_max_length, where it is a real limit.
  virtual std::optional<std::size_t> window() const = 0;
};

}  // namespace pith::tokenizer

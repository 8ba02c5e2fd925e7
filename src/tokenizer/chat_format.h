#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/tokenizer.h"

namespace pith::tokenizer {

/// An earlier question and its answer.
struct Exchange {
  std::string user;
  std::string assistant;
};

/// How an instruction-tuned model expects a conversation: ChatML or Llama 3. It gives the ids of
/// transformers' apply_chat_template(add_generation_prompt=True, enable_thinking=False) with the
/// template's default system message and date. Messages are text, and never spell a special token.
class ChatFormat {
 public:
  /// Nothing for a model with no chat template. Throws for a template of another format.
  /// `tokenizer` must outlive the result.
  static std::optional<ChatFormat> of(const Tokenizer& tokenizer);

  /// The model's whole input, which needs no Tokenizer::frame().
  std::vector<Token> prompt(std::string_view message, std::span<const Exchange> earlier = {}) const;
  /// What prompt() puts before a message that starts with no white space.
  std::vector<Token> opening(std::span<const Exchange> earlier = {}) const;
  /// What prompt() puts after the message.
  const std::vector<Token>& closing() const { return closing_; }

  /// The token with which the model ends its answer.
  Token end_of_turn() const { return end_of_turn_; }
  /// "ChatML" or "Llama 3".
  std::string_view name() const;

  struct Markup;

 private:
  ChatFormat(const Tokenizer& tokenizer, const Markup& markup)
      : tokenizer_(&tokenizer), markup_(&markup) {}

  Token marker(std::string_view text) const;
  void append_text(std::string_view text, std::vector<Token>& ids) const;
  void open_turn(std::string_view role, std::string_view message, std::vector<Token>& ids,
                 SpecialText special = SpecialText::text) const;
  void close_turn(std::vector<Token>& ids) const;
  std::vector<Token> up_to_end_of(std::string_view message,
                                  std::span<const Exchange> earlier) const;

  const Tokenizer* tokenizer_;
  const Markup* markup_;
  bool trims_ = false;
  Token end_of_turn_ = 0;
  std::vector<Token> preamble_;  // The start token and the system's turn, where there are such.
  std::vector<Token> closing_;
};

}  // namespace pith::tokenizer

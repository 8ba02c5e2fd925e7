#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "generate/checkpoint.h"
#include "pith/summarize.h"
#include "summarize/prompt/tuning.h"
#include "tokenizer/chat_format.h"

namespace pith::summarizing {

using Ids = std::vector<tokenizer::Token>;

/// What a prompt says beside its text.
struct Brief {
  std::size_t words = 0;                ///< The length to ask for; 0 asks for none.
  std::string_view language{};          ///< The text's ISO 639-1 code, if it is known.
  std::vector<std::size_t> examples{};  ///< Positions in SummarizeOptions::examples.
};

/// The checkpoint's own settings for summarization, such as T5's prefix, if it has any.
std::optional<checkpoint::Config> summarization_config(const Checkpoint& checkpoint);

/// More than a text of so many tokens can have, since no vocabulary's average token is this long.
constexpr std::size_t most_bytes_in(std::size_t tokens) {
  return 100 * tokens;
}

Error cannot_follow_instruction(const std::string& model);
Error cannot_use_examples(const std::string& model);

/// Puts a text to a model in the way that the model expects.
class Prompter {
 public:
  enum class Style {
    encoder,       ///< The text, after a prefix if the model has one.
    chat,          ///< A request in the model's chat format.
    continuation,  ///< The text and "TL;DR:", from which a plain language model goes on.
  };

  /// Throws if the model can make no use of an option. Both must outlive it.
  Prompter(const Checkpoint& checkpoint, const SummarizeOptions& options);

  Style style() const { return style_; }
  const std::string& prefix() const { return prefix_; }
  const std::optional<Tuning>& tuning() const { return tuning_; }
  /// The tokens that end a summary, beside the checkpoint's own.
  Ids end_tokens() const;

  /// The text's own ids, which for an encoder start with the prefix.
  Ids encode(const std::string& text) const;
  /// A decoder-only model's whole input, from the result of encode().
  /// The request comes first, so that the engine reads it once for many texts.
  Ids prompt(std::span<const tokenizer::Token> text, const Brief& brief) const;
  /// The ids with which the model would write `summary`.
  Ids answer(const std::string& summary) const;
  /// The most tokens that a prompt has beside its text and its examples.
  std::size_t overhead() const;
  /// How many tokens an example adds.
  std::size_t size_of(std::size_t example) const;

 private:
  Ids ids_of(std::string_view text) const;
  Ids ids_before_text(const std::string& lines) const;
  Ids ids_after_text(const std::string& text) const;
  std::string request_for(const Brief& brief) const;
  std::string shown(std::size_t example) const;

  const Checkpoint& checkpoint_;
  const SummarizeOptions& options_;
  std::optional<Tuning> tuning_ = Tuning::of(checkpoint_);
  std::optional<tokenizer::ChatFormat> chat_;
  Style style_ = Style::encoder;
  std::string prefix_;
  std::string suffix_;
  Ids line_break_ = ids_of("\n");
};

}  // namespace pith::summarizing

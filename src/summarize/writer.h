#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generate/engine.h"
#include "pith/summarize.h"
#include "summarize/examples.h"
#include "summarize/grounding.h"
#include "summarize/prompter.h"

namespace pith::summarizing {

/// One text for the model to summarize.
struct Pass {
  std::string text;  ///< Without the prefix. What is past the window is cut.
  std::string id;
  /// It is the summary's only pass, and no length was asked for in words.
  bool keeps_lengths = false;
  std::size_t target_words = 0;  ///< Of the whole summary; 0 if there is no target.
  Brief brief{};
  Ids ids{};  ///< The text's, if Writer::encode() has given them already.
};

struct Candidate {
  Sequence sequence;
  std::vector<std::string> sentences;  ///< Those that are fit to print, which may be none.
};

/// What came of a pass.
struct Written {
  Generation generation;              ///< Its sequences have moved to the candidates.
  std::vector<Candidate> candidates;  ///< One for each summary asked for, the best first.
};

/// Runs the model's passes, with the checkpoint's settings for summarization.
class Writer {
 public:
  /// Both must outlive it.
  Writer(Engine& engine, const SummarizeOptions& options);

  const Engine& engine() const { return engine_; }
  const decode::Settings& settings() const { return settings_; }
  /// Null unless the options cite or check.
  Grounding* grounding() const { return grounding_.get(); }
  /// Whether the model can be told the length and the query.
  bool takes_requests() const { return prompter_.style() == Prompter::Style::chat; }
  /// How many tokens of text fit beside the rest of the prompt, and what the model writes.
  std::size_t room() const { return room_; }
  Ids encode(const std::string& text) const { return prompter_.encode(text); }
  /// How many of the tokens that encode() gave are the text's own.
  std::size_t text_tokens(const Ids& ids) const {
    return ids.size() - std::min(ids.size(), affixes_);
  }
  /// The examples to show for a source, as many as fit.
  std::vector<std::size_t> examples_for(std::span<const Document> documents) const;
  /// About how many words the model writes in a pass, when it is left alone.
  std::size_t usual_words() const;

  /// Later, the scheduler calls `on_written` or `on_error`. `on_progress` gets a share below 1.
  void write(Pass pass, std::function<void(Written)> on_written,
             std::function<void(const Error&)> on_error, std::function<void(double)> on_progress);

 private:
  /// Sets the window, and returns how much of it is kept for the summary.
  std::size_t settle_decoder_only();
  decode::Settings settings_for(const Pass& pass) const;
  std::vector<std::string> sentences_of(const Pass& pass, const Sequence& sequence) const;
  std::vector<Candidate> candidates_of(const Pass& pass, std::vector<Sequence> sequences) const;

  Engine& engine_;
  const SummarizeOptions& options_;
  Prompter prompter_;
  decode::Settings settings_;
  std::size_t window_;
  std::size_t affixes_;
  std::size_t room_ = 0;
  std::size_t room_for_examples_ = 0;
  std::optional<ExampleIndex> examples_;
  std::unique_ptr<Grounding> grounding_;
};

}  // namespace pith::summarizing

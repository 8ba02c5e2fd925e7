#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "generate/engine.h"
#include "pith/summarize.h"
#include "summarize/grounding.h"

namespace pith::summarizing {

/// One text for the model to summarize.
struct Pass {
  std::string text;  ///< Without the prefix. What is past the window is cut.
  std::string id;
  /// It is the summary's only pass, and no length was asked for in words.
  bool keeps_lengths = false;
  std::size_t target_words = 0;  ///< Of the whole summary; 0 if there is no target.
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
  /// How many tokens of text fit beside the prefix.
  std::size_t room() const { return room_; }
  bool fits(const std::string& text) const;
  /// About how many words the model writes in a pass, when it is left alone.
  std::size_t usual_words() const;

  /// Later, the scheduler calls `on_written` or `on_error`. `on_progress` gets a share below 1.
  void write(Pass pass, std::function<void(Written)> on_written,
             std::function<void(const Error&)> on_error, std::function<void(double)> on_progress);

 private:
  std::vector<tokenizer::Token> encode(const std::string& text) const;
  decode::Settings settings_for(const Pass& pass, std::size_t tokens) const;
  std::vector<Candidate> candidates_of(const Pass& pass, std::vector<Sequence> sequences) const;

  Engine& engine_;
  const SummarizeOptions& options_;
  decode::Settings settings_;
  std::string prefix_;
  std::size_t window_;
  std::size_t room_ = 0;
  std::unique_ptr<Grounding> grounding_;
};

}  // namespace pith::summarizing

#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/in_order.h"
#include "generate/engine.h"
#include "summarize/prompt/examples.h"
#include "summarize/prompt/prompter.h"

namespace pith::summarizing {

/// One text for the model to summarize.
struct Excerpt {
  std::string text;              ///< Without the prefix. What is past the window is cut.
  std::string id;                ///< The source's.
  std::size_t target_words = 0;  ///< Of the whole summary; 0 if there is no target.
  Brief brief{};
  Ids ids{};  ///< The text's, if Abstractor::encode() has given them already.
  /// The checkpoint's minimum length holds even if it is over half of the excerpt.
  bool keeps_minimum = false;
};

/// What the model writes from an excerpt. The scheduler's steps fill it in.
struct Reply : Answer<Generation> {
  Excerpt excerpt;
  decode::Settings settings;
  double progress = 0;  ///< From 0 to 1.
};

/// Has a request answered, at once or in later steps of the engine's scheduler. It is
/// Engine::submit, or a test's script.
using Submit = std::function<void(Engine&, Request)>;

/// The model as the policies see it, with the checkpoint's settings for summarization. The name is
/// from Chen and Bansal 2018, where an extractor chooses and an abstractor rewrites.
class Abstractor {
 public:
  /// The engine and the options must outlive it.
  Abstractor(Engine& engine, const SummarizeOptions& options, Submit submit);
  /// For a source with a length or query of its own. It has the batch's seed and examples.
  Abstractor(const Abstractor& batch, const SummarizeOptions& options);

  const Engine& engine() const { return engine_; }
  const decode::Settings& settings() const { return settings_; }
  /// Whether the model can be told the length and the query.
  bool is_chat() const { return prompter_.style() == Prompter::Style::chat; }
  /// How the model was trained, if that was by pith.
  const std::optional<Tuning>& tuning() const { return prompter_.tuning(); }
  /// How many tokens of text fit beside the rest of the prompt, and what the model writes.
  std::size_t room() const { return room_; }
  Ids encode(const std::string& text) const { return prompter_.encode(text); }
  /// How many of the tokens that encode() gave are the text's own.
  std::size_t text_tokens(const Ids& ids) const {
    return ids.size() - std::min(ids.size(), affixes_);
  }
  /// The examples to show for a source, as many as fit.
  std::vector<std::size_t> examples_for(std::span<const Document> documents) const;
  /// About how many words the model writes from an excerpt, when it is left alone.
  std::size_t usual_words() const;

  std::shared_ptr<Reply> submit(Excerpt excerpt);

 private:
  /// Shares the window among the prompt, the examples, the text and the summary.
  void divide_window();
  /// Sets the window, and returns how much of it is kept for the summary.
  std::size_t settle_decoder_only();
  decode::Settings settings_for(const Excerpt& excerpt) const;

  Engine& engine_;
  const SummarizeOptions& options_;
  Submit submit_;
  Prompter prompter_{engine_.checkpoint, options_};
  decode::Settings settings_;
  std::size_t window_ = 0;
  std::size_t affixes_ = encode("").size();
  std::size_t room_ = 0;
  std::size_t room_for_examples_ = 0;
  std::shared_ptr<const ExampleIndex> examples_;
};

/// pith::summarize() through `submit`. Without a `model`, it calls `load` when it first needs one.
void summarize_through(const Submit& submit, Model* model, const std::function<Model&()>& load,
                       const Batch<Source, std::vector<Summary>>& batch,
                       const SummarizeOptions& options);

}  // namespace pith::summarizing

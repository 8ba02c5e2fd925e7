#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pith/document.h"
#include "pith/generate.h"

namespace pith {

/// What to do with text that is longer than the model's window.
enum class LongText { refuse, truncate };

struct SummarizeOptions {
  /// They override the checkpoint's settings for summarization.
  DecodingOptions decoding{};
  /// By default the checkpoint's, such as "summarize: ".
  std::optional<std::string> prefix{};
  /// The window. By default, the length that the model was trained on.
  std::optional<int> max_input_tokens{};
  LongText long_text = LongText::refuse;
};

enum class SummaryMethod {
  model,     ///< The model read the whole text.
  truncate,  ///< It read the start.
  extract    ///< It wrote no whole sentence, so the source's nearest one stands in.
};

struct Summary {
  /// Whole, tidy sentences, one a line.
  std::string text;
  SummaryMethod method = SummaryMethod::model;
  /// What the model read and wrote for it: one sequence.
  Generation generation;
};

/// One document, or a cluster to summarize as one.
struct Source {
  std::vector<Document> documents;
  std::string id{};  ///< Equal texts with different ids get different samples.
};

Summary summarize(Model& model, std::string_view text, const SummarizeOptions& options = {});

/// Each source gets `num_return_sequences` summaries, so one by default.
void summarize(Model& model, const Batch<Source, std::vector<Summary>>& batch,
               const SummarizeOptions& options = {});

}  // namespace pith

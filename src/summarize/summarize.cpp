#include "pith/summarize.h"

#include <algorithm>

#include <fmt/core.h>

#include "generate/engine.h"
#include "generate/in_order.h"
#include "generate/settings.h"
#include "io/document.h"
#include "pith/extract.h"
#include "summarize/tidy.h"
#include "text/words.h"

namespace pith {
namespace {

using checkpoint::Config;

std::optional<Config> summarization_settings(const Config& config) {
  const std::optional<Config> tasks = config.section("task_specific_params");
  return tasks ? tasks->section("summarization") : std::nullopt;
}

/// The source on one line, as summarization models saw text in training.
std::string model_text(const Source& source) {
  std::string text;
  for (const Document& document : source.documents) {
    text += (text.empty() ? "" : " ") + io::unwrap(io::running_text(document));
  }
  return text;
}

Summary summary_of(const Source& source, Generation generation) {
  const Sequence& written = generation.sequences.front();
  Summary summary{
      "", generation.dropped_tokens > 0 ? SummaryMethod::truncate : SummaryMethod::model, {}};
  for (const std::string& sentence :
       tidy_sentences(written.text, written.finish_reason == FinishReason::length)) {
    summary.text += (summary.text.empty() ? "" : "\n") + sentence;
  }
  if (summary.text.empty()) {
    ExtractOptions nearest;
    nearest.budget.sentences = 1;
    nearest.query = written.text;
    summary.text = Extractor(nearest).extract(source.documents).summary();
    summary.method = SummaryMethod::extract;
  }
  summary.generation = std::move(generation);
  return summary;
}

}  // namespace

void summarize(Model& model, const Batch<Source, std::vector<Summary>>& batch,
               const SummarizeOptions& options) {
  Engine& engine = model.engine();
  const Config& config = engine.checkpoint.config;
  const std::optional<Config> task = summarization_settings(config);
  decode::Settings settings = resolve_settings(engine.checkpoint, options.decoding, task);
  // Under a limit below the checkpoint's minimum, no summary could end by itself.
  if (!options.decoding.min_new_tokens && settings.min_new_tokens >= settings.max_new_tokens) {
    settings.min_new_tokens = settings.max_new_tokens / 2;
  }
  const std::string prefix = options.prefix.value_or(
      task.value_or(config).get("prefix", config.get<std::string>("prefix", "")));
  const std::size_t window = engine.window(options.max_input_tokens);

  run_in_order(engine.scheduler, batch, [&](Source source, Answer<std::vector<Summary>>& answer) {
    const std::string text = model_text(source);
    if (count_words(text) == 0) throw Error("there is no text to summarize");
    const auto ids =
        engine.checkpoint.tokenizer->encode(prefix + text, tokenizer::SpecialText::text);
    const std::size_t length = ids.size() + engine.frame_size();
    if (length > window && options.long_text == LongText::refuse) {
      throw Error(fmt::format("the text has {} tokens, and the model reads {}", length, window),
                  "\"`long` truncate\" summarizes its start");
    }
    std::string id = source.id;
    auto finish = [&answer, source = std::move(source)](Generation generation) {
      std::vector<Summary>& summaries = answer.result.emplace();
      for (Sequence& sequence : std::exchange(generation.sequences, {})) {
        generation.sequences = {std::move(sequence)};
        summaries.push_back(summary_of(source, generation));
      }
    };
    engine.submit({ids, window, &settings, std::move(id), std::move(finish), answer.on_error()});
  });
}

Summary summarize(Model& model, std::string_view text, const SummarizeOptions& options) {
  std::vector<Summary> summaries;
  summarize(model, batch_of_one(Source{{parse_document(std::string(text))}}, summaries), options);
  return std::move(summaries.front());
}

}  // namespace pith

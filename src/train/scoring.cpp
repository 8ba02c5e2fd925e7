#include "train/scoring.h"

#include <fmt/format.h>

#include "pith/rouge.h"
#include "pith/summarize.h"
#include "text/words.h"
#include "train/pairs.h"

namespace pith::training {
namespace {

TrainScore score_of(std::span<const std::string> summaries, std::span<const TrainPair> pairs) {
  std::vector<RougeExample> examples;
  double words = 0;
  for (const std::string& summary : summaries) {
    examples.push_back({summary, pairs[examples.size()].references});
    words += static_cast<double>(count_words(summary));
  }
  const auto scores =
      score_rouge(examples,
                  {.metrics = {"rouge1", "rouge2", "rougeLsum"}, .stem = true, .threads = 1})
          .scores;
  return {scores.at("rouge1").fmeasure, scores.at("rouge2").fmeasure,
          scores.at("rougeLsum").fmeasure, words / static_cast<double>(summaries.size())};
}

}  // namespace

Outputs summarize_with(const ModelSource& source, std::span<const TrainPair> pairs, int threads,
                       Listener& listener) {
  Model model({.source = source, .threads = threads});
  Outputs outputs;
  std::size_t given = 0;
  const auto next = [&]() -> std::optional<Source> {
    if (given == pairs.size()) return std::nullopt;
    return Source{documents_of(pairs[given++])};
  };
  const auto on_result = [&](std::vector<Summary> summaries) {
    const std::vector<Sequence>& sequences = summaries.front().generation.sequences;
    if (!sequences.empty() && sequences[0].finish_reason == FinishReason::length)
      ++outputs.at_limit;
    outputs.summaries.push_back(std::move(summaries.front().text));
    listener.progress(
        fmt::format("scoring {}: {} of {}", source.name, outputs.summaries.size(), pairs.size()));
  };
  const auto on_error = [&](const Error& /*error*/) { outputs.summaries.emplace_back(); };
  summarize(model, {next, on_result, on_error}, {.extract_unreadable = true});
  outputs.score = score_of(outputs.summaries, pairs);
  return outputs;
}

std::pair<Outputs, std::size_t> best_lead(std::span<const TrainPair> pairs) {
  Extractor extractor({.method = "lead", .budget = {}, .query = {}, .language = {}, .weights = {}});
  std::pair<Outputs, std::size_t> best;
  for (std::size_t count = 1;; ++count) {
    Outputs lead;
    for (const TrainPair& pair : pairs) {
      lead.summaries.push_back(
          extractor.extract_within(documents_of(pair), {.sentences = count, .cost = {}}).summary());
    }
    lead.score = score_of(lead.summaries, pairs);
    if (count > 1 && lead.score.rouge1 <= best.first.score.rouge1) return best;
    best = {std::move(lead), count};
  }
}

}  // namespace pith::training

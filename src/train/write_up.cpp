#include "train/write_up.h"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "hub/cache.h"
#include "report/formats.h"
#include "report/numbers.h"
#include "train/loop.h"

namespace pith::training {
namespace {

using report::counted;
using report::LinePlot;
using report::with_commas;

/// The starting model, without the path that a folder has on this machine.
std::string start_name(const TrainOptions& options) {
  if (options.new_model) return "random weights";
  if (!hub::is_folder_model(options.model.name)) return options.model.name;
  return std::filesystem::weakly_canonical(options.model.name).filename();
}

std::vector<std::string> facts_of(const TrainOptions& options, const TrainResult& result) {
  const std::string kind = options.lora > 0
                               ? fmt::format("A LoRA adapter of rank {} for", options.lora)
                               : "A summarizer trained from";
  return {
      fmt::format("{} {}, on {}.", kind, start_name(options), counted(result.pairs, "pair")),
      fmt::format("It had {} of {} in {}, which is {:.2f} epochs, at a peak learning rate of {:g}.",
                  counted(result.steps, "update"), counted(batch_size_of(options), "pair"),
                  report::duration(result.seconds),
                  static_cast<double>(result.examples) / static_cast<double>(result.pairs),
                  result.learning_rate),
      fmt::format("The weights are those of step {}, where the development loss was {:.3f}. It "
                  "began at {:.3f}.",
                  with_commas(result.best_step), result.loss_after, result.loss_before)};
}

report::Table table_of(const TrainResult& result) {
  report::Table table{
      .title = "ROUGE on " + counted(result.dev_pairs, "development pair"),
      .header = {"System", "ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "Words"},
      .note = fmt::format("Stemmed F1. Lead is each document's first {}. The same pairs chose the "
                          "weights that were kept.",
                          counted(result.lead_sentences, "sentence"))};
  for (const char* name : {"lead", "before", "after"}) {
    const auto score = result.scores.find(name);
    if (score == result.scores.end()) continue;
    const auto [rouge1, rouge2, rouge_lsum, words] = score->second;
    const auto tone = score->first == "after" ? report::Tone::strong : report::Tone::plain;
    std::vector<report::Cell>& row = table.rows.emplace_back();
    row.push_back({name, tone});
    for (const double value : {100 * rouge1, 100 * rouge2, 100 * rouge_lsum, words}) {
      row.push_back({fmt::format("{:.1f}", value), tone});
    }
  }
  return table;
}

/// The log's curves. Each point of a curve by update is the mean of a stretch of them.
std::vector<LinePlot> curves_of(const std::filesystem::path& log, std::size_t steps) {
  std::vector<LinePlot> plots{{"Loss by update", {{"training"}, {"development", {}, true}}},
                              {"Learning rate by update", {{"learning rate"}}}};
  constexpr std::size_t points = 120;
  const std::size_t stretch = (steps - 1) / points + 1;
  double loss = 0;
  double count = 0;
  std::ifstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const auto entry = nlohmann::json::parse(line, nullptr, false);
    const auto has = [&](const char* key) { return entry.contains(key) && entry[key].is_number(); };
    if (!has("step")) continue;
    const double step = entry["step"];
    if (has("dev_loss")) plots[0].series[1].points.push_back({step, entry["dev_loss"]});
    if (!has("loss") || !has("learning_rate")) continue;
    loss += entry["loss"].get<double>();
    ++count;
    if (entry["step"].get<std::size_t>() % stretch != 0) continue;
    plots[0].series[0].points.push_back({step, loss / count});
    plots[1].series[0].points.push_back({step, entry["learning_rate"]});
    loss = count = 0;
  }
  return plots;
}

std::string opening_of(const TrainPair& pair) {
  constexpr std::size_t longest = 1200;
  std::string text = joined(pair.documents, "\n\n");
  if (text.size() <= longest) return text;
  std::size_t end = longest;
  while ((text[end] & 0xC0) == 0x80) --end;
  return text.substr(0, end) + "…";
}

std::string model_card(const report::Report& report, const TrainOptions& options) {
  const bool from_hub = !options.new_model && !hub::is_folder_model(options.model.name);
  return fmt::format(
      R"(---
library_name: {}
pipeline_tag: summarization
{}---

{}
### Use

```sh
pith summarize -m FOLDER document.txt
```

`generation_config.json` has the search settings, which were chosen from the training pairs. Its
`pith` section has the prefix and the input length that the model was trained with.

The model may state things that a document does not say, and may repeat text from its training
pairs. The licences of those pairs and of the starting model may apply to it.
)",
      options.lora > 0 ? "peft" : "transformers",
      from_hub ? "base_model: " + options.model.name + "\n" : "", report::as_markdown(report));
}

}  // namespace

std::vector<std::string> warnings_of(const TrainResult& result) {
  std::vector<std::string> warnings;
  const auto note_cut = [&](std::size_t count, std::string_view what) {
    if (count == 0) return;
    warnings.push_back(fmt::format("{} of the {} {} that were read had to be cut",
                                   with_commas(count), with_commas(result.examples), what));
  };
  note_cut(result.cut_documents, "documents");
  note_cut(result.cut_summaries, "summaries");
  if (result.skipped_steps > 0) {
    warnings.push_back(
        fmt::format("{} of the updates had a gradient that was not finite, and "
                    "changed nothing",
                    with_commas(result.skipped_steps)));
  }
  if (result.outputs_at_limit > 0) {
    warnings.push_back(fmt::format("{} of the {} development summaries ran into the length limit",
                                   result.outputs_at_limit, with_commas(result.dev_pairs)));
  }
  if (result.loss_after >= result.loss_before) {
    warnings.emplace_back("training did not lower the development loss");
  }
  for (const auto& [name, score] : result.scores) {
    if (score.rouge1 <= result.scores.at("after").rouge1) continue;
    warnings.push_back(fmt::format("ROUGE-1 is lower than {}",
                                   name == "lead" ? "that of lead" : "it was before training"));
  }
  return warnings;
}

void write_up(const RunFolder& folder, const Outcome& outcome) {
  report::Report report{.title = "pith train",
                        .subtitle = std::filesystem::canonical(folder.path()).filename(),
                        .signature = "pith " PITH_VERSION,
                        .warnings = warnings_of(outcome.result),
                        .tables = {table_of(outcome.result)},
                        .facts = facts_of(outcome.options, outcome.result)};
  write_file(folder.path() / "README.md", model_card(report, outcome.options));

  report.line_plots = curves_of(folder.log_path(), outcome.result.steps);
  report.examples_title = "Sample outputs";
  report.legend.text = "These development pairs were drawn at random.";
  constexpr std::size_t samples = 10;
  for (std::size_t index = 0; index < std::min(samples, outcome.dev.size()); ++index) {
    const TrainPair& pair = outcome.dev[index];
    std::vector<report::Passage> passages{{"Reference", pair.references.front()},
                                          {"After", outcome.after.summaries[index]}};
    if (!outcome.before.summaries.empty()) {
      passages.insert(passages.end() - 1, {"Before", outcome.before.summaries[index]});
    }
    report.examples.push_back({{fmt::format("Pair {}", index + 1)},
                               "",
                               {},
                               {{"Document", opening_of(pair)}},
                               {std::move(passages)}});
  }
  write_file(folder.path() / "report.html", report::as_html(report));
}

}  // namespace pith::training

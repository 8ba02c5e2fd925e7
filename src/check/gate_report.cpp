#include "check/gate_report.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/in_order.h"
#include "base/strings.h"
#include "check/presentation.h"
#include "evaluate/statistics.h"
#include "report/numbers.h"

namespace pith::check {
namespace {

using report::Tone;

std::vector<report::Quantity> quantities() {
  return {{"faithfulness"}, {"supported"}, {"flagged", report::Direction::lower}};
}

std::array<double, 3> values_of(const Outcome& outcome) {
  return {outcome.faithfulness, outcome.supported == true ? 1.0 : 0.0,
          outcome.supported == false ? 1.0 : 0.0};
}

report::Example example_of(const report::Location& where, const Assessment& assessment,
                           const GateReport::Row& row) {
  report::Example example{
      where, fmt::format("faithfulness {:.2f}, {}", assessment.faithfulness, tally_of(assessment))};
  if (row.old_summary) {
    example.passages = {{"Baseline", *row.old_summary}, {"This run", row.input.summary}};
  }
  for (const Claim& claim : assessment.claims) {
    if (claim.is_flagged()) {
      example.details.push_back({{std::string(name_of(claim.verdict)), Tone::bad}, claim.text});
    }
    report::Passage evidence{"Source", ""};
    for (const Citation& citation : claim.evidence) append_part(evidence.text, "\n", citation.text);
    if (evidence.text.empty()) evidence.text = "Nothing like it.";
    report::Passage passage = marked(claim, row.input.summary);
    passage.label += fmt::format(" {:.2f}", claim.score);
    passage.tone = claim.is_flagged() ? Tone::bad : Tone::plain;
    example.rows.push_back({std::move(passage), std::move(evidence)});
  }
  return example;
}

}  // namespace

Outcome Outcome::of(const Assessment& assessment) {
  Outcome outcome{assessment.faithfulness, assessment.supported, assessment.note};
  for (const Claim& claim : assessment.claims) {
    ++outcome.verdicts.at(static_cast<std::size_t>(claim.verdict));
  }
  return outcome;
}

GateReport::GateReport(const GateOptions& options, bool has_baseline, bool keeps_values)
    : has_baseline_(has_baseline),
      keeps_values_(keeps_values),
      gate_(options, quantities(), 0, has_baseline),
      tally_(2 * Values().size(), 0) {}

void GateReport::add(const report::Location& where, const Outcome& outcome, const Outcome& baseline,
                     const std::function<Row()>& row) {
  const Values now = values_of(outcome);
  const Values before = values_of(baseline);
  tally_.add(std::array{now[0], now[1], now[2], before[0], before[1], before[2]});
  gate_.observe({now, before}, [&] { return where; });
  std::ranges::transform(verdicts_, outcome.verdicts, verdicts_.begin(), std::plus());
  if (keeps_values_) values_.push_back(static_cast<float>(now[0]));
  if (has_baseline_ && now[0] >= before[0]) return;
  worst_.offer(before[0] - now[0], [&] { return std::pair(where, row()); });
}

report::Report GateReport::report(std::string subject, std::string signature, Checker& checker) {
  report::Report report{std::string(report_title), std::move(subject), std::move(signature)};
  ThreadPool pool(1);
  const evaluate::Resampler resampler(tally_, 1000, 0.95, pool);
  report::Table table{"Summaries", {"metric", "mean", "95% interval"}};
  if (has_baseline_) table.header.emplace_back("change");
  Values means{};
  std::vector<evaluate::Change> changes;
  for (std::size_t column = 0; const report::Quantity& quantity : quantities()) {
    const auto [mean, low, high] = resampler.estimate({column});
    means.at(column) = mean;
    means_[quantity.name] = {{.value = mean}, low, high};
    table.rows.push_back({{quantity.name},
                          {fmt::format("{:.4f}", mean), Tone::strong},
                          {fmt::format("{:.4f} to {:.4f}", low, high)}});
    if (has_baseline_) {
      changes.push_back(resampler.change({column}, {column + means.size()}));
      table.rows.back().push_back({fmt::format("{:+.4f}", changes.back().value)});
    }
    ++column;
  }
  report.tables = {std::move(table)};
  std::string sentences;
  for (std::size_t verdict = 0; verdict < verdicts_.size(); ++verdict) {
    if (verdicts_.at(verdict) == 0) continue;
    append_part(sentences, ", ",
                fmt::format("{} {}", report::with_commas(verdicts_.at(verdict)),
                            name_of(static_cast<Verdict>(verdict))));
  }
  report.facts = {fmt::format("{}, mean faithfulness {:.2f}; sentences: {}",
                              report::counted(rows(), "row"), means[0], sentences)};
  report.histograms = {{"Faithfulness of each summary", values_}};
  report.examples_title = has_baseline_ ? "Largest drops" : "Least faithful";
  report.legend = {
      "",
      "The source lacks these names, numbers and dates, and does not support this wording.",
      {{17, 47, Tone::bad}, {70, 82, Tone::strong}}};
  std::vector<report::Finding> worst;
  for (const auto& [where, row] : worst_.items()) {
    Assessment assessment = row.assessment.value_or(Assessment());
    if (!row.assessment) checker.check(batch_of_one(row.input, assessment));
    report.examples.push_back(example_of(where, assessment, row));
    worst.push_back({where, report.examples.back().headline});
  }
  report.checks = gate_.judge(means, changes, worst);
  return report;
}

}  // namespace pith::check

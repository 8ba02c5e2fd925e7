#include "rouge/evaluation.h"

#include <optional>

#include <fmt/core.h>

#include "report/numbers.h"
#include "rouge/json.h"
#include "rouge/row_reader.h"
#include "rouge/team.h"

namespace pith::rouge {
namespace {

/// The request's gate and settings, with every metric that either needs under its proper name.
struct Plan {
  report::GateOptions gate;
  Settings settings;
  std::size_t primary = 0;
};

std::string choose_primary(const Request& request) {
  if (!request.primary.empty()) return metric_named(request.primary).name;
  std::string first;
  for (const std::string& name : request.options.metrics) {
    const Metric metric = metric_named(name);
    if (metric.kind == MetricKind::union_lcs) return metric.name;
    if (first.empty() && metric.better != report::Direction::neither) first = metric.name;
  }
  if (!first.empty()) return first;
  const bool needs_direction = !request.inputs.baseline.empty() || request.options.metrics.empty();
  return needs_direction ? "rougeLsum" : metric_named(request.options.metrics[0]).name;
}

Plan make_plan(const Request& request) {
  const bool gated = !request.gate.rules.empty() || !request.inputs.baseline.empty();
  if (request.inputs.systems.size() > 1 && (gated || request.per_example != nullptr)) {
    throw Error("a gate, or scores for each example, need a single system",
                "leave out `systems`, or run each system by itself");
  }
  RougeOptions options = request.options;
  report::GateOptions gate = request.gate;
  const std::string primary = choose_primary(request);
  options.metrics.push_back(primary);
  for (report::Rule& rule : gate.rules) {
    rule.metric = rule.metric.empty() ? primary : metric_named(rule.metric).name;
    options.metrics.push_back(rule.metric);
  }
  Plan plan{std::move(gate), Settings(std::move(options))};
  if (request.inputs.candidate_text && request.inputs.reference_texts.empty() &&
      plan.settings.any(&Metric::needs_references)) {
    throw Error("the text has no reference", "give one with `reference`");
  }
  while (plan.settings.metrics[plan.primary].name != primary) ++plan.primary;
  return plan;
}

/// What a thread makes of one row.
struct Outcome {
  std::vector<Scored> systems;
  std::vector<std::optional<std::string>> methods;
  std::optional<Error> error;
  std::string rendered;
};

class Run {
 public:
  Run(const Request& request, const Plan& plan)
      : request_(request),
        settings_(plan.settings),
        result_{plan.settings, plan.primary, 0, !request.inputs.baseline.empty()},
        gate_(plan.gate, {settings_.metrics.begin(), settings_.metrics.end()}, plan.primary,
              result_.has_baseline),
        reader_(request.inputs),
        pool_(settings_.options.threads),
        team_(settings_, pool_, background_),
        aggregate_(settings_, reader_.candidates()) {
    for (std::size_t system = 0; system < reader_.candidates(); ++system) {
      result_.systems.push_back({{}, reader_.source(source_of(system)).name()});
    }
  }

  Evaluation complete() && {
    // A background needs every document before the first score.
    const bool wait = settings_.any(&Metric::needs_background);
    std::vector<std::vector<io::Record>> waiting;
    for (auto batch = reader_.next_batch(pool_); !batch.empty();
         batch = reader_.next_batch(pool_)) {
      if (wait) {
        learn_documents(waiting.emplace_back(std::move(batch)));
      } else {
        process(batch);
      }
      if (request_.per_example != nullptr && request_.per_example->sink().closed() &&
          gate_.is_idle()) {
        break;
      }
    }
    for (const auto& batch : waiting) process(batch);
    // A run that scored nothing leaves an earlier file as it was.
    io::Writer* writer = request_.per_example;
    if (writer != nullptr && (aggregate_.rows() > 0 || !writer->sink().replaces_file()))
      writer->commit();
    conclude();
    return std::move(result_);
  }

 private:
  /// The baseline is the first system, but the run under test leads the input.
  std::size_t source_of(std::size_t system) const {
    return result_.has_baseline ? 1 - system : system;
  }

  void learn_documents(std::span<const io::Record> batch) {
    for (const Row& row : reader_.rows_of(batch)) {
      try {
        background_.add(row.document());
      } catch (const Error&) {
        if (background_.documents() == 0) throw;  // Later ones are reported with their rows.
      }
    }
  }

  void process(std::span<const io::Record> batch) {
    const std::vector<Row> rows = reader_.rows_of(batch);
    if (outcomes_.size() < rows.size()) outcomes_.resize(rows.size());
    team_.run(rows.size(), [&](std::size_t index, Scorer& scorer) {
      Outcome& outcome = outcomes_[index];
      outcome.error.reset();
      try {
        score(rows[index], scorer, outcome);
      } catch (const Error& error) {
        outcome.error = error;
      }
    });
    for (std::size_t index = 0; index < rows.size(); ++index)
      collect(rows[index], outcomes_[index]);
  }

  std::vector<std::string> references_of(const Row& row) const {
    return settings_.any(&Metric::needs_references) ? row.references() : std::vector<std::string>();
  }

  void score(const Row& row, Scorer& scorer, Outcome& outcome) const {
    const std::size_t systems = result_.systems.size();
    outcome.systems.resize(systems);
    outcome.methods.resize(systems);
    std::vector<std::string> candidates(systems);
    for (std::size_t system = 0; system < systems; ++system) {
      candidates[system] = row.candidate(source_of(system));
      outcome.methods[system] = row.record(source_of(system)).field("pith.method");
    }
    const std::vector<std::string> references = references_of(row);
    const std::string document = settings_.any(&Metric::needs_document) ? row.document() : "";
    const io::Record& record = row.record(0);
    try {
      scorer.aim_at(references, document);
      for (std::size_t system = 0; system < systems; ++system) {
        scorer.score(candidates[system], outcome.systems[system]);
      }
    } catch (const Error& error) {
      throw error.at(record.place());
    }
    if (request_.per_example == nullptr) return;
    const io::Result results[] = {{{}, example_as_json(settings_, outcome.systems), {}}};
    outcome.rendered = record.kind() == io::Record::Kind::fields
                           ? request_.per_example->render(record, results)
                           : request_.per_example->render(
                                 make_record(record.origin().name, reader_.source(0).key_of(record),
                                             candidates.back(), references),
                                 results);
  }

  void collect(const Row& row, const Outcome& outcome) {
    ++result_.rows;
    if (io::Writer* writer = request_.per_example) {
      writer->write(outcome.error ? writer->render_failure(row.record(0), outcome.error->what())
                                  : outcome.rendered);
    }
    if (outcome.error) return request_.on_bad_row(*outcome.error);
    aggregate_.add(outcome.systems);
    for (std::size_t system = 0; system < outcome.methods.size(); ++system) {
      if (outcome.methods[system]) ++result_.systems[system].methods[*outcome.methods[system]];
    }
    watch(row, outcome.systems.back(), outcome.systems.front());
  }

  // Without a baseline, `before` is unused.
  void watch(const Row& row, const Scored& now, const Scored& before) {
    values_.clear();
    for (const Scored* scored : {&now, &before}) {
      for (const Score& score : scored->scores) values_.push_back(score.value);
    }
    const auto values = std::span(values_).first(now.scores.size());
    const auto baseline = std::span(values_).last(now.scores.size());
    gate_.observe({values, baseline, result_.has_baseline && now.empty && !before.empty},
                  [&] { return row.location(); });
    if (result_.compares_systems()) return;

    const double value = values[result_.primary];
    const double change = value - (result_.has_baseline ? baseline[result_.primary] : 0);
    if (request_.keep_values) {
      result_.values.push_back(value);
      if (result_.has_baseline && change != 0) result_.changes.push_back(change);
    }
    const double loss = settings_.metrics[result_.primary].loss(change);
    if (result_.has_baseline && loss <= report::tolerance) return;
    worst_.offer(loss, [&] {
      WorstRow worst{row.location(), value, row.candidate(0), references_of(row)};
      if (result_.has_baseline) worst.baseline = {baseline[result_.primary], row.candidate(1)};
      return worst;
    });
  }

  void conclude() {
    if (result_.rows == 0) {
      throw Error(reader_.source(0).name() + " is blank", "check the step that writes it");
    }
    if (const std::size_t bad = result_.rows - aggregate_.rows(); bad > 0) {
      throw Error(fmt::format("{} of {} could not be scored, so there is no result",
                              report::with_commas(bad), report::counted(result_.rows, "row")));
    }
    std::vector<SystemScores> systems = aggregate_.finish(pool_);
    for (std::size_t system = 0; system < systems.size(); ++system) {
      static_cast<SystemScores&>(result_.systems[system]) = std::move(systems[system]);
    }
    result_.warnings = team_.warnings();
    result_.worst = worst_.items();

    std::vector<double> means;
    std::vector<report::Change> changes;
    std::vector<report::Finding> findings;
    for (const MeanScore& score : result_.systems.back().scores) means.push_back(score.value);
    for (const Comparison& comparison : result_.systems.back().comparisons) {
      changes.push_back(comparison.change);
    }
    for (const WorstRow& row : result_.worst) {
      if (row.baseline) findings.push_back(as_finding(row, settings_, result_.primary));
    }
    result_.checks = gate_.judge(means, changes, findings);
  }

  const Request& request_;
  const Settings& settings_;
  Evaluation result_;
  report::Gate gate_;
  RowReader reader_;
  ThreadPool pool_;
  Background background_;
  Team team_;
  Aggregate aggregate_;
  report::Worst<WorstRow> worst_;
  std::vector<Outcome> outcomes_;
  std::vector<double> values_;
};

}  // namespace

Evaluation evaluate(const Request& request) {
  const Plan plan = make_plan(request);
  return Run(request, plan).complete();
}

}  // namespace pith::rouge

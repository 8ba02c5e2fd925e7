#include <cstdlib>
#include <set>

#include <fmt/format.h>

#include "check/gate_report.h"
#include "check/presentation.h"
#include "evaluate/report_files.h"
#include "evaluate/row_reader.h"
#include "records/format.h"
#include "run/check_memo.h"
#include "run/model_job.h"
#include "run/result_json.h"
#include "run/summary_feed.h"

namespace pith {
namespace run {
namespace {

report::Location location_of(const Record& record) {
  const std::string& name = record.origin().name;
  return {name == "-" ? "standard input" : name, record.line(), record.id().value_or("")};
}

JobOptions job_for(const RunOptions& run, const CheckRun& check, bool summaries_are_apart) {
  JobOptions job{run, std::string(check::report_title), check::html_style()};
  OutputOptions& output = job.output;
  const std::string& chosen = job.input.candidate_field;
  const bool has_room = output.overwrite || check.uses_output_field ||
                        output.output_field != OutputOptions().output_field ||
                        (!chosen.empty() && chosen != output.output_field);
  if (!summaries_are_apart && !(check.options.fix && has_room)) output.output_field.clear();
  job.omit_failures = check.keep != Keep::all;
  if (job.omit_failures && output.to == OutputFormat::automatic &&
      !records::has_fields(records::format_of_path(output.path))) {
    output.to = OutputFormat::jsonl;
  }
  return job;
}

CheckOptions with_threads(CheckOptions options, int threads) {
  options.model.threads = threads;
  return options;
}

/// What is kept with an item while the checker has it. The checker gets its partner in the baseline
/// first.
struct Pending {
  std::string summary;
  std::string partner_place{};  ///< Until the partner is answered.
  check::Outcome baseline{};
  std::optional<std::string> old_summary{};  ///< The partner's.
  /// What an earlier run found. Such an item goes through as an empty input, to keep its place.
  std::optional<check::Outcome> recalled{};

  static Pending& of(Item& item) { return std::any_cast<Pending&>(item.state); }
};

class CheckJob {
 public:
  CheckJob(const JobOptions& options, const CheckRun& check, SummaryFeed feed, Listener& listener)
      : check_(check),
        output_field_(options.output.output_field),
        listener_(listener),
        feed_(std::move(feed)),
        totals_(check.gate, !check.baseline.empty(), !check.reports.html.empty()),
        job_(options, listener),
        checker_(with_threads(check.options, job_.threads())) {
    if (checker_.model() != nullptr) depend_on_model(job_, "the model", check.options.model.source);
    const std::string name = job_.files().size() == 1 ? job_.files()[0] : "this run";
    if (totals_.has_gate()) rows_.emplace(name, check.baseline, options.input);
  }

  RunResult answer_all() {
    const auto items =
        job_.batch<CheckInput, Assessment>([this](Item& item) { return load(item); }, {});
    checker_.check(
        {[&] { return held_ ? std::exchange(held_, std::nullopt) : with_partner(items.next()); },
         [this](const Assessment& result) { answer(result); },
         [this](const Error& error) { fail(error); }, [&] { return held_ || items.ready(); }});
    if (!job_.output_closed()) feed_.require_all_taken();
    if (!job_.output_closed() && !job_.has_failures() && rows_ && totals_.rows() > 0)
      rows_->end_joining();
    return job_.close();
  }

  /// Nothing if the run saw only a part of the rows, or none, and no gate minds.
  std::optional<report::Report> report(bool allow_empty) {
    const bool is_partial = job_.output_closed() || (totals_.rows() == 0 && allow_empty);
    if (is_partial && !totals_.has_gate()) return std::nullopt;
    if (job_.output_closed()) throw Error("the output was closed before the gate saw every row");
    if (totals_.rows() == 0) throw Error("there is nothing to check");
    if (check_.keep != Keep::all)
      listener_.note(fmt::format("kept {} of {}", kept_, totals_.rows()));
    const bool has_name = job_.files().size() == 1 && job_.files()[0] != "-";
    return totals_.report(has_name ? job_.files()[0] : "faithfulness", signature(), checker_);
  }

  const check::GateReport& totals() const { return totals_; }

 private:
  std::string signature() const {
    const Model* model = checker_.model();
    if (model == nullptr) return "model:none|version:" PITH_VERSION;
    const CheckOptions& options = check_.options;
    return fmt::format("model:{}|commit:{:.7}|precision:{}|{}:{}|version:" PITH_VERSION,
                       model->name(), model->commit(),
                       model->precision() == Precision::int8 ? "int8" : "exact",
                       options.threshold ? "threshold" : "false_alarms",
                       options.threshold.value_or(options.false_alarms));
  }

  CheckInput load(Item& item) {
    Pending& pending = item.state.emplace<Pending>(Pending{feed_.take(item.record)});
    // A gate must not pass on the verdicts of an older checker.
    if (!item.memo.empty() && !(totals_.has_gate() && job_.output().has_older_answers())) {
      pending.recalled = outcome_of(item.memo, pending.summary);
    }
    return pending.recalled ? CheckInput{} : CheckInput{item.documents(), pending.summary};
  }

  /// The newest item's input, or that of its partner while its own is held back. What goes wrong
  /// here stops the run.
  std::optional<CheckInput> with_partner(std::optional<CheckInput> input) {
    if (!input) return input;
    Item& item = job_.newest();
    Pending& pending = Pending::of(item);
    if (!item.memo.empty() && !pending.recalled && !outcome_of(item.memo, pending.summary)) {
      job_.output().reject_earlier("the summary has changed at " + item.record.place());
    }
    // After a failure there is no verdict, and rows that are paired by position would be shifted.
    if (!rows_ || job_.has_failures()) return input;
    const std::vector<Record> row = rows_->join(item.record);
    if (row.size() == 1) return input;
    evaluate::Row(row, row.size()).require_same_documents();
    pending.partner_place = row[1].place();
    held_ = std::move(input);
    return CheckInput{row[1].documents(),
                      pending.old_summary.emplace(row[1].text(FieldRole::candidate))};
  }

  void fail(const Error& error) {
    const Pending& pending = Pending::of(job_.oldest());
    if (!pending.partner_place.empty()) throw error.at(pending.partner_place);
    pending.recalled ? settle(*pending.recalled, nullptr) : job_.fail(error);
  }

  /// A gate must not pass on weaker checks than were asked for.
  std::optional<Error> objection_to(const check::Outcome& outcome) const {
    if (outcome.note.empty() || !totals_.has_gate()) return std::nullopt;
    return Error(outcome.note, "to gate on the checks that need no model, set `no_model`");
  }

  void answer(const Assessment& assessment) {
    Pending& pending = Pending::of(job_.oldest());
    const check::Outcome outcome = check::Outcome::of(assessment);
    if (const std::optional<Error> error = objection_to(outcome)) return fail(*error);
    if (pending.partner_place.empty()) return settle(outcome, &assessment);
    pending.baseline = outcome;
    pending.partner_place.clear();
  }

  /// Counts and answers the oldest item. It has no assessment if an earlier run answered it.
  void settle(const check::Outcome& outcome, const Assessment* assessment) {
    const Pending& pending = Pending::of(job_.oldest());
    const Item& item = job_.oldest();
    if (const auto error = objection_to(outcome)) throw error->at(item.record.place());
    totals_.add(location_of(item.record), outcome, pending.baseline,
                [&]() -> check::GateReport::Row {
                  if (assessment != nullptr)
                    return {{{}, pending.summary}, *assessment, pending.old_summary};
                  return {{item.documents(), pending.summary}, std::nullopt, pending.old_summary};
                });
    kept_ += is_kept(outcome) ? 1 : 0;
    job_.remember([&] { return memo_of(outcome, pending.summary); });
    if (assessment == nullptr) {
      job_.keep();
    } else {
      if (!outcome.note.empty() && notes_.insert(outcome.note).second) {
        listener_.warn(fmt::format("{}: {}, so such text gets only the checks that need no model",
                                   item.record.place(), outcome.note));
      }
      if (check_.options.fix && !item.wants_details()) list_edits(item, *assessment);
      std::vector<records::Result> results;
      if (is_kept(outcome)) results.push_back(result_of(item, pending.summary, *assessment));
      job_.finish(results);
    }
  }

  bool is_kept(const check::Outcome& outcome) const {
    const bool flagged = outcome.supported == false;
    return check_.keep == Keep::all ||
           (check_.keep == Keep::supported ? outcome.supported == true
                                           : flagged == (check_.keep == Keep::flagged));
  }

  void list_edits(const Item& item, const Assessment& assessment) {
    const std::string place = item.record.line() > 0 ? item.record.place() + ": " : "";
    std::set<std::size_t> edited;
    for (const Edit& edit : assessment.edits) {
      listener_.explain(place + check::describe(edit) + '\n', true);
      edited.insert(edit.claim);
    }
    for (std::size_t index = 0; index < assessment.claims.size(); ++index) {
      const Claim& claim = assessment.claims[index];
      if (!claim.is_flagged() || edited.contains(index)) continue;
      listener_.warn(fmt::format("{}left as it is, though flagged ({:.2f}): {}", place, claim.score,
                                 claim.text));
    }
  }

  records::Result result_of(const Item& item, const std::string& summary,
                            const Assessment& assessment) const {
    records::Result result{check_.options.fix ? feed_.fixed(assessment) : summary, {}, {}};
    if (item.to == OutputFormat::html) {
      result.html = check::as_html(assessment, summary, item.record.name());
    } else if (item.wants_details()) {
      result.pith = details(item.record, summary, assessment);
    } else if (check_.options.fix) {
      if (feed_.needs_byte_order_mark()) result.prediction.insert(0, "\uFEFF");
      if (result.prediction.ends_with('\n')) result.prediction.pop_back();  // The writer adds one.
    } else if (item.to == OutputFormat::lines) {
      result.prediction =
          fmt::format("{:.4f}\t{}", assessment.faithfulness, check::tally_of(assessment));
    } else {
      const bool styled = job_.streams() && std::getenv("NO_COLOR") == nullptr;
      result.prediction = check::as_text(assessment, summary, styled);
    }
    return result;
  }

  std::string details(const Record& record, const std::string& summary,
                      const Assessment& assessment) const {
    JsonWriter json;
    check::write_assessment(json.begin_object(), assessment);
    if (check_.options.fix) {
      check::write_edits(json.field("fixed", feed_.fixed(assessment)).key("edits"),
                         assessment.edits);
      if (!output_field_.empty())
        json.field("original", feed_.is_single() ? feed_.as_given() : summary);
    }
    // The model that wrote the summary keeps its place in `pith`.
    const Model* model = checker_.model();
    const bool has_author = record.field("pith.method") || record.field("pith.token_ids");
    if (model != nullptr && !has_author) write_model(json, *model);
    write_checker(json, assessment, model);
    return json.end_object().take();
  }

  const CheckRun& check_;
  std::string output_field_;
  Listener& listener_;
  SummaryFeed feed_;
  check::GateReport totals_;
  Job job_;
  Checker checker_;
  std::optional<evaluate::RowReader> rows_;  // Under a gate.
  std::optional<CheckInput> held_;           // Behind its partner.
  std::set<std::string> notes_;
  std::size_t kept_ = 0;
};

}  // namespace
}  // namespace run

GateResult run_check(RunOptions run, const CheckRun& check, Listener& listener) {
  const std::string last_file = run.files.empty() ? "-" : run.files.back();
  run::SummaryFeed feed = run::feed_for(run, check);
  std::vector<std::string> inputs = RecordReader(run.files, run.input).files();
  inputs.push_back(last_file);  // It may have been the summary.
  if (!check.baseline.empty()) inputs.push_back(check.baseline);
  records::refuse_to_overwrite(run.output.path, inputs);
  evaluate::ReportFiles files(check::report_title, check.reports, inputs, run.output.path);
  const bool shows_its_own_total = feed.is_single();
  const run::JobOptions options = run::job_for(run, check, feed.is_apart());
  run::CheckJob job(options, check, std::move(feed), listener);

  const RunResult counts = job.answer_all();
  if (counts.failed > 0) return {counts};
  const std::optional<report::Report> report = job.report(run.input.allow_empty);
  if (!report) {
    report_no_result(check::report_title, check.reports, "", "not every record was checked");
    return {counts, true};
  }
  if (!shows_its_own_total) listener.note(report->facts.front());
  const GateResult result = files.conclude(*report, false, listener);
  return {counts, result.passed, result.checks, job.totals().means()};
}

}  // namespace pith

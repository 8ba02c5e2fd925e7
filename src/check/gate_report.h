#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "evaluate/gate.h"
#include "evaluate/tally.h"
#include "pith/check.h"

namespace pith::check {

inline constexpr std::string_view report_title = "pith check";

/// What a gate needs to know of an assessment. It holds none of the user's text.
struct Outcome {
  double faithfulness = 0;
  std::optional<bool> supported{};
  std::string note{};
  std::array<std::size_t, 5> verdicts{};  ///< How many claims have each.

  static Outcome of(const Assessment& assessment);
};

/// Sums up the assessments of a run, for its gate and its reports.
class GateReport {
 public:
  /// A row that a report may show. Its assessment is made again if it was not kept.
  struct Row {
    CheckInput input;
    std::optional<Assessment> assessment;
    std::optional<std::string> old_summary{};  ///< The baseline's.
  };

  /// Throws for a rule that names no metric, or cannot be met.
  GateReport(const GateOptions& options, bool has_baseline, bool keeps_values);

  bool has_gate() const { return !gate_.is_idle(); }

  /// `baseline` is that of the row's partner, if there is a baseline. `row` is called only for a
  /// row that is among the worst so far.
  void add(const report::Location& where, const Outcome& outcome, const Outcome& baseline,
           const std::function<Row()>& row);

  std::size_t rows() const { return tally_.rows(); }
  report::Report report(std::string subject, std::string signature, Checker& checker);
  /// By metric, once there is a report.
  const std::map<std::string, MeanScore>& means() const { return means_; }

 private:
  using Values = std::array<double, 3>;  // Faithfulness, supported and flagged.

  bool has_baseline_;
  bool keeps_values_;
  evaluate::Gate gate_;
  evaluate::Tally tally_;
  std::array<std::size_t, 5> verdicts_{};
  std::vector<float> values_;
  std::map<std::string, MeanScore> means_;
  evaluate::Worst<std::pair<report::Location, Row>> worst_;
};

}  // namespace pith::check

#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "pith/check.h"
#include "report/gate.h"
#include "report/tally.h"

namespace pith::check {

inline constexpr std::string_view report_title = "pith check";

/// Sums up the assessments of a run, for its gate and its reports.
class Audit {
 public:
  /// Throws for a rule that names no metric, or cannot be met.
  Audit(const report::GateOptions& options, bool has_baseline, bool keeps_values);

  bool has_gate() const { return !gate_.is_idle(); }

  /// The baseline's rows come first. They are joined on their ids, or without ids by position.
  void add_baseline(const report::Location& where, const Assessment& assessment);
  void add(const report::Location& where, const Assessment& assessment, std::string_view summary);

  std::size_t rows() const { return tally_.rows(); }
  /// Throws if a row of the baseline found no partner.
  report::Report report(std::string subject, std::string signature) const;

 private:
  using Values = std::array<double, 3>;  // Faithfulness, supported and flagged.

  bool has_baseline_;
  bool keeps_values_;
  report::Gate gate_;
  report::Tally tally_;
  std::unordered_map<std::string, Values> baseline_;
  std::array<std::size_t, 4> verdicts_{};
  std::vector<float> values_;
  report::Worst<report::Example> worst_;
};

}  // namespace pith::check

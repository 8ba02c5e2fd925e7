#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/sink.h"
#include "report/report.h"

namespace pith::cli {

struct ReportOptions {
  std::string junit;
  std::string markdown;
  std::string html;
  /// By default, when GITHUB_ACTIONS is true.
  std::optional<bool> annotations;
};

/// The reports that were asked for. They are opened first, so that a bad path stops a run early.
class ReportFiles {
 public:
  /// None may be one of `inputs`, the main `output`, or another report.
  ReportFiles(ReportOptions options, const std::vector<std::string>& inputs,
              const std::string& output);

  /// Annotations go to standard error, which GitHub reads too.
  void write(const report::Report& report);
  /// For a run that bad input stopped, so that no earlier pass is left standing in JUnit.
  void write_error(std::string_view title, std::string_view message);

 private:
  ReportOptions options_;
  std::optional<io::Sink> junit_;
  std::optional<io::Sink> markdown_;
  std::optional<io::Sink> html_;
};

/// Writes `text` to standard error as it is, but for its control characters.
void print_aside(std::string_view text);

}  // namespace pith::cli

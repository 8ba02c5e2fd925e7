#pragma once

#include <string>
#include <vector>

#include "console.h"
#include "report_files.h"
#include "rouge/evaluation.h"

namespace pith::cli {

/// `pith rouge` as it was typed.
struct RougeArguments {
  std::vector<std::string> files;
  rouge::Request request;
  ReportOptions reports;
  std::string output;
  std::string to;  ///< Empty: by the extension of `output`.
  bool per_example = false;
  bool percent = false;
};

void run_rouge(RougeArguments arguments, Console& console);

}  // namespace pith::cli

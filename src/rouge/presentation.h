#pragma once

#include <string_view>

#include "report/numbers.h"
#include "rouge/evaluation.h"

namespace pith::rouge {

constexpr std::string_view report_title = "pith rouge";

/// Everything but the warnings, which a front end spells its own way.
report::Report make_report(const Evaluation& evaluation, const report::NumberStyle& style);

/// The main table, for a spreadsheet.
std::string as_csv(const Evaluation& evaluation, bool percent);

}  // namespace pith::rouge

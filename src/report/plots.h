#pragma once

#include <string>

#include "report/report.h"

namespace pith::report {

// Inline SVG, coloured by the classes of as_html()'s style sheet.

std::string as_svg(const IntervalPlot& plot);
std::string as_svg(const Histogram& plot);
std::string as_svg(const LinePlot& plot);

/// "good" or "bad", which are classes of the page, or else "plain" or "strong".
const char* class_of(Tone tone);

}  // namespace pith::report

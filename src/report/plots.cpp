#include "report/plots.h"

#include <array>
#include <cmath>

#include <fmt/format.h>

#include "report/html.h"
#include "report/numbers.h"

namespace pith::report {
namespace {

constexpr double width = 460;
constexpr double right_margin = 22;
constexpr double axis_height = 24;

/// A range widened to round ticks, and where it lies on the page.
class Axis {
 public:
  Axis(double low, double high, double from, double to, double min_step = 0)
      : from_(from), to_(to) {
    if (high - low < 1e-9) high = low + 0.01;
    const double rough = std::max((high - low) / 5, min_step);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    step_ = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    first_ = std::floor(low / step_ + 1e-6);
    steps_ = std::max(1, static_cast<int>(std::ceil(high / step_ - 1e-6) - first_));
  }

  int steps() const { return steps_; }
  /// The value `index` steps from the start.
  double tick(double index) const { return (first_ + index) * step_ + 0.0; }
  double index_of(double value) const { return value / step_ - first_; }
  double place(double value) const { return std::lerp(from_, to_, index_of(value) / steps_); }

 private:
  double from_;
  double to_;
  double step_;
  double first_;
  int steps_;
};

std::string line(std::string_view style, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", style,
                     x1, y1, x2, y2);
}

std::string label(std::string_view anchor, double x, double y, std::string_view text) {
  return fmt::format(R"(<text text-anchor="{}" x="{:.1f}" y="{:.1f}">{}</text>)", anchor, x, y,
                     escape_markup(text));
}

std::string bottom_ticks(const Axis& axis, double top, double bottom) {
  std::string svg;
  for (int index = 0; index <= axis.steps(); ++index) {
    const double value = axis.tick(index);
    const double x = axis.place(value);
    svg += line(value == 0 ? "zero" : "grid", x, top, x, bottom + 4) +
           label("middle", x, bottom + 18, fmt::format("{:g}", value));
  }
  return svg;
}

std::string left_ticks(const Axis& axis, double left, const auto& text_of) {
  std::string svg;
  for (int index = 0; index <= axis.steps(); ++index) {
    const double y = axis.place(axis.tick(index));
    svg += line("grid", left, y, width - right_margin, y) +
           label("end", left - 8, y + 4, text_of(axis.tick(index)));
  }
  return svg;
}

std::string picture(std::string_view title, double height, std::string_view content) {
  return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>)", width,
                     height, escape_markup(title), content);
}

// A long name keeps its end, where files and metrics differ.
std::string shortened(const std::string& name) {
  constexpr std::size_t longest = 26;
  if (name.size() <= longest) return name;
  std::size_t start = name.size() - longest + 1;
  while (start < name.size() && (name[start] & 0xC0) == 0x80) ++start;
  return "…" + name.substr(start);
}

}  // namespace

const char* class_of(Tone tone) {
  constexpr std::array names{"plain", "strong", "good", "bad"};
  return names.at(static_cast<std::size_t>(tone));
}

std::string as_svg(const IntervalPlot& plot) {
  double low = 0;
  double high = 0;
  std::size_t longest = 0;
  for (const auto& [name, estimate] : plot.entries) {
    low = std::min({low, estimate.low, estimate.value});
    high = std::max({high, estimate.high, estimate.value});
    longest = std::max(longest, shortened(name.text).size());
  }
  const double left = 24 + 7.0 * longest;
  const double row_height = std::max(24.0, 176.0 / plot.entries.size());
  const double bottom = row_height * plot.entries.size();
  const Axis axis(low, high, left, width - right_margin);

  std::string svg = bottom_ticks(axis, 4, bottom);
  double y = row_height / 2;
  for (const auto& [name, estimate] : plot.entries) {
    svg += label("end", left - 12, y + 4, shortened(name.text));
    svg += fmt::format(
        R"(<g class="ink {}"><title>{:.4g} ({:.4g} to {:.4g})</title>{}<circle cx="{:.1f}" cy="{:.1f}" r="3.5"/></g>)",
        class_of(name.tone), estimate.value, estimate.low, estimate.high,
        line("range", axis.place(estimate.low), y, axis.place(estimate.high), y),
        axis.place(estimate.value), y);
    y += row_height;
  }
  return picture(plot.title, bottom + axis_height, svg);
}

std::string as_svg(const Histogram& plot) {
  constexpr double left = 56;
  constexpr double bottom = 176;
  const int bins_a_step = plot.values.size() < 100 ? 2 : 5;
  const auto [low, high] = std::ranges::minmax(plot.values);
  const Axis across(std::min(low, 0.0F), std::max(high, 0.0F), left, width - right_margin);
  std::vector<std::size_t> counts(across.steps() * bins_a_step);
  for (const float value : plot.values) {
    const double bin = std::clamp(across.index_of(value) * bins_a_step, 0.0, counts.size() - 1.0);
    ++counts[static_cast<std::size_t>(bin)];
  }

  const Axis up(0, std::ranges::max(counts), bottom, 8, 1);
  std::string svg = bottom_ticks(across, bottom, bottom);
  svg += left_ticks(up, left, [](double count) { return with_commas(std::lround(count)); });
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    if (counts[bin] == 0) continue;
    const double from = across.tick(1.0 * bin / bins_a_step);
    const double to = across.tick((bin + 1.0) / bins_a_step);
    const double top = std::min(up.place(counts[bin]), bottom - 1);
    svg += fmt::format(
        R"(<rect class="ink {}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"><title>{:g} to {:g}: {}</title></rect>)",
        class_of(from < 0 ? plot.below : plot.above), across.place(from) + 0.5, top,
        across.place(to) - across.place(from) - 1, bottom - top, from, to,
        counted(counts[bin], "row"));
  }
  return picture(plot.title, bottom + axis_height, svg);
}

std::string as_svg(const LinePlot& plot) {
  constexpr double left = 64;
  constexpr double bottom = 196;
  std::vector<LinePlot::Point> all;
  for (const auto& series : plot.series)
    all.insert(all.end(), series.points.begin(), series.points.end());
  if (all.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(all, {}, &LinePlot::Point::y);
  const Axis across(0, std::ranges::max(all, {}, &LinePlot::Point::x).x, left, width - right_margin,
                    1);
  const Axis up(lowest.y, highest.y, bottom, 28);
  std::string svg = bottom_ticks(across, bottom, bottom) +
                    left_ticks(up, left, [](double value) { return fmt::format("{:g}", value); });
  double legend = left;
  for (const auto& [name, points, dotted] : plot.series) {
    std::string path;
    std::string marks;
    for (const auto& [x, y] : points) {
      path += fmt::format("{:.1f},{:.1f} ", across.place(x), up.place(y));
      if (!dotted) continue;
      marks += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{:g}: {:.4g}</title></circle>)",
          across.place(x), up.place(y), x, y);
    }
    svg += fmt::format(R"(<g class="ink {}"><polyline class="curve" points="{}"/>{}{}</g>{})",
                       dotted ? "good" : "plain", path, marks,
                       line("curve", legend, 8, legend + 18, 8),
                       label("start", legend + 24, 12, name));
    legend += 44 + 7.0 * name.size();
  }
  return picture(plot.title, bottom + axis_height, svg);
}

}  // namespace pith::report

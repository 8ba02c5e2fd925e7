#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace pith::report {

// What a run has to say, apart from any format. Every string is plain text.

enum class Tone { plain, strong, good, bad };

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
  bool starred = false;  ///< The table's note says why.
};

/// The first column holds names, and the others numbers.
struct Table {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows{};
  std::string note{};
};

/// A row of the input.
struct Location {
  std::string file;
  std::size_t line = 0;  ///< 0: the whole file.
  std::string id{};

  /// Such as "out.jsonl:12 (id 7)", always on one line.
  std::string text() const;
};

struct Finding {
  Location where;
  std::string message;
};

/// The outcome of one rule of a gate.
struct Check {
  std::string name;
  bool passed = true;
  std::string message{};
  std::vector<Finding> findings{};  ///< The rows most to blame for a failure.
  /// Whether Report::examples shows the same rows, so that people need not see them twice.
  bool findings_are_examples = false;
};

struct Highlight {
  std::size_t begin = 0;
  std::size_t end = 0;
  Tone tone = Tone::strong;
};

struct Passage {
  std::string label;
  std::string text;
  std::vector<Highlight> highlights{};  ///< In order.
  Tone tone = Tone::plain;              ///< Of the label.
};

/// A row shown in full.
struct Example {
  Location where;
  std::string headline;
  std::vector<std::pair<Cell, std::string>> details{};  ///< A label and its text.
  std::vector<Passage> passages{};
  /// More passages, below those. A page shows them in place of the details.
  std::vector<std::vector<Passage>> rows{};
};

/// A value with its confidence interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct IntervalPlot {
  struct Entry {
    Cell label;
    Estimate estimate;
  };
  std::string title;
  std::vector<Entry> entries{};
};

struct Histogram {
  std::string title;
  std::vector<float> values{};
  /// Colours of the bars below and above 0.
  Tone below = Tone::plain;
  Tone above = Tone::plain;
};

struct LinePlot {
  struct Point {
    double x, y;
  };
  struct Series {
    std::string name;
    std::vector<Point> points{};
    bool dotted = false;  ///< Each point is marked, and the line has the second colour.
  };
  std::string title;
  std::vector<Series> series{};
};

struct Report {
  std::string title;
  std::string subtitle{};
  std::string signature{};
  std::vector<std::string> warnings{};
  std::vector<Check> checks{};
  std::vector<Table> tables{};
  std::vector<std::string> facts{};
  std::vector<IntervalPlot> interval_plots{};
  std::vector<Histogram> histograms{};
  std::vector<LinePlot> line_plots{};
  std::string examples_title{};
  Passage legend{};  ///< What the highlights mean.
  std::vector<Example> examples{};

  std::size_t failures() const {
    return std::ranges::count_if(checks, [](const Check& check) { return !check.passed; });
  }
  /// Such as "Gate failed: 1 of 3 checks".
  std::string verdict() const;
};

}  // namespace pith::report

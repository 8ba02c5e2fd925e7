#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pith::document::pdf {

/// In points from the page's top left corner.
struct Box {
  float left = 0;
  float right = 0;
  float top = 0;
  float bottom = 0;

  float width() const { return right - left; }
  /// Of text, about the size of its type.
  float height() const { return bottom - top; }
  float centre() const { return (left + right) / 2; }
  float middle() const { return (top + bottom) / 2; }
};

struct Word : Box {
  std::string text;  ///< As it is drawn, from left to right.
};

/// Words that stand close together on one baseline. The top and bottom are those of most of its
/// text, since symbols and footnote marks have other sizes.
struct Line : Box {
  std::vector<Word> words;
  std::size_t letters = 0;

  /// Sets the other fields from `words`, which is not empty.
  void measure();
  /// Long enough to be a line of a column, unlike a label or a table's cell.
  bool is_wide() const { return letters >= 12 && width() >= 8 * height(); }
};

/// A page, turned so that most of its text is upright.
struct Page {
  std::vector<Line> lines;                ///< From top to bottom.
  std::vector<std::string> turned_lines;  ///< What runs another way, such as an axis's label.
  bool right_to_left = false;
};

/// Reads the output of `pdftotext -bbox-layout`.
std::vector<Page> read_layout(std::string_view layout);

/// The value that `share` of the values are below. There is at least one.
inline float quantile(std::vector<float> values, float share) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<float>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace pith::document::pdf

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "document/pdf/layout.h"

namespace pith::document::pdf {

/// All that stands on one baseline of a column. On a page that is read from right to left, the box
/// is mirrored, so a row always starts at `left`.
struct Row : Box {
  std::string text;  ///< In reading order, with a tab for each wide gap.
  float first_word_width = 0;
  bool is_wide = false;
  bool starts_with_mark = false;  ///< As a footnote does.
};

/// Rows that are read from top to bottom. What spans a page's columns is a column too.
struct Column {
  std::vector<Row> rows;  ///< Never empty.
  std::size_t page = 0;
};

/// Appends the page's columns in reading order.
void find_columns(Page page, std::size_t number, std::vector<Column>& columns);

}  // namespace pith::document::pdf

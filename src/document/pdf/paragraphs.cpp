#include "document/pdf/paragraphs.h"

#include <cmath>
#include <utility>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/line_shape.h"
#include "text/code_points.h"
#include "text/named_lists.h"

namespace pith::document::pdf {
namespace {

/// How the body is set.
struct Setting {
  float size = 0;
  float pitch = 0;  // From one baseline to the next.
};

bool have_same_size(const Row& one, const Row& other, float tolerance) {
  return std::abs(one.height() - other.height()) <=
         tolerance * std::max(one.height(), other.height());
}

Setting measure_body(const std::vector<Column>& columns) {
  std::vector<float> sizes;
  for (const bool wide_only : {true, false}) {
    for (const Column& column : columns) {
      for (const Row& row : column.rows) {
        // A long row counts for more, so that the headings of a short text do not outvote it.
        if (row.is_wide || !wide_only)
          sizes.insert(sizes.end(), 1 + row.text.size() / 20, row.height());
      }
    }
    if (!sizes.empty()) break;
  }
  // Notes and references are smaller than the body, and can be half of a paper.
  const float share = sizes.size() < 50 ? 0.5F : 0.6F;
  const float size = quantile(std::move(sizes), share);
  std::vector<float> pitches;
  for (const Column& column : columns) {
    for (std::size_t index = 1; index < column.rows.size(); ++index) {
      const Row& above = column.rows[index - 1];
      const Row& row = column.rows[index];
      if (above.is_wide && !is_finished(above.text) && have_same_size(above, row, 0.05F) &&
          std::abs(row.height() - size) < 0.08F * size && above.width() > 0.7F * row.width()) {
        pitches.push_back(row.bottom - above.bottom);
      }
    }
  }
  return {size, pitches.empty() ? 1.4F * size : std::min(quantile(pitches, 0.5F), 4 * size)};
}

class ParagraphFinder {
 public:
  ParagraphFinder(const Column& column, const Setting& body) : column_(column), body_(body) {
    std::vector<float> ends;
    std::vector<float> beginnings;
    for (const Row& row : column.rows) {
      ends.push_back(row.right);
      beginnings.push_back(row.left);
    }
    edge_ = quantile(std::move(ends), column.rows.size() < 10 ? 1 : 0.9F);
    width_ = edge_ - quantile(std::move(beginnings), 0.1F);
  }

  void add_to(std::vector<Paragraph>& paragraphs) const {
    const std::span<const Row> rows = column_.rows;
    for (std::size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
      for (end = begin + 1; end < rows.size(); ++end) {
        if (starts_paragraph(rows.subspan(begin, end - begin), rows[end])) break;
      }
      paragraphs.push_back(paragraph_of(rows.subspan(begin, end - begin)));
    }
  }

 private:
  Paragraph paragraph_of(std::span<const Row> rows) const {
    Paragraph paragraph{rows, &column_, ""};
    std::vector<float> sizes;
    for (const Row& row : rows) {
      append_part(paragraph.text, "\n", row.text);
      sizes.insert(sizes.end(), 1 + row.text.size() / 20, row.height());
    }
    paragraph.size = quantile(std::move(sizes), 0.5F) / body_.size;
    const float edge = rows.size() > 1 ? rows[rows.size() - 2].right : edge_;
    paragraph.ends_full = rows.back().is_wide && edge - rows.back().right < 0.25F * width_;
    paragraph.is_indented =
        rows.size() > 1 && rows[0].left > rows[1].left + 0.6F * rows[0].height();
    return paragraph;
  }

  /// Whether there is more space above `row` than between the rows of its paragraph.
  bool is_set_off(std::span<const Row> before, const Row& row, float tolerance) const {
    const Row& above = before.back();
    const float scale = std::min(above.height(), row.height()) / body_.size;
    float pitch = std::max(body_.pitch, 1.15F * body_.size) * scale;
    if (before.size() > 1) pitch = std::max(pitch, before[1].bottom - before[0].bottom);
    return row.middle() - above.middle() > tolerance * pitch;
  }

  bool starts_paragraph(std::span<const Row> before, const Row& row) const {
    const Row& above = before.back();
    const float size = above.height();
    const bool finished = is_finished(above.text);
    const bool runs_on = !finished && above.is_wide &&
                         (starts_in_lower_case(row.text) || ends_in_mid_phrase(above.text));
    // A formula or another font changes a row's size, and pushes rows apart.
    const bool is_justified = above.is_wide && std::abs(edge_ - above.right) < size;
    if (!have_same_size(above, row, runs_on && is_justified ? 0.25F : runs_on ? 0.14F : 0.07F))
      return true;
    if (is_set_off(before, row, runs_on ? 1.6F : 1.25F)) return true;
    if (row.left > above.right || row.right < above.left) return true;
    if (row.starts_with_mark && finished) return true;
    if (starts_with_speaker(row.text) && starts_with_speaker(before[0].text)) return true;
    if (const std::size_t marker = list_marker_size(row.text); marker > 0) {
      const bool is_bullet =
          static_cast<unsigned char>(row.text[0]) >= 0x80 && !row.text.starts_with("–");
      if (is_bullet || finished || list_marker_size(before[0].text) > 0) return true;
    }
    if (runs_on) return false;

    const float edge = std::max(row.right, before.size() > 1 ? before.end()[-2].right
                                           : above.is_wide   ? row.right
                                                             : edge_);
    const bool left_room = edge - above.right > row.first_word_width + 1.5F * size;
    if (finished) {
      const bool hangs = before.size() == 1 && above.right > edge - size;
      const bool is_indented = row.left > above.left + 0.6F * size && !hangs;
      const bool is_outdented = before.size() > 1 && row.left < above.left - 0.6F * size;
      return left_room || is_indented || is_outdented || edge_ - above.right > 0.3F * width_;
    }
    if (starts_in_lower_case(row.text) && !left_room) return false;
    if (before.size() > 1 && row.left < above.left - 0.6F * size) return true;
    // A row that stops short in mid-sentence is a heading, a label or a line of a list.
    if (before.size() == 1) {
      return left_room || edge_ - above.right > 0.4F * width_ || width_of(above.text) < 18;
    }
    return left_room &&
           (starts_sentence(row.text) || std::abs(row.left - above.left) > size || !above.is_wide);
  }

  const Column& column_;
  const Setting& body_;
  float edge_ = 0;  // Where the column's full rows end.
  float width_ = 0;
};

}  // namespace

bool is_finished(std::string_view text) {
  const std::size_t marks = skip_back_while(text, text.size(), [](char32_t character) {
    return is_among(character, U"⁰¹²³⁴⁵⁶⁷⁸⁹†‡∗,⁻□∎ \t");
  });
  if (text.ends_with(',')) return false;
  text = text.substr(0, marks);
  const std::string_view word = text.substr(text.find_last_of(" \n(") + 1);
  return text.ends_with(':') ||
         (ends_sentence(text) && !is_listed(word, named_list("mid_sentence_abbreviations")));
}

std::vector<Paragraph> find_paragraphs(const std::vector<Column>& columns) {
  std::vector<Paragraph> paragraphs;
  if (columns.empty()) return paragraphs;
  const Setting body = measure_body(columns);
  for (const Column& column : columns) ParagraphFinder(column, body).add_to(paragraphs);
  return paragraphs;
}

}  // namespace pith::document::pdf

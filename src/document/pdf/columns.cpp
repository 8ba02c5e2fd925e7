#include "document/pdf/columns.h"

#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "base/ascii.h"
#include "document/baseline.h"
#include "document/pdf/direction.h"
#include "text/characters.h"
#include "text/code_points.h"

namespace pith::document::pdf {
namespace {

using Lines = std::vector<Line>;

/// A line may stick out a little into the gutter.
bool crosses(const Line& line, float gutter) {
  return std::min(gutter - line.left, line.right - gutter) > 1.5F * line.height();
}

/// How many wide lines have another beside them across the gutter, with no line that spans it
/// between the two.
std::size_t pairs_across(const Lines& lines, float gutter) {
  std::size_t pairs = 0;
  std::array<std::size_t, 2> sides{};
  for (const Line& line : lines) {
    if (crosses(line, gutter)) {
      pairs += std::ranges::min(std::exchange(sides, {}));
    } else if (line.is_wide()) {
      ++sides.at(line.centre() > gutter ? 1 : 0);
    }
  }
  return pairs + std::ranges::min(sides);
}

/// A gutter lies before a place where many lines start.
std::optional<float> find_gutter(const Lines& lines) {
  constexpr std::size_t most_candidates = 8;
  std::map<float, std::size_t> starts;
  for (const Line& line : lines) {
    if (line.is_wide()) ++starts[4 * std::floor(line.left / 4)];
  }
  std::vector<std::pair<std::size_t, float>> candidates;
  candidates.reserve(starts.size());
  for (const auto& [left, count] : starts) candidates.emplace_back(count, left);
  std::ranges::sort(candidates, std::greater());
  candidates.resize(std::min(candidates.size(), most_candidates));
  std::size_t most_pairs = 1;
  std::optional<float> best;
  for (const auto& [count, left] : candidates) {
    const std::size_t pairs = pairs_across(lines, left);
    if (pairs > most_pairs) best = left;
    most_pairs = std::max(most_pairs, pairs);
  }
  if (!best) return std::nullopt;
  // Its middle leaves hanging numbers and bullets with their column.
  std::vector<float> ends;
  std::vector<float> beginnings;
  for (const Line& line : lines) {
    if (!line.is_wide() || crosses(line, *best)) continue;
    line.centre() > *best ? beginnings.push_back(line.left) : ends.push_back(line.right);
  }
  const float beginning = quantile(beginnings, 0.1F);
  const float gutter = std::max((quantile(ends, 0.9F) + beginning) / 2, beginning - 24);
  return pairs_across(lines, gutter) > 1 ? gutter : best;
}

/// Appends the columns of `lines`. Lines that span the gutter cut the page into bands, and each
/// band is read column by column.
void split_into_columns(Lines lines, int splits_left, std::vector<Lines>& columns) {
  if (lines.empty()) return;
  const std::optional<float> gutter = splits_left > 0 ? find_gutter(lines) : std::nullopt;
  if (!gutter) return columns.push_back(std::move(lines));
  Lines spanning;
  std::array<Lines, 2> sides;
  const auto end_band = [&] {
    const bool has_text = std::ranges::count_if(sides[0], &Line::is_wide) > 1 ||
                          std::ranges::any_of(sides[1], &Line::is_wide);
    // With no text beside them, the short lines of a wide paragraph stay in it.
    if (!has_text) {
      for (Lines& side : sides)
        std::ranges::move(std::exchange(side, {}), std::back_inserter(spanning));
      return;
    }
    std::ranges::stable_sort(spanning, {}, &Line::middle);
    split_into_columns(std::exchange(spanning, {}), splits_left - 1, columns);
    for (Lines& side : sides) split_into_columns(std::exchange(side, {}), splits_left - 1, columns);
  };
  float spanned_until = -INFINITY;
  for (Line& line : lines) {
    if (crosses(line, *gutter)) {
      end_band();
      spanned_until = line.bottom;
    }
    (line.middle() <= spanned_until ? spanning : sides.at(line.centre() > *gutter ? 1 : 0))
        .push_back(std::move(line));
  }
  end_band();
  std::ranges::stable_sort(spanning, {}, &Line::middle);
  split_into_columns(std::move(spanning), splits_left - 1, columns);
}

/// Gives a large initial to the first of the lines that it stands beside.
void attach_drop_capitals(Lines& lines) {
  constexpr std::size_t reach = 12;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (lines[index].words.empty()) continue;
    const Word capital = lines[index].words.front();
    if (count_code_points(capital.text) != 1 || !is_capital(code_point_at(capital.text, 0).value)) {
      continue;
    }
    for (std::size_t other = index - std::min(index, reach);
         other < std::min(index + reach, lines.size()); ++other) {
      Line& line = lines[other];
      Word* first = line.words.size() > 2 ? &line.words[other == index ? 1 : 0] : nullptr;
      if (first == nullptr || capital.height() < 2.2F * line.height() ||
          line.middle() < capital.top || line.middle() > capital.bottom ||
          std::abs(first->left - capital.right) > line.height()) {
        continue;
      }
      first->text.insert(0, capital.text);
      first->left = line.left = capital.left;
      lines[index].words.erase(lines[index].words.begin());
      break;
    }
  }
  std::erase_if(lines, [](const Line& line) { return line.words.empty(); });
}

Shift shift_of(const Word& word, const Line& line) {
  const float size = line.height();
  if (line.bottom - word.bottom > 0.22F * size && word.top < line.top + 0.15F * size) {
    return Shift::up;
  }
  return word.top - line.top > 0.25F * size && word.bottom > line.bottom + 0.02F * size
             ? Shift::down
             : Shift::none;
}

/// The gap under which two words are one. pdftotext also ends a word where its font changes, as
/// after the first letter of small capitals.
float narrowest_space(const Line& line) {
  float inked = 0;
  for (const Word& word : line.words) inked += word.width();
  // Some fonts have far taller boxes than letters.
  return std::min(0.09F * line.height(), 0.22F * inked / static_cast<float>(line.letters));
}

/// The words from left to right.
std::string drawn_text(const Line& line) {
  const float size = line.height();
  const float space = narrowest_space(line);
  std::string text = line.words.front().text;
  float reach = line.words.front().right;
  bool after_script = shift_of(line.words.front(), line) != Shift::none;
  for (const Word& word : std::span(line.words).subspan(1)) {
    const float gap = word.left - reach;
    reach = std::max(reach, word.right);
    const char32_t last = text::last_code_point(text);
    const char32_t first = code_point_at(word.text, 0).value;
    // An accent or a vowel mark may be drawn by itself, above or below its letter.
    const bool is_mark = classify(first).role == CharacterRole::mark;
    const Shift shift = gap > 0.2F * size || is_mark ? Shift::none : shift_of(word, line);
    const bool stays_apart =
        (std::exchange(after_script, shift != Shift::none) && is_alphanumeric(first)) ||
        (kind_of(last) == CharacterKind::digit && kind_of(first) == CharacterKind::digit);
    const bool touches = gap < (is_unspaced(last) && is_unspaced(first) ? 0.6F * size : space);
    if (shift == Shift::none && (!touches || stays_apart)) text += gap > 1.7F * size ? '\t' : ' ';
    text += off_baseline(text, word.text, shift);
  }
  return text;
}

Row make_row(Line line, bool right_to_left) {
  std::ranges::stable_sort(line.words, {}, &Word::left);
  line.measure();
  const float size = line.height();
  Row row;
  row.text = trim(in_reading_order(drawn_text(line), right_to_left));
  static_cast<Box&>(row) =
      right_to_left ? Box{-line.right, -line.left, line.top, line.bottom} : Box(line);
  const Word& first = right_to_left ? line.words.back() : line.words.front();
  row.first_word_width = is_unspaced(code_point_at(first.text, 0).value) ? size : first.width();
  row.is_wide = line.is_wide();
  row.starts_with_mark = first.text.size() <= 3 && shift_of(first, line) == Shift::up;
  return row;
}

/// pdftotext ends a line at any wide gap, and often at a formula.
std::vector<Row> make_rows(Lines lines, bool right_to_left) {
  std::vector<Row> rows;
  for (auto first = lines.begin(), next = first; first != lines.end(); first = next) {
    Line& whole = *first;
    for (++next; next != lines.end(); ++next) {
      const float shared = std::min(whole.bottom, next->bottom) - std::max(whole.top, next->top);
      const bool are_stacked =
          whole.is_wide() && next->is_wide() &&
          std::min(whole.right, next->right) - std::max(whole.left, next->left) >
              2 * whole.height();
      if (shared < 0.4F * std::min(whole.height(), next->height()) || are_stacked) break;
      if (next->letters > whole.letters) {
        static_cast<Box&>(whole) = *next;
        whole.letters = next->letters;
      }
      std::ranges::move(next->words, std::back_inserter(whole.words));
    }
    Row row = make_row(std::move(whole), right_to_left);
    if (!row.text.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

void find_columns(Page page, std::size_t number, std::vector<Column>& columns) {
  constexpr int most_splits = 4;
  attach_drop_capitals(page.lines);
  if (page.right_to_left) {
    for (Box& line : page.lines) line = {-line.right, -line.left, line.top, line.bottom};
  }
  std::vector<Lines> found;
  split_into_columns(std::move(page.lines), most_splits, found);
  for (Lines& lines : found) {
    std::vector<Row> rows = make_rows(std::move(lines), page.right_to_left);
    if (!rows.empty()) columns.push_back({std::move(rows), number});
  }
}

}  // namespace pith::document::pdf

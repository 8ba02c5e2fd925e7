#include "document/pdf/layout.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/markup.h"
#include "document/pdf/direction.h"
#include "text/code_points.h"

namespace pith::document::pdf {
namespace {

float number_after(std::string_view tag, std::string_view name) {
  constexpr float far_off_the_page = 1e6;
  float number = 0;
  const std::size_t at = tag.find(name);
  if (at != npos) std::from_chars(tag.data() + at + name.size(), tag.data() + tag.size(), number);
  return std::abs(number) < far_off_the_page ? number : 0;
}

/// Fonts with no map to Unicode give control characters and stray bytes.
std::string text_of_word(std::string_view markup) {
  std::string word;
  for (std::size_t position = 0; position < markup.size();) {
    const char32_t character = text::next_code_point(markup, position);
    if (character >= U' ') text::append_code_point(word, character);
  }
  return std::string(trim(decode_entities(word)));
}

/// How many quarter turns clockwise the line is from upright, or -1 if it is too short to tell.
int turns_of(const std::vector<Word>& words) {
  const Word& first = words.front();
  if (words.size() == 1) {
    if (count_code_points(first.text) < 5) return -1;
    return first.height() > 1.5F * first.width() ? 1 : 0;
  }
  const float across = words.back().centre() - first.centre();
  const float down = words.back().middle() - first.middle();
  if (std::abs(down) > 2 * std::abs(across)) return down > 0 ? 1 : 3;
  return across < -first.height() ? 2 : 0;
}

/// pdftotext runs a line on across a narrow gutter, so it is cut at each gap that could be one.
void add_pieces(std::vector<Word> words, std::vector<Line>& lines) {
  std::vector<float> gaps;
  for (std::size_t index = 1; index < words.size(); ++index) {
    gaps.push_back(words[index].left - words[index - 1].right);
  }
  const float space = gaps.size() < 6 ? INFINITY : quantile(gaps, 0.5F);
  for (std::size_t begin = 0, end = 1; begin < words.size(); begin = end++) {
    while (end < words.size() && gaps[end - 1] < std::max(0.8F * words[end].height(), 1.4F * space))
      ++end;
    Line& line = lines.emplace_back();
    line.words.assign(std::make_move_iterator(words.begin() + begin),
                      std::make_move_iterator(words.begin() + end));
    line.measure();
  }
}

Page make_page(std::vector<std::vector<Word>> lines) {
  std::array<std::size_t, 4> votes{};
  std::ptrdiff_t leftward = 0;
  for (const std::vector<Word>& words : lines) {
    const int turns = turns_of(words);
    for (const Word& word : words) {
      if (turns >= 0) votes.at(turns) += word.text.size();
      leftward += right_to_left_margin(word.text);
    }
  }
  const auto upright = std::ranges::max_element(votes) - votes.begin();
  Page page;
  page.right_to_left = leftward > 0;
  for (std::vector<Word>& words : lines) {
    if (const int turns = turns_of(words); turns >= 0 && turns % 2 != upright % 2) {
      std::string text;
      for (const Word& word : words) append_part(text, " ", word.text);
      page.turned_lines.push_back(in_reading_order(text, page.right_to_left));
      continue;
    }
    for (Box& box : words) {
      for (int turn = 0; turn < upright; ++turn) box = {box.top, box.bottom, -box.right, -box.left};
    }
    add_pieces(std::move(words), page.lines);
  }
  std::ranges::stable_sort(page.lines, {}, &Line::middle);
  return page;
}

}  // namespace

void Line::measure() {
  std::vector<const Word*> by_height;
  left = words.front().left;
  right = words.front().right;
  letters = 0;
  for (const Word& word : words) {
    left = std::min(left, word.left);
    right = std::max(right, word.right);
    letters += count_code_points(word.text);
    by_height.push_back(&word);
  }
  std::ranges::stable_sort(by_height, {}, &Word::height);
  std::size_t counted = 0;
  for (const Word* word : by_height) {
    top = word->top;
    bottom = std::max(word->bottom, top + 0.1F);
    if (2 * (counted += count_code_points(word->text)) > letters) break;
  }
}

// The layout is not always well-formed XML, but "<" is escaped in all text.
std::vector<Page> read_layout(std::string_view layout) {
  std::vector<Page> pages;
  std::vector<std::vector<Word>> lines;
  std::vector<Word> words;
  for (std::size_t at = 0; (at = layout.find('<', at)) != npos; ++at) {
    const std::string_view piece = layout.substr(at, layout.find('<', at + 1) - at);
    if (piece.starts_with("<word")) {
      Word word{{number_after(piece, "xMin=\""), number_after(piece, "xMax=\""),
                 number_after(piece, "yMin=\""), number_after(piece, "yMax=\"")},
                text_of_word(piece.substr(piece.find('>') + 1))};
      if (!word.text.empty()) words.push_back(std::move(word));
    } else if (piece.starts_with("</line") && !words.empty()) {
      lines.push_back(std::exchange(words, {}));
    } else if (piece.starts_with("</page")) {
      pages.push_back(make_page(std::exchange(lines, {})));
    }
  }
  return pages;
}

}  // namespace pith::document::pdf

#include "document/pdf/furniture.h"

#include <charconv>
#include <cmath>
#include <map>
#include <string>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/line_shape.h"
#include "document/pdf/direction.h"
#include "document/plain_text.h"

namespace pith::document::pdf {
namespace {

/// -1 unless the word is a whole number.
int number_of(const Word& word) {
  int number = -1;
  if (word.text.size() <= 5 && std::ranges::all_of(word.text, is_digit)) {
    std::from_chars(word.text.data(), word.text.data() + word.text.size(), number);
  }
  return number;
}

/// Line numbers count evenly down a strip that the text leaves free. So do the first cells of a
/// table's rows, but beside those no sentence runs on.
bool are_line_numbers(const std::vector<Word*>& numbers, const Page& page) {
  if (numbers.size() < 3) return false;
  std::size_t even_steps = 0;
  const int step = number_of(*numbers[2]) - number_of(*numbers[1]);
  for (std::size_t index = 1; index < numbers.size(); ++index) {
    even_steps += number_of(*numbers[index]) - number_of(*numbers[index - 1]) == step ? 1 : 0;
  }
  if ((step != 1 && step != 5 && step != 10) || 3 * even_steps < 2 * (numbers.size() - 1)) {
    return false;
  }
  const float strip = numbers.back()->centre();
  std::size_t crossing = 0;
  std::size_t wrapped = 0;
  for (const Line& line : page.lines) {
    const Word& first = line.words[line.words.size() > 1 && number_of(line.words[0]) >= 0 ? 1 : 0];
    const Word& last = line.words.back();
    if (!line.is_wide()) continue;
    crossing +=
        first.left < strip && strip < (number_of(last) < 0 ? last.right : last.left) ? 1 : 0;
    const bool is_beside = line.bottom > numbers.front()->top && line.top < numbers.back()->bottom;
    const bool runs_on = starts_in_lower_case(first.text) || ends_in_mid_phrase(' ' + last.text);
    wrapped += is_beside && runs_on ? 1 : 0;
  }
  const bool are_years = numbers.size() < 15 && number_of(*numbers[0]) >= 1800;
  return 10 * crossing <= page.lines.size() && 10 * wrapped >= numbers.size() && !are_years;
}

void remove_line_numbers(Page& page) {
  constexpr float strip_width = 14;
  constexpr std::size_t most_strips = 64;
  std::map<float, std::vector<Word*>> strips;
  for (Line& line : page.lines) {
    for (Word* word : {&line.words.front(), &line.words.back()}) {
      auto strip = strips.lower_bound(word->centre() - strip_width / 2);
      if (number_of(*word) >= 0 && strips.size() < most_strips) {
        const bool is_new =
            strip == strips.end() || strip->first > word->centre() + strip_width / 2;
        (is_new ? strips[word->centre()] : strip->second).push_back(word);
      }
      if (line.words.size() == 1) break;
    }
  }
  std::vector<Word*> found;
  for (const auto& [centre, numbers] : strips) {
    if (are_line_numbers(numbers, page)) found.insert(found.end(), numbers.begin(), numbers.end());
  }
  if (found.empty()) return;
  for (Word* number : found) number->text.clear();
  for (Line& line : page.lines) {
    std::erase_if(line.words, [](const Word& word) { return word.text.empty(); });
    if (!line.words.empty()) line.measure();
  }
  std::erase_if(page.lines, [](const Line& line) { return line.words.empty(); });
}

/// Writes the pages as plain text, a row of the page on each line, and sees which rows go.
void remove_margins(std::vector<Page>& pages) {
  std::string text;
  std::vector<std::size_t> offsets;
  for (const Page& page : pages) {
    for (auto row = page.lines.begin(), end = row; row != page.lines.end(); row = end) {
      std::multimap<float, const Line*> pieces;
      for (; end != page.lines.end() && end->middle() <= row->bottom; ++end) {
        pieces.emplace(end->left, &*end);
      }
      std::string words;
      for (const auto& [left, line] : pieces) {
        for (const Word& word : line->words) append_part(words, " ", word.text);
      }
      offsets.insert(offsets.end(), pieces.size(), text.size());
      text += trim(in_reading_order(words, page.right_to_left));
      text += '\n';
    }
    text += '\f';
  }
  blank_page_margins(text);
  auto offset = offsets.begin();
  for (Page& page : pages) {
    for (Line& line : page.lines) {
      // A paper's title comes back in small type at the top of its other pages.
      const bool is_title = &page == pages.data() && line.height() >= 12 && line.letters > 8;
      if (text[*offset++] == ' ' && !is_title) line.words.clear();
    }
    std::erase_if(page.lines, [](const Line& line) { return line.words.empty(); });
  }
}

}  // namespace

void remove_furniture(std::vector<Page>& pages) {
  for (Page& page : pages) remove_line_numbers(page);
  remove_margins(pages);
}

}  // namespace pith::document::pdf

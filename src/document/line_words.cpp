#include "document/line_words.h"

#include <algorithm>
#include <string>

#include "base/ascii.h"
#include "text/code_points.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

bool is_address(std::string_view word) {
  return word.find_first_of("@/") != npos || word.starts_with("www.");
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (!(line = trim_start(line)).empty()) {
    words.emplace_back(line.begin(), std::ranges::find_if(line, is_space));
    line.remove_prefix(words.back().size());
  }
  return words;
}

std::string_view bare(std::string_view word) {
  const auto is_mark = [](char32_t character) { return !is_alphanumeric(character); };
  word.remove_prefix(skip_while(word, 0, is_mark));
  return word.substr(0, skip_back_while(word, word.size(), is_mark));
}

bool is_one_of(std::string_view word, std::string_view list) {
  if (word.size() > 48) return false;
  std::string folded = fold_word(bare(word));
  std::ranges::replace(folded, ' ', '_');
  return is_listed(folded, list);
}

bool starts_with_phrase(std::string_view line, std::string_view list) {
  return is_one_of(line.substr(0, line.find(' ', line.find(' ') + 1)), list);
}

bool is_date_word(std::string_view word) {
  const std::string_view letters = bare(word);
  return (!letters.empty() && is_digit(letters.front()) && word.find('@') == npos) ||
         is_one_of(letters, named_list("date_words"));
}

int count_common_words(std::string_view line) {
  return static_cast<int>(std::ranges::count_if(words_of(line), [](std::string_view word) {
    return kind_of(code_point_at(bare(word), 0).value) == CharacterKind::lower &&
           !is_address(word) && !is_one_of(word, named_list("name_particles")) &&
           !is_one_of(word, named_list("name_joining_words"));
  }));
}

bool is_name(std::string_view line) {
  if (line.size() > 48 || line.find_first_of("0123456789?!:/") != npos) return false;
  return is_capital(code_point_at(bare(line), 0).value) && words_of(bare(line)).size() <= 4 &&
         count_common_words(line) == 0;
}

}  // namespace pith::document

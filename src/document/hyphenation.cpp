#include <algorithm>
#include <bitset>
#include <string_view>
#include <unordered_map>

#include <unicode/uchar.h>

#include "base/ascii.h"
#include "document/line_shape.h"
#include "document/plain_text.h"
#include "text/code_points.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

constexpr std::size_t longest_word = 64;

bool is_word_byte(char byte) {
  return is_letter(byte) || byte == '-' || static_cast<unsigned char>(byte) >= 0x80;
}

/// A word that a line end breaks: [begin, hyphen) + [hyphen, line_end) + space + [resume, ...).
struct BrokenWord {
  std::size_t begin = 0;  // With any punctuation before the word.
  std::size_t hyphen = 0;
  std::size_t resume = 0;
  std::string left;  // Both parts in lower case.
  std::string right;
};

BrokenWord broken_word_at(std::string_view text, std::size_t line_end) {
  BrokenWord word;
  const std::string_view before = text.substr(0, line_end);
  word.hyphen = line_end - (before.ends_with('-') ? 1 : before.ends_with("\u00AD") ? 2 : 3);
  word.resume = text.size() - trim_start(text.substr(line_end)).size();
  word.begin = word.hyphen;
  while (word.begin > 0 && !is_space(text[word.begin - 1])) {
    if (word.hyphen - --word.begin > longest_word) return {};
  }
  std::size_t letters = word.hyphen;
  while (letters > word.begin && is_word_byte(text[letters - 1])) --letters;
  word.left = to_lower(text.substr(letters, word.hyphen - letters));
  const std::string_view after = text.substr(word.resume, longest_word);
  word.right =
      to_lower(after.substr(0, std::ranges::find_if_not(after, is_word_byte) - after.begin()));
  return word;
}

using WordCounts = std::unordered_map<std::string, int>;

/// Counts the words that are in `counts` already, leaving out the parts of broken ones.
void count_words(std::string_view text, WordCounts& counts) {
  // Most words can be ruled out by their ends and length, which is cheaper than a look-up.
  const auto shape_of = [](std::string_view word) {
    return (word.size() % 64) << 10 | (word.front() & 31) << 5 | (word.back() & 31);
  };
  std::bitset<65536> shapes;
  for (const auto& entry : counts) {
    if (!entry.first.empty()) shapes.set(shape_of(entry.first));
  }
  bool after_hyphen = false;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = ++end) {
    while (end < text.size() && is_word_byte(text[end])) ++end;
    const std::string_view word = text.substr(begin, end - begin);
    if (word.empty()) continue;
    if (!after_hyphen && shapes[shape_of(word)]) {
      const auto found = counts.find(to_lower(word));
      if (found != counts.end()) ++found->second;
    }
    after_hyphen = word.ends_with('-');
  }
}

int count_of(const std::string& spelling, const WordCounts& counts) {
  const auto found = counts.find(spelling);
  return found == counts.end() ? 0 : found->second;
}

/// 1 if the document spells the word with a hyphen elsewhere, -1 if without, 0 if not at all.
int spelling_elsewhere(const BrokenWord& word, const WordCounts& counts) {
  const int joined = count_of(word.left + word.right, counts);
  const int hyphenated = count_of(word.left + '-' + word.right, counts);
  return hyphenated > joined ? 1 : joined > 0 ? -1 : 0;
}

/// `splits_syllables` is false for a document whose wraps only use hyphens that words have.
bool is_compound(const BrokenWord& word, const WordCounts& counts, bool splits_syllables) {
  if (const int known = spelling_elsewhere(word, counts)) return known > 0;
  if (!splits_syllables) return true;
  if (word.left.find('-') != npos || word.right.find('-') != npos) return true;
  if (is_listed(word.right, named_list("syllable_endings"))) return false;
  return is_listed(word.left, named_list("compound_starts")) ||
         is_listed(word.right, named_list("compound_ends")) ||
         (word.left.size() > 2 && word.right.size() > 2 && count_of(word.left, counts) > 0 &&
          count_of(word.right, counts) > 0);
}

bool has_unicode_hyphens_only_at_line_ends(std::string_view text) {
  constexpr std::string_view hyphen = "\u2010";
  for (std::size_t at = 0; (at = text.find(hyphen, at)) != npos;) {
    at += hyphen.size();
    if (at < text.size() && !is_space(text[at])) return false;
  }
  return true;
}

}  // namespace

void join_hyphenated_words(Document& document, const std::vector<std::uint32_t>& line_ends) {
  if (line_ends.empty()) return;
  constexpr std::size_t most_words_counted = 400'000;
  std::string& text = document.text;
  WordCounts counts;
  for (std::size_t index = 0; index < line_ends.size() && counts.size() < most_words_counted;
       ++index) {
    const BrokenWord word = broken_word_at(text, line_ends[index]);
    counts.insert({{word.left, 0},
                   {word.right, 0},
                   {word.left + word.right, 0},
                   {word.left + '-' + word.right, 0}});
  }
  count_words(text, counts);
  int with_hyphen = 0;
  int without_hyphen = 0;
  for (const std::uint32_t line_end : line_ends) {
    const int known = spelling_elsewhere(broken_word_at(text, line_end), counts);
    with_hyphen += known > 0 ? 1 : 0;
    without_hyphen += known < 0 ? 1 : 0;
  }
  const bool splits_syllables = with_hyphen < 2 + 8 * without_hyphen;

  const bool adds_unicode_hyphens = has_unicode_hyphens_only_at_line_ends(text);

  auto block = document.blocks.begin();
  for (const std::uint32_t line_end : line_ends) {
    const BrokenWord word = broken_word_at(text, line_end);
    const std::string_view left =
        std::string_view(text).substr(word.begin, word.hyphen - word.begin);
    const std::string_view right = std::string_view(text).substr(word.resume);
    while (block->end < line_end) ++block;
    // Neither a dash nor "pre- and post-war" is a broken word.
    if (u_isalnum(static_cast<UChar32>(text::last_code_point(left))) == 0 ||
        u_isalnum(static_cast<UChar32>(code_point_at(right, 0).value)) == 0 ||
        word.begin < block->begin || is_listed(word.right, named_list("suspended_hyphen_words"))) {
      continue;
    }
    // groff adds U+2010 where it breaks a word, and leaves the author's hyphens as they are.
    const bool soft =
        line_end - word.hyphen == 2 || (line_end - word.hyphen == 3 && adds_unicode_hyphens &&
                                        spelling_elsewhere(word, counts) <= 0);
    const bool capitals = left.size() > 1 && to_lower(left.back()) != left.back() &&
                          right.size() > 1 && to_lower(right[1]) != right[1];
    const bool drop =
        soft ||
        (!word.left.empty() &&
         (starts_in_lower_case(right) || capitals || spelling_elsewhere(word, counts) < 0) &&
         !is_compound(word, counts, splits_syllables));
    if (drop) std::fill(text.begin() + word.hyphen, text.begin() + line_end, ' ');
    // The first part moves down to meet the second, so that no later offset changes.
    const std::size_t moved_end = drop ? word.hyphen : line_end;
    std::rotate(text.begin() + word.begin, text.begin() + moved_end, text.begin() + word.resume);
    if (block->begin == word.begin) block->begin += word.resume - moved_end;
  }
}

}  // namespace pith::document

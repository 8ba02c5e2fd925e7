#include "document/pdf/bibliography.h"

#include <utility>

#include "base/ascii.h"
#include "document/line_shape.h"
#include "document/line_words.h"
#include "text/code_points.h"
#include "text/named_lists.h"

namespace pith::document::pdf {
namespace {

bool is_year(std::string_view word) {
  if (word.size() == 5 && is_letter(word.back())) word.remove_suffix(1);
  return word.size() == 4 && std::ranges::all_of(word, is_digit) && word >= "1800" && word < "2100";
}

/// What a paragraph has of a bibliography's entries. Prose cites years and names too, but between
/// them it has the small words of a sentence, where an entry has initials, volumes and pages.
struct Signs {
  std::size_t words = 0;
  std::size_t lower_case = 0;
  std::size_t years = 0;
  std::size_t details = 0;
  bool has_key = false;  // "[12]" or "[Knu84]".
  bool has_address = false;

  explicit Signs(std::string_view text)
      : has_key(text.starts_with('[') && text.substr(0, 12).find(']') != npos),
        has_address(text.find("://") != npos) {
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = std::min(text.find_first_of(" \t\n.,;:()[]", begin), text.size());
      if (end > begin) add(text.substr(begin, end - begin), end < text.size() ? text[end] : '.');
    }
  }

  std::size_t entries() const {
    if (10 * lower_case > (has_key ? 7 : 6) * words) return 0;
    const bool is_dense = years > 0 && words <= 70 * years && 25 * details >= words;
    return is_dense ? std::min(years, 1 + words / 25) : has_key && words > 4 ? 1 : 0;
  }

  /// Enough among entries, though not by itself.
  bool could_be_entry() const {
    return (has_key || has_address || years > 0) && words < 120 && 4 * lower_case <= 3 * words;
  }

 private:
  void add(std::string_view word, char after) {
    ++words;
    years += is_year(word) ? 1 : 0;
    lower_case += starts_in_lower_case(word) ? 1 : 0;
    const bool is_initials =
        word.size() <= 2 && (after == '.' || after == ',') &&
        std::ranges::all_of(word, [](unsigned char byte) { return is_capital(byte); });
    const bool is_pages = is_digit(word.front()) && is_digit(word.back()) &&
                          (word.find("–") != npos || word.find('-') != npos);
    details += is_initials || is_pages || is_listed(word, named_list("citation_words")) ? 1 : 0;
  }
};

/// An entry may have no year, or be cut in two by the end of a column.
constexpr std::size_t longest_gap = 350;

/// The end of the run of entries that starts at `begin`, and how many it has.
std::pair<std::size_t, std::size_t> run_from(const std::vector<Paragraph>& paragraphs,
                                             std::size_t begin) {
  const float size = paragraphs[begin].size;
  std::size_t end = begin;
  std::size_t entries = 0;
  for (std::size_t index = begin, gap = 0; index < paragraphs.size() && gap <= longest_gap;
       ++index) {
    const Paragraph& paragraph = paragraphs[index];
    const Signs signs(paragraph.text);
    const bool is_text = paragraph.kind != BlockKind::table && paragraph.part != Part::caption;
    const std::size_t count = is_text || signs.has_key ? signs.entries() : 0;
    // Footnotes cite works too, and the body goes on after them.
    const bool is_larger = paragraph.size > 1.07F * size && paragraph.rows[0].is_wide;
    if (count == 0 && (entries == 0 || is_larger || is_usual_heading(paragraph.text))) break;
    entries += count;
    gap += paragraph.text.size();
    if (count > 0 || (is_text && signs.could_be_entry())) {
      end = index + 1;
      gap = 0;
    }
  }
  return {end, entries};
}

/// The first entries may be the least like one, so a run reaches back to a heading just above it.
std::size_t start_of_list(const std::vector<Paragraph>& paragraphs, std::size_t begin) {
  constexpr std::size_t reach = 8;
  for (std::size_t index = begin; index > 0 && begin - index < reach; --index) {
    std::string_view title = paragraphs[index - 1].text;
    title.remove_prefix(std::min(title.find_first_not_of("0123456789. \t"), title.size()));
    if (title.size() < 40 && is_one_of(title, named_list("reference_titles"))) return index;
    if (paragraphs[index - 1].text.size() > longest_gap) break;
  }
  return begin;
}

}  // namespace

void mark_bibliographies(std::vector<Paragraph>& paragraphs) {
  constexpr std::size_t fewest_entries = 3;
  for (std::size_t begin = 0; begin < paragraphs.size();) {
    const auto [end, entries] = run_from(paragraphs, begin);
    if (entries >= fewest_entries) {
      for (std::size_t index = start_of_list(paragraphs, begin); index < end; ++index) {
        paragraphs[index].part = Part::references;
        paragraphs[index].kind = BlockKind::prose;
      }
    }
    begin = std::max(end, begin + 1);
  }
}

}  // namespace pith::document::pdf

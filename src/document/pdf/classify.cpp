#include <cmath>
#include <functional>
#include <set>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/line_shape.h"
#include "document/pdf/bibliography.h"
#include "document/pdf/paragraphs.h"
#include "text/code_points.h"
#include "text/named_lists.h"

namespace pith::document::pdf {
namespace {

using Paragraphs = std::span<Paragraph>;

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t\n"));
  text = trim_start(text.substr(word.size()));
  return word;
}

/// The share of the characters that are in words of two letters or more, unlike a formula's.
float share_of_words(std::string_view text) {
  std::size_t in_words = 0;
  std::size_t all = 0;
  std::size_t run = 0;
  for (std::size_t position = 0; position < text.size();) {
    const char32_t character = text::next_code_point(text, position);
    run = is_alphabetic(character) ? run + 1 : 0;
    in_words += run == 2 ? 2 : run > 2 ? 1 : 0;
    all += is_blank(character) ? 0 : 1;
  }
  return static_cast<float>(in_words) / static_cast<float>(std::max<std::size_t>(all, 1));
}

/// "Figure 3:" or "Table II", but not "Figure 3 shows".
bool starts_caption(std::string_view text) {
  const std::string_view label = text.substr(0, skip_while(text, 0, is_alphabetic));
  if (starts_in_lower_case(label) || !is_listed(to_lower(label), named_list("caption_words"))) {
    return false;
  }
  text =
      trim_start(text.substr(label.size() + (text.substr(label.size()).starts_with('.') ? 1 : 0)));
  const std::string_view number = take_word(text);
  if (std::ranges::none_of(number.substr(0, 3), is_digit) &&
      (number.empty() || number.find_first_not_of("IVX.:") != npos)) {
    return false;
  }
  return number.ends_with(':') || number.ends_with('.') ||
         (!number.ends_with(',') && !starts_in_lower_case(text));
}

bool starts_keywords(std::string_view text) {
  const std::string start = to_lower(text.substr(0, 11));
  const std::size_t size = start == "index terms"           ? 11
                           : start.starts_with("key words") ? 9
                           : start.starts_with("keywords")  ? 8
                                                            : 0;
  return size > 0 && is_among(code_point_at(text, size).value, U":.—–");
}

/// The depth of the number that starts a heading: 2 for "3.1 Data". 0 if there is none.
int section_depth(std::string_view text) {
  std::string_view number = take_word(text);
  if (text.empty() || starts_in_lower_case(text) || !is_alphabetic(code_point_at(text, 0).value)) {
    return 0;
  }
  const bool has_stop = number.ends_with('.');
  number.remove_suffix(has_stop ? 1 : 0);
  if (number.empty()) return 0;
  if (has_stop && number.find_first_not_of("IVX") == npos) return 1;
  if (number.size() == 1 && !is_digit(number[0])) return has_stop && is_capital(number[0]) ? 2 : 0;
  int depth = 0;
  for (; !number.empty(); ++depth) {
    const std::string_view part = take_until(number, '.');
    const bool is_appendix = depth == 0 && part.size() == 1 && is_capital(part[0]);
    if (part.size() > 2 || (!is_appendix && !std::ranges::all_of(part, is_digit))) return 0;
  }
  return depth;
}

/// Has sentences, or a long piece of one.
bool is_prose(const Paragraph& paragraph) {
  return paragraph.is_running_text() &&
         (std::ranges::count_if(paragraph.rows, &Row::is_wide) > 1 ||
          (paragraph.rows[0].is_wide && is_finished(paragraph.text)));
}

BlockKind kind_of(const Paragraph& paragraph) {
  const auto most_rows = [&](const auto& test) {
    return 2 * static_cast<std::size_t>(std::ranges::count_if(paragraph.rows, test)) >
           paragraph.rows.size();
  };
  if (most_rows([](const Row& row) { return looks_like_code(row.text); })) return BlockKind::code;
  const bool has_cells = most_rows([](const Row& row) {
    // A gap may follow a bullet, a number or a heading that starts the row.
    const std::size_t gap = row.text.rfind('\t');
    const std::string_view before = std::string_view(row.text).substr(0, gap);
    return is_table_row(row.text) || (gap != npos && before.size() > 5 &&
                                      (!is_finished(before) || before.find('\t') != npos));
  });
  const bool is_sentence = paragraph.rows[0].is_wide && ends_sentence(paragraph.text);
  if (has_cells || share_of_words(paragraph.text) < (is_sentence ? 0.35F : 0.5F)) {
    return BlockKind::table;
  }
  return list_marker_size(paragraph.text) > 0 ? BlockKind::list_item : BlockKind::prose;
}

/// Small type under the last of a column's body.
void mark_footnotes(Paragraphs column, bool follows_body) {
  std::size_t first = column.size();
  for (std::size_t index = column.size(); index-- > 0;) {
    const Paragraph& paragraph = column[index];
    const bool is_small = paragraph.size < small_type;
    if (paragraph.rows[0].starts_with_mark || is_small) {
      first = index;
    } else if (paragraph.rows[0].is_wide &&
               (index + 1 < column.size() || paragraph.rows.size() > 1)) {
      break;
    } else if (first == index + 1 && paragraph.kind == BlockKind::heading) {
      return;
    }
  }
  if (first == column.size() || (first == 0 && !follows_body)) return;
  // A section in small type, such as an abstract, stands right under its heading.
  if (first > 0 && column[first - 1].kind == BlockKind::heading &&
      !column[first].rows[0].starts_with_mark)
    return;
  if (first > 0 && !follows_body && std::ranges::none_of(column.first(first), is_prose)) return;
  for (Paragraph& paragraph : column.subspan(first)) {
    if (paragraph.part == Part::body && paragraph.kind != BlockKind::table) {
      paragraph.part = Part::note;
      paragraph.kind = BlockKind::prose;
    }
  }
}

bool is_heading(const Paragraph& paragraph, const Paragraph* next) {
  const std::string& text = paragraph.text;
  if (paragraph.rows.size() > (paragraph.size > 1.4F ? 6U : 3U) || width_of(text) > 300 ||
      starts_in_lower_case(text) || paragraph.part != Part::body ||
      paragraph.kind == BlockKind::code) {
    return false;
  }
  const bool is_numbered = section_depth(text) > 0;
  std::string_view words = text;
  if (is_numbered) take_word(words);
  if (share_of_words(words) < 0.6F || words.find('\t') != npos) return false;
  if (is_usual_heading(text)) return true;
  if (ends_in_mid_phrase(words) || (ends_sentence(words) && !words.ends_with('?'))) return false;
  if (paragraph.size > large_type) return true;
  if (next == nullptr || paragraph.size < 0.75F) return false;
  const bool leads_text = is_prose(*next) && next->size < large_type * paragraph.size + 0.25F &&
                          !starts_in_lower_case(next->text);
  if (is_numbered && paragraph.kind == BlockKind::list_item && next->kind == paragraph.kind) {
    return section_depth(next->text) > section_depth(text);
  }
  if (is_numbered) return could_be_heading(words) && (leads_text || section_depth(next->text) > 0);
  return leads_text && paragraph.kind == BlockKind::prose && paragraph.rows.size() == 1 &&
         !paragraph.ends_full && could_be_heading(words);
}

/// Authors and addresses stand between a title and the first prose.
void mark_front_matter(Paragraphs paragraphs) {
  const auto starts_text = [](const Paragraph& paragraph) {
    const std::string start = to_lower(paragraph.text.substr(0, 8));
    if (start == "abstract" || paragraph.column->page > 0) return true;
    // Names and addresses are in capitals.
    std::size_t words = 0;
    std::size_t capitals = 0;
    for (std::string_view rest = paragraph.text; !rest.empty(); ++words) {
      const std::string_view word = take_word(rest);
      capitals += is_capital(code_point_at(word, 0).value) || share_of_words(word) < 0.5F ||
                          word.find('@') != npos
                      ? 1
                      : 0;
    }
    return paragraph.is_running_text() && 2 * capitals < words &&
           (is_finished(paragraph.text) || paragraph.rows.size() > 2 ||
            (paragraph.rows.size() > 1 && paragraph.ends_full));
  };
  const Paragraphs front(paragraphs.begin(), std::ranges::find_if(paragraphs, starts_text));
  if (front.empty() || front.size() == paragraphs.size()) return;
  const auto title = std::ranges::max_element(front, {}, [](const Paragraph& paragraph) {
    return paragraph.kind == BlockKind::heading ? paragraph.size : 0;
  });
  if (title->kind != BlockKind::heading || title->size < large_type) return;
  // Authors who stand side by side fall into different columns.
  const Paragraph& first_text = paragraphs[front.size()];
  const bool has_heading = front.back().kind == BlockKind::heading && &front.back() != &*title;
  const float text_top = (has_heading ? front.back() : first_text).rows[0].top;
  for (Paragraph& paragraph : paragraphs.subspan(front.size())) {
    if (paragraph.column->page > 0) break;
    if (paragraph.rows.back().bottom < text_top && !starts_text(paragraph)) {
      paragraph.part = Part::header;
      paragraph.kind = BlockKind::prose;
    }
  }
  for (Paragraph& paragraph : front) {
    const bool is_title =
        paragraph.kind == BlockKind::heading && paragraph.size > 0.98F * title->size;
    const bool heads_text = &paragraph == &front.back() && paragraph.kind == BlockKind::heading &&
                            paragraph.rows.size() == 1 &&
                            paragraph.text.find_first_of(",@") == npos;
    if (is_title || heads_text || paragraph.kind == BlockKind::list_item) continue;
    paragraph.part = Part::header;
    paragraph.kind = BlockKind::prose;
  }
}

/// A numbered heading is as deep as its number, under any that are larger. Others go by size.
void assign_levels(Paragraphs paragraphs) {
  const auto size_of = [](const Paragraph& paragraph) { return std::lround(12 * paragraph.size); };
  std::multiset<long> all_sizes;
  long numbered_size = 0;
  for (const Paragraph& paragraph : paragraphs) {
    if (paragraph.kind != BlockKind::heading) continue;
    all_sizes.insert(size_of(paragraph));
    if (numbered_size == 0 && section_depth(paragraph.text) == 1)
      numbered_size = size_of(paragraph);
  }
  const std::set<long, std::greater<>> sizes(all_sizes.begin(), all_sizes.end());
  const auto rank_of = [&](long size) {
    int rank = 1;
    for (auto larger = sizes.begin(); rank < 4 && larger != sizes.end() && *larger > size;
         ++larger) {
      // Large type that comes once is the title, or a figure's.
      rank += larger == sizes.begin() ||
                      all_sizes.find(*larger) != std::prev(all_sizes.upper_bound(*larger))
                  ? 1
                  : 0;
    }
    return rank;
  };
  for (Paragraph& paragraph : paragraphs) {
    if (paragraph.kind != BlockKind::heading) continue;
    const int depth = numbered_size > 0 ? section_depth(paragraph.text) : 0;
    const int level = depth > 0 ? rank_of(numbered_size) + depth - 1 : rank_of(size_of(paragraph));
    paragraph.level = static_cast<std::uint8_t>(std::min(level, 6));
  }
}

}  // namespace

bool is_usual_heading(std::string_view text) {
  if (section_depth(text) > 0) take_word(text);
  return text.size() < 20 && is_listed(to_lower(text.substr(0, text.find_last_not_of(".:") + 1)),
                                       named_list("paper_headings"));
}

void classify(std::vector<Paragraph>& paragraphs) {
  for (Paragraph& paragraph : paragraphs) {
    if (starts_caption(paragraph.text)) {
      paragraph.part = Part::caption;
    } else if (starts_keywords(paragraph.text)) {
      paragraph.part = Part::header;
    } else {
      paragraph.kind = kind_of(paragraph);
    }
  }
  mark_bibliographies(paragraphs);
  for (std::size_t index = 0; index < paragraphs.size(); ++index) {
    const Paragraph* next = index + 1 < paragraphs.size() ? &paragraphs[index + 1] : nullptr;
    if (is_heading(paragraphs[index], next)) paragraphs[index].kind = BlockKind::heading;
  }
  mark_front_matter(paragraphs);
  const Paragraph* last_prose = nullptr;
  for (auto begin = paragraphs.begin(), end = begin; begin != paragraphs.end(); begin = end) {
    while (end != paragraphs.end() && end->column == begin->column) ++end;
    // Notes that span the page stand under the columns of its body.
    mark_footnotes({begin, end}, last_prose != nullptr && last_prose->size >= small_type &&
                                     last_prose->column->page == begin->column->page &&
                                     last_prose->rows.back().bottom < begin->rows[0].bottom);
    for (const Paragraph& paragraph : Paragraphs(begin, end)) {
      if (is_prose(paragraph)) last_prose = &paragraph;
    }
  }
  for (Paragraph& paragraph : paragraphs) {
    // A figure's labels are short and small.
    if (paragraph.kind == BlockKind::prose && paragraph.part == Part::body &&
        paragraph.size < 0.85F && std::ranges::none_of(paragraph.rows, &Row::is_wide)) {
      paragraph.part = Part::caption;
    }
  }
  assign_levels(paragraphs);
}

}  // namespace pith::document::pdf

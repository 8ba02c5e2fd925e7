#include <cmath>
#include <utility>

#include "base/ascii.h"
#include "document/line_shape.h"
#include "document/pdf/paragraphs.h"
#include "text/code_points.h"

namespace pith::document::pdf {
namespace {

/// Figures and tables can fill whole pages, with a paragraph for each label.
constexpr std::size_t most_skipped = 400;

bool is_cut(const Paragraph& paragraph) {
  return paragraph.is_running_text() && !is_finished(paragraph.text) &&
         (paragraph.ends_full || ends_in_mid_phrase(paragraph.text) ||
          (paragraph.rows.size() > 1 && paragraph.rows[0].is_wide));
}

bool is_like(const Paragraph& one, const Paragraph& other) {
  return std::abs(one.size - other.size) < 0.07F * one.size;
}

/// Whether the paragraph could be the text that goes on from `cut`, and is no label or stray
/// header.
bool could_follow(const Paragraph& cut, const Paragraph& paragraph) {
  if (paragraph.part != Part::body || paragraph.kind > BlockKind::list_item) return false;
  const Row& first = paragraph.rows[0];
  if (paragraph.rows.size() == 1 && is_finished(paragraph.text)) return is_like(cut, paragraph);
  const bool is_as_wide =
      first.width() > 0.6F * cut.rows[0].width() || (first.is_wide && paragraph.rows.size() > 2);
  return is_as_wide && (is_like(cut, paragraph) || (starts_in_lower_case(paragraph.text) &&
                                                    std::abs(cut.size - paragraph.size) < 0.15F));
}

bool is_whole_body_text(const Paragraph& paragraph) {
  return paragraph.is_running_text() && paragraph.rows.size() > 2 && paragraph.rows[1].is_wide &&
         std::abs(paragraph.size - 1) < 0.04F && ends_sentence(paragraph.text);
}

/// Whether the rest of `cut` could be a paragraph that does not start in lower case.
bool goes_on_with(const Paragraph& cut, const Paragraph& paragraph, bool is_next) {
  if (paragraph.kind != BlockKind::prose || paragraph.is_indented) return false;
  const bool is_interrupted = paragraph.column != cut.column || !is_next;
  const bool is_greeting = cut.text.ends_with(',') && cut.rows.size() == 1 && !cut.ends_full;
  return (ends_in_mid_phrase(cut.text) && !is_greeting) ||
         (is_interrupted && cut.ends_full && !starts_sentence(paragraph.text));
}

/// The index of the paragraph that goes on from `cut`, which ends at `index`, or 0. One that starts
/// in lower case is best, even after a few whole paragraphs: those are a note or a caption.
std::size_t find_rest(const std::vector<Paragraph>& paragraphs, const Paragraph& cut,
                      std::size_t index) {
  constexpr int most_passed = 2;
  std::size_t second_best = 0;
  int passed = 0;
  bool passed_heading = false;
  const std::size_t last = std::min(paragraphs.size(), index + most_skipped);
  for (std::size_t next = index + 1; next < last; ++next) {
    const Paragraph& paragraph = paragraphs[next];
    passed_heading = passed_heading || paragraph.kind == BlockKind::heading;
    if (paragraph.column->page > cut.column->page + 3) break;
    if (paragraph.text.empty()) continue;
    if (!could_follow(cut, paragraph)) {
      if (is_whole_body_text(paragraph)) break;
      continue;
    }
    if (paragraph.kind == BlockKind::prose && starts_in_lower_case(paragraph.text)) {
      return passed == 0 || (paragraph.column != cut.column && !passed_heading) ? next
                                                                                : second_best;
    }
    // A row alone may be a running header or a line of a figure.
    if (paragraph.rows.size() == 1 && !is_finished(paragraph.text) && !paragraph.ends_full)
      continue;
    if (passed == 0 && !passed_heading && goes_on_with(cut, paragraph, next == index + 1)) {
      second_best = next;
    }
    if (++passed > most_passed || !ends_sentence(paragraph.text) || paragraph.rows.size() > 4)
      break;
  }
  return second_best;
}

/// The end of the list whose items, in lower case, finish the sentence of the paragraph at `index`.
std::size_t end_of_list(const std::vector<Paragraph>& paragraphs, std::size_t index) {
  constexpr std::size_t most_items = 8;
  std::size_t end = index + 1;
  while (end < paragraphs.size() && paragraphs[end].kind == BlockKind::list_item &&
         paragraphs[end].part == Part::body) {
    const std::string_view text = paragraphs[end].text;
    if (!starts_in_lower_case(text.substr(list_marker_size(text)))) break;
    if (++end > index + 1 + most_items) return index + 1;
    if (ends_sentence(text)) return end;
  }
  return index + 1;
}

/// The end of a formula that is set on rows of its own after the paragraph at `index`.
std::size_t end_of_formula(const std::vector<Paragraph>& paragraphs, std::size_t index) {
  constexpr std::size_t longest_formula = 160;
  std::size_t bytes = 0;
  bool has_relation = false;
  std::size_t end = index + 1;
  for (; end < paragraphs.size(); ++end) {
    const Paragraph& paragraph = paragraphs[end];
    const bool is_words = paragraph.kind != BlockKind::table && paragraph.rows[0].is_wide &&
                          (paragraph.rows.size() > 1 || paragraph.text.find('=') == npos);
    if (paragraph.column != paragraphs[index].column || paragraph.part != Part::body || is_words ||
        paragraph.kind == BlockKind::heading) {
      break;
    }
    if ((bytes += paragraph.text.size() + 1) > longest_formula) return index + 1;
    has_relation = has_relation || skip_while(paragraph.text, 0, [](char32_t character) {
                                     return !is_among(character, U"=<>≤≥≈∝≡∼→←∈");
                                   }) < paragraph.text.size();
  }
  return has_relation ? end : index + 1;
}

void append(Paragraph& paragraph, Paragraph& rest) {
  if (!rest.text.empty()) paragraph.text += '\n' + std::exchange(rest.text, {});
  paragraph.column = rest.column;
  paragraph.ends_full = rest.ends_full;
}

}  // namespace

std::vector<Paragraph> join_cut_paragraphs(std::vector<Paragraph> paragraphs) {
  std::vector<Paragraph> joined;
  for (std::size_t index = 0; index < paragraphs.size(); ++index) {
    if (paragraphs[index].text.empty()) continue;
    Paragraph whole = paragraphs[index];
    for (std::size_t last = index; whole.is_running_text();) {
      // A formula or a list can be a part of the sentence that leads into it.
      const bool leads_in = whole.rows[0].is_wide && !ends_sentence(whole.text);
      const std::size_t end =
          leads_in ? std::max(end_of_formula(paragraphs, last), end_of_list(paragraphs, last)) : 0;
      const bool has_display = end > last + 1;
      while (last + 1 < end) append(whole, paragraphs[++last]);
      if (has_display) whole.ends_full = false;
      if (has_display ? ends_sentence(whole.text) : !is_cut(whole)) break;
      const std::size_t rest = find_rest(paragraphs, whole, last);
      if (rest == 0) break;
      // Smaller type inside a sentence is a note or a caption, even with no mark or label.
      while (++last < rest) {
        Paragraph& between = paragraphs[last];
        if (between.is_running_text() && between.size < small_type * whole.size)
          between.part = Part::note;
      }
      append(whole, paragraphs[last]);
    }
    joined.push_back(std::move(whole));
  }
  return joined;
}

}  // namespace pith::document::pdf

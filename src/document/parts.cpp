#include "document/parts.h"

#include <algorithm>
#include <span>

#include "base/ascii.h"
#include "document/conversation/conversation.h"
#include "document/document.h"
#include "document/line_shape.h"
#include "document/line_words.h"
#include "text/code_points.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

/// A heading with no mark of its depth is one level under the last that had one, and deeper for
/// each part of a number such as "2.1".
void give_levels(Document& document) {
  std::size_t marked = 0;
  for (Block& block : document.blocks) {
    if (block.kind != BlockKind::heading) continue;
    const std::string_view text = text_of(document, block);
    std::size_t level = block.level;
    if (level == 0 && is_marked_heading(text)) level = text.find(' ');
    if (level > 0) {
      marked = level;
    } else {
      const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
      level = marked + 1 + std::ranges::count(number.substr(0, number.size() - 1), '.');
    }
    block.level = static_cast<std::uint8_t>(std::min<std::size_t>(level, 9));
  }
}

/// Whether a block is a title from `list`, such as "7. References".
bool is_title(std::string_view text, std::string_view list) {
  if (text.size() > 48) return false;
  text.remove_prefix(std::min(text.find_first_not_of("#= 0123456789."), text.size()));
  return is_one_of(text, list);
}

/// Years and addresses, by which a citation is known.
int count_sources(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(words_of(text), [](std::string_view word) {
    const std::string_view year = bare(word).substr(0, 5);
    return word.find("://") != npos || ((year.starts_with("19") || year.starts_with("20")) &&
                                        std::ranges::count_if(year, is_digit) == 4);
  }));
}

/// Names, numbers and capitals are a good part of a citation.
bool could_cite(std::string_view text) {
  return count_sources(text) > 0 &&
         4 * std::ptrdiff_t{count_common_words(text)} <= 3 * std::ssize(words_of(text));
}

/// "[12] A. Ruiz, ...", which needs no title above it.
bool is_numbered_citation(std::string_view text) {
  if (!text.starts_with('[')) return false;
  const std::size_t end = text.find_first_not_of("0123456789", 1);
  return end > 1 && end < 5 && text.substr(end).starts_with("] ") &&
         2 * std::ptrdiff_t{count_common_words(text)} <= std::ssize(words_of(text)) &&
         could_cite(text);
}

/// How many of the blocks under a title are a bibliography. "References" in a programming manual
/// is followed by prose.
std::size_t bibliography_size(const Document& document, const Block& title,
                              std::span<const Block> blocks) {
  constexpr std::size_t longest_gap = 400;  // Bytes between two citations.
  constexpr std::size_t longest_tail = 120;
  std::size_t size = 0;
  std::size_t gap = 0;
  int sources = 0;
  for (std::size_t index = 0; index < blocks.size() && gap <= longest_gap; ++index) {
    const Block& block = blocks[index];
    const std::string_view text = text_of(document, block);
    const bool is_heading = block.kind == BlockKind::heading;
    if (is_title(text, named_list("reference_titles")) ||
        (is_heading && is_marked_heading(text) && block.level <= title.level)) {
      break;
    }
    const bool cites = could_cite(text);
    sources += cites ? count_sources(text) : 0;
    gap = cites ? 0 : gap + text.size();
    if (cites || (size == index && size > 0 && !is_heading && text.size() <= longest_tail)) {
      size = index + 1;
    }
  }
  return sources >= 2 ? size : 0;
}

/// Names, with their handles and with their roles in brackets.
bool lists_names(std::string_view text) {
  int depth = 0;
  int names = 0;
  int others = 0;
  for (const std::string_view word : words_of(text)) {
    depth += static_cast<int>(std::ranges::count(word, '('));
    if (depth <= 0) ++(count_common_words(word) > 0 ? others : names);
    depth -= static_cast<int>(std::ranges::count(word, ')'));
  }
  return 4 * others <= names || names + others == 1;
}

/// How many of the blocks under a title such as "Present" are names.
std::size_t attendance_size(const Document& document, std::span<const Block> blocks) {
  const auto end = std::ranges::find_if(blocks, [&](const Block& block) {
    const std::string_view text = text_of(document, block);
    // A name on a line of its own passes for a heading.
    const bool leaves_list =
        blocks.front().kind == BlockKind::list_item && block.kind != BlockKind::list_item;
    return leaves_list || is_marked_heading(text) ||
           is_title(text, named_list("attendance_labels")) || !lists_names(text);
  });
  return end - blocks.begin();
}

/// "Present: Ana Ruiz, Ben Oduya" or "Photo: Ines Varga".
bool is_labelled_names(std::string_view text, std::string_view labels) {
  const std::size_t colon = text.substr(0, 32).find(':');
  return colon != npos && is_one_of(text.substr(0, colon), labels) &&
         lists_names(text.substr(colon + 1));
}

/// "By Ines Varga, 3 May" or "Updated 3 May 2024".
bool is_byline(std::string_view text) {
  if (text.size() > 120) return false;
  const std::vector<std::string_view> words = words_of(text);
  if (words.size() < 2 || !is_one_of(words.front(), named_list("byline_words"))) return false;
  const auto is_credit = [](std::string_view word) {
    return count_common_words(word) == 0 || is_date_word(word) ||
           is_one_of(word, named_list("credit_words")) ||
           is_one_of(word, named_list("byline_words"));
  };
  return std::ranges::all_of(words, is_credit);
}

/// "Figure 3: The wall" but not "Figure 3 shows the wall".
bool is_caption(std::string_view text) {
  const std::size_t space = text.substr(0, 12).find(' ');
  if (space == npos || text.size() > 600 || space + 1 == text.size() ||
      !is_digit(text[space + 1]) ||
      !is_one_of(text.substr(0, space), named_list("caption_words"))) {
    return false;
  }
  const std::string_view rest = text.substr(space + 1);
  const std::size_t end = std::min(rest.find_first_not_of("0123456789.-"), rest.size());
  const std::string_view after = trim_start(rest.substr(end));
  return !after.empty() && (is_among(code_point_at(after, 0).value, U":|–—") ||
                            (rest[end - 1] == '.' && !starts_in_lower_case(after)));
}

bool is_copyright(std::string_view text) {
  if (text.size() > 200 || (!text.starts_with("©") && !text.starts_with("Copyright ")))
    return false;
  return count_sources(text.substr(0, 32)) > 0 && count_common_words(text) <= 6;
}

/// The part that a block shows itself to be.
Part own_part(const Document& document, std::size_t index) {
  constexpr std::size_t byline_reach = 6;  // In blocks from the top.
  const std::string_view text = text_of(document, document.blocks[index]);
  if (is_labelled_names(text, named_list("attendance_labels")) ||
      (index < byline_reach && is_byline(text))) {
    return Part::header;
  }
  if (is_numbered_citation(text)) return Part::references;
  if (is_copyright(text)) return Part::notice;
  if (is_labelled_names(text, named_list("picture_credit_labels"))) return Part::caption;
  // A wrap may bring the "Figure 3." that ends a sentence to the top of a page.
  return is_caption(text) &&
                 (index == 0 || !ends_in_mid_phrase(text_of(document, document.blocks[index - 1])))
             ? Part::caption
             : Part::body;
}

}  // namespace

void mark_parts(Document& document) {
  give_levels(document);
  keep_sole_quotations(document);
  const std::span<Block> blocks = document.blocks;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    Block& block = blocks[index];
    if (block.part != Part::body || block.kind == BlockKind::cue || block.kind >= BlockKind::code) {
      continue;
    }
    const std::string_view text = text_of(document, block);
    const std::span<Block> below = blocks.subspan(index + 1);
    const bool cites = is_title(text, named_list("reference_titles"));
    const std::size_t size = cites ? bibliography_size(document, block, below)
                             : is_title(text, named_list("attendance_labels"))
                                 ? attendance_size(document, below)
                                 : 0;
    if (size == 0) {
      block.part = own_part(document, index);
      continue;
    }
    for (Block& member : blocks.subspan(index, size + 1)) {
      if (member.part == Part::body) member.part = cites ? Part::references : Part::header;
    }
  }
}

}  // namespace pith::document

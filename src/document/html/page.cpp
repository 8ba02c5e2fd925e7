#include "document/html/page.h"

#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "base/limits.h"
#include "document/document.h"
#include "document/html/formula.h"
#include "document/html/hints.h"
#include "document/html/tags.h"
#include "document/html/tree.h"
#include "document/line_shape.h"

namespace pith::document {
namespace {

using Hint = HtmlPage::Hint;
using Paragraph = HtmlPage::Paragraph;
using Region = HtmlPage::Region;

/// Whether words follow the element directly, or after a few inline neighbours.
bool is_followed_by_text(const GumboNode& node) {
  const auto siblings = children_of(node.parent->v.element).subspan(node.index_within_parent + 1);
  for (const GumboNode* sibling : siblings.first(std::min<std::size_t>(siblings.size(), 4))) {
    if (sibling->type == GUMBO_NODE_TEXT) return true;
    if (sibling->type != GUMBO_NODE_ELEMENT) continue;
    const std::string_view tag = name_of(sibling->v.element);
    if (tag == "br" || is_listed(tag, block_tags)) break;
  }
  return false;
}

class PageReader {
 public:
  HtmlPage read(const GumboNode& root) {
    visit(root, {});
    end_paragraph({});
    return std::move(page_);
  }

 private:
  /// What a node takes from the elements around it.
  struct Inherited {
    int depth = 0;
    BlockKind kind = BlockKind::prose;
    std::uint8_t level = 0;
    Part part = Part::body;
    std::uint16_t quote_depth = 0;
    bool in_link = false;
    bool in_article = false;
    bool in_script = false;  // A superscript or a subscript.
    bool is_hidden = false;
  };

  void end_paragraph(const Inherited& context) {
    Paragraph paragraph = std::exchange(paragraph_, {});
    line_breaks_ = 0;
    ++paragraphs_ended_;
    if (std::exchange(has_words_, false)) {
      if (context.kind != BlockKind::code) paragraph.text = unwrap(paragraph.text);
      paragraph.kind = context.kind;
      paragraph.level = context.level;
      // A standfirst is often set as a heading.
      if (context.level > 1 && paragraph.text.size() > 100 && ends_sentence(paragraph.text) &&
          !paragraph.text.ends_with('?')) {
        paragraph.kind = BlockKind::prose;
        paragraph.level = 0;
      }
      paragraph.part = context.part;
      paragraph.quote_depth = context.quote_depth;
      paragraph.is_hidden = context.is_hidden;
      page_.paragraphs.push_back(std::move(paragraph));
    }
    for (const auto& [element, inner] : std::exchange(set_aside_, {})) {
      visit_block(*element, name_of(*element), inner, {});
    }
  }

  void add_text(std::string_view text, const Inherited& context) {
    const std::string_view words = trim(text);
    if (line_breaks_ > 0 && !words.empty()) {
      // Leading blanks go now, or each later <br> would pass over them again.
      paragraph_.text.erase(0, paragraph_.text.size() - trim_start(paragraph_.text).size());
      // A single <br> may only wrap a line, and then the paragraph goes on.
      const std::string_view before = trim(paragraph_.text);
      const bool goes_on = context.kind == BlockKind::heading ||
                           ends_in_mid_phrase(before.substr(
                               before.size() - std::min<std::size_t>(before.size(), 20))) ||
                           (starts_in_lower_case(words) && !ends_sentence(before));
      if (line_breaks_ > 1 || !goes_on) end_paragraph(context);
      line_breaks_ = 0;
    }
    // What stood between two numbers, such as a picture or struck-out text, kept them apart.
    if (!text.empty() && std::exchange(after_gap_, false) && is_digit(text.front()) && has_words_ &&
        is_digit(paragraph_.text.back())) {
      paragraph_.text += ' ';
    }
    paragraph_.text += text;
    has_words_ = has_words_ || !words.empty();
    if (context.in_link) paragraph_.linked_bytes += words.size();
  }

  void visit_children(const GumboElement& element, const Inherited& context) {
    for (const GumboNode* child : children_of(element)) visit(*child, context);
  }

  void visit(const GumboNode& node, const Inherited& outer) {
    if (is_text(node)) return add_text(node.v.text.text, outer);
    if (node.type != GUMBO_NODE_ELEMENT && node.type != GUMBO_NODE_TEMPLATE) return;
    const GumboElement& element = node.v.element;
    const std::string_view tag = name_of(element);
    const bool is_control = tag == "button" || tag == "label";
    const bool is_block =
        !is_control && is_listed(tag, block_tags) && outer.kind != BlockKind::code;
    if (is_unread(element, tag) || (is_control && !is_in_sentence(node, outer))) {
      after_gap_ = true;
      if (is_block) end_paragraph(outer);
      return;
    }
    if (tag == "br") {
      paragraph_.text += '\n';
      if (outer.kind != BlockKind::code) ++line_breaks_;
      return;
    }
    Inherited inner = outer;
    if (++inner.depth > max_nesting + 8) refuse_html_nesting();
    // A manual's headings often link to themselves.
    const std::string_view target = tag == "a" ? attribute_of(element, "href") : "";
    inner.in_link =
        outer.in_link ||
        (!target.empty() && (outer.kind != BlockKind::heading || target.find('#') == npos));
    const bool is_note = !is_block && outer.part != Part::note && is_inline_note(element, tag);
    if (is_note || is_hidden(element, tag)) {
      inner.part = is_note ? Part::note : inner.part;
      inner.is_hidden = inner.is_hidden || !is_note;
      inner.kind = BlockKind::prose;
      inner.level = 0;
      set_aside_.emplace_back(&element, inner);
      after_gap_ = true;
      if (!has_words_) end_paragraph(outer);
    } else if (is_block) {
      end_paragraph(outer);
      visit_block(element, tag, inner, region_of(element, tag, inner));
    } else {
      visit_inline(node, tag, inner);
    }
  }

  /// A button or a label can be words of a sentence, which open a definition when they are pressed.
  bool is_in_sentence(const GumboNode& node, const Inherited& context) const {
    const std::string_view tail =
        std::string_view(paragraph_.text)
            .substr(std::max<std::size_t>(paragraph_.text.size(), 20) - 20);
    if (!has_words_ || line_breaks_ > 0 || ends_sentence(trim(tail))) {
      return is_followed_by_text(node) || (context.kind == BlockKind::heading && !has_words_);
    }
    return is_followed_by_text(node) || ends_in_mid_phrase(trim(tail));
  }

  void visit_inline(const GumboNode& node, std::string_view tag, Inherited context) {
    const GumboElement& element = node.v.element;
    if (const GumboNode* math = formula_of(node)) {
      after_gap_ = true;
      add_text(text_of_formula(*math), context);
      after_gap_ = true;
      return;
    }
    // A <span> that stands by itself, such as a caption, is a block in all but its tag.
    if (!has_words_ && context.kind == BlockKind::prose && element.attributes.length > 0 &&
        tag != "html" && !is_followed_by_text(node)) {
      const Region region = region_of(element, tag, context);
      if (region.hint != Hint::none || region.part != Part::body) {
        end_paragraph(context);
        return visit_block(element, tag, context, region);
      }
    }
    const Shift shift = context.in_script ? Shift::none : shift_of(element, tag);
    after_gap_ = shift == Shift::none && (after_gap_ || tag == "button");
    context.in_script = context.in_script || shift != Shift::none;
    const std::size_t begin = paragraph_.text.size();
    const std::size_t paragraphs = paragraphs_ended_;
    const bool breaks = line_breaks_ > 0;
    visit_children(element, context);
    after_gap_ = after_gap_ || tag == "button";
    if (shift == Shift::none || breaks || paragraphs != paragraphs_ended_) return;
    const std::string_view text = paragraph_.text;
    paragraph_.text.replace(begin, npos,
                            off_baseline(text.substr(0, begin), text.substr(begin), shift));
    after_gap_ = true;
  }

  static Region region_of(const GumboElement& element, std::string_view tag,
                          const Inherited& context) {
    Region region;
    read_hints(element, tag, context.in_article, region);
    return region;
  }

  void visit_block(const GumboElement& element, std::string_view tag, Inherited context,
                   Region region) {
    if (context.is_hidden) region = region_of(element, tag, context);
    if (is_listed(tag, heading_tags) || is_listed(tag, "dt summary")) {
      context.kind = BlockKind::heading;
      context.level = is_digit(tag[1]) ? tag[1] - '0' : 6;
    } else if (tag == "li" || tag == "pre") {
      context.kind = tag == "li" ? BlockKind::list_item : BlockKind::code;
      context.level = 0;
    }
    if (tag == "blockquote") ++context.quote_depth;
    context.in_article = context.in_article || region.hint == Hint::article;
    const Counts before = counts_;
    counts_.landmarks += tag == "h1" || is_article_body(element, tag) ? 1 : 0;
    counts_.header_cells += tag == "th" ? 1 : 0;

    const std::size_t index = page_.regions.size();
    region.begin = page_.paragraphs.size();
    page_.regions.push_back(region);
    if (tag == "tr") row_starts_.push_back(region.begin);
    visit_children(element, context);
    end_paragraph(context);
    if (tag == "table" && counts_.tables++ == before.tables &&
        counts_.landmarks == before.landmarks &&
        holds_data(region.begin, counts_.header_cells > before.header_cells)) {
      merge_into_table(region.begin, context.is_hidden);
      page_.regions.resize(index + 1);
    }
    if (tag == "table") row_starts_.clear();
    page_.regions[index].end = page_.paragraphs.size();
    page_.regions[index].holds_landmark = counts_.landmarks > before.landmarks;
    if (region.begin == page_.paragraphs.size()) page_.regions.resize(index);
  }

  /// Old pages use tables for layout; those have long cells and no header cells.
  bool holds_data(std::size_t begin, bool has_header) const {
    const std::size_t cells = page_.paragraphs.size() - begin;
    const bool short_cells = std::all_of(
        page_.paragraphs.begin() + begin, page_.paragraphs.end(), [](const Paragraph& cell) {
          return cell.text.size() < (ends_sentence(cell.text) ? 40 : 120);
        });
    return cells >= 2 && (has_header || short_cells);
  }

  /// Gives a row a line, with tabs between its cells.
  void merge_into_table(std::size_t begin, bool hidden) {
    Paragraph table{BlockKind::table, "", 0, 0, hidden};
    auto row = row_starts_.begin();
    for (std::size_t index = begin; index < page_.paragraphs.size(); ++index) {
      const Paragraph& cell = page_.paragraphs[index];
      if (cell.is_hidden != hidden) continue;
      const auto previous_row = row;
      while (row != row_starts_.end() && *row <= index) ++row;
      if (!table.text.empty()) table.text += row == previous_row ? '\t' : '\n';
      table.text += cell.text;
      table.quote_depth = cell.quote_depth;
      table.linked_bytes += cell.linked_bytes;
    }
    page_.paragraphs.resize(begin);
    if (!table.text.empty()) page_.paragraphs.push_back(std::move(table));
  }

  struct Counts {
    std::size_t landmarks = 0;
    std::size_t tables = 0;
    std::size_t header_cells = 0;
  };

  HtmlPage page_;
  Paragraph paragraph_;
  bool has_words_ = false;
  bool after_gap_ = false;
  int line_breaks_ = 0;  // <br> elements since the last text.
  std::size_t paragraphs_ended_ = 0;
  // Notes and hidden elements inside the paragraph, which are read after it.
  std::vector<std::pair<const GumboElement*, Inherited>> set_aside_;
  std::vector<std::size_t> row_starts_;
  Counts counts_;
};

/// A name such as "author" or "caption" is also given to wrappers, so it is believed only of a
/// region that has little of the page's text.
void assign_parts(HtmlPage& page) {
  std::vector<std::size_t> sums(1, 0);
  for (const Paragraph& paragraph : page.paragraphs) {
    sums.push_back(sums.back() + (paragraph.is_mostly_links() ? 0 : paragraph.text.size()));
  }
  std::size_t assigned_until = 0;
  for (const Region& region : page.regions) {
    if (region.part == Part::body || region.end <= assigned_until) continue;
    const std::size_t bytes = sums[region.end] - sums[region.begin];
    const bool may_be_long = region.part == Part::note || region.part == Part::references;
    if (region.holds_landmark || bytes == sums.back() ||
        (!may_be_long && (bytes > 1000 || (bytes > 200 && 2 * bytes > sums.back())))) {
      continue;
    }
    for (std::size_t index = region.begin; index < region.end; ++index) {
      page.paragraphs[index].part = region.part;
    }
    assigned_until = region.end;
  }
}

}  // namespace

std::size_t Paragraph::prose_bytes() const {
  if (part != Part::body || is_mostly_links()) return 0;
  if (kind == BlockKind::table)
    return text.find(". ") == npos && !ends_sentence(text) ? 0 : text.size() / 2;
  return kind <= BlockKind::list_item && (text.size() >= 80 || ends_sentence(text)) ? text.size()
                                                                                    : 0;
}

bool Paragraph::is_mostly_links() const {
  if (linked_bytes == 0 || is_title() || kind == BlockKind::code) return false;
  const std::size_t percent = ends_sentence(text) ? 85 : 50;
  return 100 * linked_bytes > percent * text.size();
}

HtmlPage read_html_page(std::string_view html) {
  HtmlPage page = PageReader().read(HtmlTree(html).root());
  assign_parts(page);
  return page;
}

}  // namespace pith::document

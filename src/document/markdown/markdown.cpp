#include <string>
#include <utility>

#include "base/ascii.h"
#include "document/conversation/label.h"
#include "document/document.h"
#include "document/line_shape.h"
#include "document/markdown/budget.h"
#include "document/markdown/events.h"
#include "document/markdown/extensions.h"
#include "document/markdown/front_matter.h"
#include "document/markdown/inline_text.h"
#include "document/markup.h"

namespace pith::document {
namespace {

/// md4c before 0.5 takes a table for a paragraph if its rule is as short as "|:-:|-|".
bool is_missed_table(std::string_view paragraph) {
  take_line(paragraph);
  return is_table_rule(take_line(paragraph));
}

/// Without a heading's "{#anchor}", or the "[!NOTE]" that opens one of GitHub's alerts.
std::string_view without_attributes(std::string_view text, BlockKind kind) {
  if (kind == BlockKind::heading && text.ends_with('}')) {
    return text.substr(0, std::min(text.rfind(" {#"), text.rfind(" {:")));
  }
  const std::size_t end = text.starts_with("[!") ? text.substr(0, 16).find(']') : npos;
  return kind == BlockKind::prose ? text.substr(end + 1) : text;
}

bool has_label(std::string_view line) {
  return starts_with_speaker(line) || !read_label(line).time.empty();
}

class MarkdownReader {
 public:
  explicit MarkdownReader(std::string_view markdown)
      : markdown_(prepare_extensions(markdown)), budget_(markdown_.text) {}

  Document read() {
    MarkdownEvents<MarkdownReader>::send(markdown_.text, MD_FLAG_TABLES | MD_FLAG_TASKLISTS, *this);
    return std::move(document_);
  }

 private:
  friend class MarkdownEvents<MarkdownReader>;

  static bool is_inside_table(MD_BLOCKTYPE type) { return type > MD_BLOCK_TABLE; }

  void end_block(BlockKind kind) {
    const std::string written = std::exchange(cells_, {}) + text_.take();
    std::string_view text = without_attributes(trim(written), kind);
    Part part = quote_depth_ > 0 ? Part::quotation : Part::body;
    if (kind == BlockKind::prose && is_missed_table(text)) kind = BlockKind::table;
    if (kind == BlockKind::prose && is_admonition_line(text) && text.find('\n') == npos) {
      text = admonition_title(text);
      part = Part::caption;
    } else if (is_footnote_) {
      part = Part::note;
    }
    if (kind == BlockKind::prose && item_starts_) kind = BlockKind::list_item;
    // A row of badges, or a table of contents, is all links.
    if (kind <= BlockKind::list_item && !has_unlinked_words_ && has_link_ && !ends_sentence(text)) {
      kind = BlockKind::table;
    }
    if (!text.empty()) item_starts_ = false;
    if (kind == BlockKind::prose) text = append_turns(text, part);
    append_block(document_, kind, text, part);
    has_unlinked_words_ = has_link_ = is_footnote_ = false;
  }

  /// Minutes and chats give each turn a line, which Markdown would run together. Appends all the
  /// turns of a paragraph but the last, and returns that one.
  std::string_view append_turns(std::string_view text, Part part) {
    std::string_view rest = text;
    const std::string_view first = take_line(rest);
    if (rest.empty() || !has_label(first)) return text;
    for (bool ends_turn = read_label(first).words.empty(); !rest.empty();) {
      const std::string_view from_line = rest;
      const std::string_view line = trim(take_line(rest));
      const bool is_labelled = has_label(line);
      if (ends_turn || is_labelled) {
        append_block(document_, BlockKind::prose, text.substr(0, text.size() - from_line.size()),
                     part);
        text = from_line;
      }
      ends_turn = is_labelled && read_label(line).words.empty();
    }
    return text;
  }

  void enter_block(MD_BLOCKTYPE type, void* detail) {
    if (type == MD_BLOCK_TD) budget_.spend_on_cell();
    if (is_inside_table(type)) return;
    end_block(BlockKind::prose);  // The text of a tight list item is in no paragraph.
    if (type == MD_BLOCK_LI) item_starts_ = true;
    if (type == MD_BLOCK_QUOTE) ++quote_depth_;
    if (type == MD_BLOCK_H) {
      text_.add_verbatim(std::string(static_cast<MD_BLOCK_H_DETAIL*>(detail)->level, '#') + ' ');
    }
    in_html_block_ = type == MD_BLOCK_HTML;
  }

  void leave_block(MD_BLOCKTYPE type, void* /*detail*/) {
    if (is_inside_table(type)) {
      if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) cells_ += unwrap(text_.take()) + '\t';
      if (type == MD_BLOCK_TR && cells_.ends_with('\t')) cells_.back() = '\n';
    } else if (type == MD_BLOCK_HTML) {
      const Document inner = parse_whole_html(text_.take());
      for (const Block& block : inner.blocks) {
        append_block(document_, block.kind, text_of(inner, block), block.part, block.level);
      }
      in_html_block_ = false;
    } else {
      end_block(type == MD_BLOCK_H       ? BlockKind::heading
                : type == MD_BLOCK_CODE  ? BlockKind::code
                : type == MD_BLOCK_TABLE ? BlockKind::table
                                         : BlockKind::prose);
      if (type == MD_BLOCK_LI) item_starts_ = false;
      if (type == MD_BLOCK_QUOTE) --quote_depth_;
    }
  }

  void enter_span(MD_SPANTYPE type, void* detail) {
    if (type == MD_SPAN_A) {
      const auto& link = *static_cast<MD_SPAN_A_DETAIL*>(detail);
      budget_.spend_on_link(link.href.size + link.title.size);
    } else if (type == MD_SPAN_IMG) {
      const auto& picture = *static_cast<MD_SPAN_IMG_DETAIL*>(detail);
      budget_.spend_on_link(picture.src.size + picture.title.size);
    }
    if (picture_depth_ == 0 && is_emphasis(type))
      text_.open_emphasis(type == MD_SPAN_EM ? "*" : "**");
    count_span(type, 1);
  }

  void leave_span(MD_SPANTYPE type, void* /*detail*/) {
    if (picture_depth_ == 0 && is_emphasis(type)) text_.close_emphasis();
    if (type == MD_SPAN_IMG) text_.add_gap();
    count_span(type, -1);
  }

  static bool is_emphasis(MD_SPANTYPE type) { return type == MD_SPAN_EM || type == MD_SPAN_STRONG; }

  void count_span(MD_SPANTYPE type, int step) {
    if (type == MD_SPAN_IMG) picture_depth_ += step;
    if (type == MD_SPAN_A) link_depth_ += step;
    has_link_ = has_link_ || type == MD_SPAN_A;
  }

  void add_text(MD_TEXTTYPE type, const MD_CHAR* characters, MD_SIZE size) {
    const std::string_view text(characters, size);
    if (picture_depth_ > 0 || type == MD_TEXT_NULLCHAR) return;
    if (type == MD_TEXT_HTML && !in_html_block_) return text_.add_tag(text);
    if (type == MD_TEXT_ENTITY) return text_.add_verbatim(decode_entities(text));
    if (type == MD_TEXT_NORMAL) {
      add_without_footnote_marks(text);
    } else {
      text_.add_verbatim(text);
    }
    if (link_depth_ == 0 && text.find_first_not_of(" \n|") != npos) has_unlinked_words_ = true;
  }

  void add_without_footnote_marks(std::string_view text) {
    for (std::size_t at = 0; (at = text.find("[^", at)) != npos;) {
      const std::string_view mark = footnote_mark(text.substr(at));
      if (!markdown_.footnotes.contains(mark)) {
        ++at;
        continue;
      }
      text_.add(text.substr(0, at));
      text_.add_gap();
      text.remove_prefix(at + mark.size());
      is_footnote_ = is_footnote_ || (at == 0 && !has_unlinked_words_ && !has_link_);
      at = 0;
    }
    text_.add(text);
  }

  PreparedMarkdown markdown_;
  MarkdownBudget budget_;
  Document document_;
  InlineText text_;    // Of the block or cell being read.
  std::string cells_;  // Those before it in its table.
  bool item_starts_ = false;
  bool in_html_block_ = false;
  bool is_footnote_ = false;
  bool has_link_ = false;
  bool has_unlinked_words_ = false;
  int picture_depth_ = 0;
  int link_depth_ = 0;
  int quote_depth_ = 0;
};

}  // namespace

Document parse_markdown(std::string_view markdown) {
  return MarkdownReader(without_front_matter(markdown)).read();
}

}  // namespace pith::document

#include "document/visible_text.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "base/ascii.h"
#include "document/baseline.h"
#include "document/html/tags.h"
#include "document/markdown/events.h"
#include "document/markdown/front_matter.h"
#include "document/markup.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

using Syntax = VisibleText::Syntax;

std::string escaped(std::string_view text, Syntax syntax) {
  std::string written;
  for (const char byte : text) {
    if (syntax == Syntax::html && (byte == '&' || byte == '<' || byte == '>')) {
      written += byte == '&' ? "&amp;" : byte == '<' ? "&lt;" : "&gt;";
      continue;
    }
    const bool is_mark = std::string_view("\\`*_[]<>|&~").find(byte) != npos;
    if (syntax == Syntax::markdown && is_mark) written += '\\';
    written += byte;
  }
  return written;
}

/// Writes blocks as the plain-text reader knows them: a heading after "#", an item after "-", a
/// row between bars, and code between fences.
class Layout {
 public:
  explicit Layout(VisibleText& visible) : visible_(visible), text_(visible.text) {}

  /// Takes the name of an HTML element, for Markdown's blocks too.
  void tag(std::string_view name, bool closing) {
    if (is_listed(name, row_group_tags)) return;
    if (is_listed(name, named_list("thinking_tags"))) {
      text_ += fmt::format("<{}{}>\n\n", closing ? "/" : "", name);  // The checker skips its words.
    } else if (name == "tr" || name == "table") {
      end_row();
      if (name == "table") start_block("");
    } else if (name == "td" || name == "th") {
      if (closing) return;
      has_header_ = name == "th" && (has_header_ || !in_row_);
      text_ += std::exchange(in_row_, true) ? " | " : "| ";
    } else if (in_row_) {
      text_ += ' ';
    } else if (name == "br") {
      text_ += '\n';
    } else if (name == "pre") {
      text_ += closing ? "\n```\n\n" : "\n\n```\n";
      in_code_ = !closing;
    } else if (!in_code_) {
      const bool is_heading = is_listed(name, heading_tags);
      start_block(closing ? "" : is_heading ? "# " : name == "li" ? "- " : marker_);
    }
  }

  /// Adds `shown` to the text. `written` is its form in the source, unless md4c made it up.
  void add(std::string_view shown, std::string_view written, Syntax syntax) {
    if (!trim(shown).empty()) text_ += std::exchange(marker_, "");
    const std::size_t begin = text_.size();
    // A mark before the script's first piece is enough to keep it from its base.
    if (shift_ == Shift::none) {
      text_ += shown;
    } else {
      text_ += off_baseline(text_, shown, std::exchange(shift_, Shift::none));
    }
    if (!in_code_) std::replace_if(text_.begin() + begin, text_.end(), is_space, ' ');
    if (const std::size_t at = offset_of(written); at != npos && !shown.empty()) {
      const std::size_t end = at + written.size();
      visible_.pieces.push_back(
          {begin, text_.size(), at, end, syntax, at, end, depth_, depth_, depth_});
      if (opened_ == 0) return;
      visible_.pieces.back().outer_begin =
          std::min(std::exchange(first_tag_, npos), start_of_marks(at));
      visible_.pieces.back().depth_before -= std::exchange(opened_, 0);
    }
  }

  void add_html(std::string_view html) {
    std::size_t done = 0;
    for (Tag found; next_tag(html, found); done = found.end) {
      add_between_tags(html.substr(done, found.begin - done));
      const std::size_t at = offset_of(html);
      if (found.name == "sup" || found.name == "sub") {
        shift_ = found.closing ? Shift::none : found.name == "sup" ? Shift::up : Shift::down;
      }
      if (!is_listed(found.name, formatting_tags) && !is_listed(found.name, phrase_tags)) {
        if (!found.raw) tag(found.name, found.closing);
      } else if (found.closing) {
        close_span(at + found.end);
      } else if (found.name != "wbr") {
        open_span();
        first_tag_ = std::min(first_tag_, at + found.begin);
      }
    }
    add_between_tags(html.substr(done));
  }

  /// Of front matter, only a value of several words can be a statement.
  void add_settings(std::string_view settings) {
    while (!settings.empty()) {
      const std::string_view line = take_line(settings);
      const std::string_view value = trim(line.substr(line.find_first_of(":=") + 1));
      if (std::ranges::count(value, ' ') < 3) continue;
      start_block("# ");
      add(value, value, Syntax::verbatim);
    }
  }

  void end_row() {
    if (std::exchange(in_row_, false)) text_ += has_header_ ? " |\n|---|\n" : " |\n";
  }

  void enter_block(MD_BLOCKTYPE type, void* /*detail*/) { block(type, false); }
  void leave_block(MD_BLOCKTYPE type, void* /*detail*/) { block(type, true); }

  void enter_span(MD_SPANTYPE type, void* /*detail*/) {
    add_html(std::exchange(html_, {}));
    if (type == MD_SPAN_IMG || pictures_ > 0) {
      ++pictures_;
    } else {
      open_span();
    }
  }

  void leave_span(MD_SPANTYPE type, void* /*detail*/) {
    add_html(std::exchange(html_, {}));
    if (pictures_ > 0) {
      --pictures_;
    } else {
      close_span(visible_.pieces.empty() ? 0 : end_of_mark(type, visible_.pieces.back().outer_end));
    }
  }

  void add_text(MD_TEXTTYPE type, const MD_CHAR* characters, MD_SIZE size) {
    std::string_view text(characters, size);
    const std::size_t at = offset_of(text);
    if (type == MD_TEXT_HTML) {
      // md4c gives HTML line by line, and a tag or a comment may take several.
      if (at != npos) html_ = {html_.empty() ? text.data() : html_.data(), text.data() + size};
      return;
    }
    add_html(std::exchange(html_, {}));
    if (pictures_ > 0 || type == MD_TEXT_NULLCHAR) return;
    if (type == MD_TEXT_BR) return tag("br", false);
    if (type == MD_TEXT_ENTITY) return add(decode_entities(text), text, Syntax::markdown);
    const bool follows_gap =
        at != npos && at > 0 && (visible_.pieces.empty() || visible_.pieces.back().source_end < at);
    if (type == MD_TEXT_NORMAL && follows_gap && visible_.source[at - 1] == '\\') {
      add(text.substr(0, 1), {characters - 1, 2}, Syntax::markdown);
      text.remove_prefix(1);
    }
    add(text, text, type == MD_TEXT_CODE ? Syntax::verbatim : Syntax::markdown);
  }

 private:
  std::size_t offset_of(std::string_view part) const {
    const std::string& source = visible_.source;
    const bool inside = std::less_equal()(source.data(), part.data()) &&
                        std::less()(part.data(), source.data() + source.size());
    return inside ? part.data() - source.data() : npos;
  }

  void open_span() {
    ++depth_;
    ++opened_;
  }

  /// Its closing mark ends at `end` in the source.
  void close_span(std::size_t end) {
    --depth_;
    if (opened_ > 0) {  // It held no text.
      if (--opened_ == 0) first_tag_ = npos;
    } else if (!visible_.pieces.empty()) {
      visible_.pieces.back().outer_end = end;
      visible_.pieces.back().depth_after = depth_;
    }
  }

  // md4c does not say where its marks are, so these two look for them beside the text.
  std::size_t start_of_marks(std::size_t at) const {
    const std::size_t least = visible_.pieces.size() < 2 ? 0 : visible_.pieces.end()[-2].outer_end;
    while (at > least && std::string_view("*_`[<").find(visible_.source[at - 1]) != npos) --at;
    return at;
  }

  std::size_t end_of_mark(MD_SPANTYPE type, std::size_t at) const {
    const std::string_view rest = std::string_view(visible_.source).substr(at);
    std::size_t size = type == MD_SPAN_STRONG ? 2 : 1;
    if (type == MD_SPAN_CODE) size = rest.find_first_not_of('`', rest.find('`'));
    if (type == MD_SPAN_A && (rest.starts_with("](") || rest.starts_with("]["))) {
      const char closer = rest[1] == '(' ? ')' : ']';
      for (int open = 1; open > 0 && ++size < rest.size();)
        open += rest[size] == rest[1] ? 1 : rest[size] == closer ? -1 : 0;
      ++size;
    }
    return at + std::min(size, rest.size());
  }

  void start_block(std::string_view marker) {
    if (!text_.empty() && !text_.ends_with("\n\n")) text_ += "\n\n";
    marker_ = marker;
  }

  /// Leaves out comments, declarations and processing instructions.
  void add_between_tags(std::string_view text) {
    for (std::size_t at = 0; (at = text.find('<', at)) != npos;) {
      const std::string_view rest = text.substr(at++);
      if (!rest.starts_with("<!") && !rest.starts_with("<?")) continue;
      add_html_text(text.substr(0, at - 1));
      const std::size_t last = rest.find('>', rest.starts_with("<!--") ? rest.find("-->") : 0);
      text = last == npos ? "" : rest.substr(last + 1);
      at = 0;
    }
    add_html_text(text);
  }

  void add_html_text(std::string_view text) {
    // Between the rows of a table, white space would hide the bar that starts one.
    if (!in_code_ && trim(text).empty() && (text_.empty() || text_.ends_with('\n'))) return;
    while (!text.empty()) {
      std::size_t size = std::min(text.find('&'), text.size());
      if (size == 0) {
        for (size = 1; size < text.size() &&
                       (is_letter(text[size]) || is_digit(text[size]) || text[size] == '#');)
          ++size;
        size += text.substr(size).starts_with(';') ? 1 : 0;
      }
      add(decode_entities(text.substr(0, size)), text.substr(0, size), Syntax::html);
      text.remove_prefix(size);
    }
  }

  void block(MD_BLOCKTYPE type, bool closing) {
    add_html(std::exchange(html_, {}));
    if (type == MD_BLOCK_THEAD || type == MD_BLOCK_TBODY) return;
    tag(type == MD_BLOCK_H       ? "h1"
        : type == MD_BLOCK_LI    ? "li"
        : type == MD_BLOCK_CODE  ? "pre"
        : type == MD_BLOCK_TABLE ? "table"
        : type == MD_BLOCK_TR    ? "tr"
        : type == MD_BLOCK_TH    ? "th"
        : type == MD_BLOCK_TD    ? "td"
                                 : "p",
        closing);
  }

  VisibleText& visible_;
  std::string& text_;
  std::string_view marker_;  // What the block starts with, once it has any text.
  std::string_view html_;    // Inside Markdown, and not yet added.
  Shift shift_ = Shift::none;
  bool in_row_ = false;
  bool has_header_ = false;
  bool in_code_ = false;
  int pictures_ = 0;              // Open spans inside a picture, itself included.
  int depth_ = 0;                 // Other open spans.
  int opened_ = 0;                // Those of them that have no text yet.
  std::size_t first_tag_ = npos;  // Where the first of those starts, if it is HTML.
};

}  // namespace

std::vector<VisibleText::Splice> VisibleText::splices(std::size_t begin, std::size_t end,
                                                      std::string_view after) const {
  std::vector<Splice> splices;
  for (auto piece = std::ranges::upper_bound(pieces, begin, {}, &Piece::end);
       piece != pieces.end() && piece->begin < end; ++piece) {
    Splice splice{piece->source_begin, piece->source_end,
                  splices.empty() ? escaped(after, piece->syntax) : ""};
    // An entity or an escape goes whole.
    if (piece->end - piece->begin == splice.end - splice.begin) {
      splice.begin += std::max(begin, piece->begin) - piece->begin;
      splice.end -= piece->end - std::min(end, piece->end);
    }
    const std::string_view before = std::string_view(source).substr(0, splice.begin);
    if (!splices.empty() && trim(before.substr(splices.back().end)).empty()) {
      splices.back().end = splice.end;
    } else {
      splices.push_back(std::move(splice));
    }
  }
  return splices;
}

std::optional<VisibleText::Splice> VisibleText::whole_splice(std::size_t begin, std::size_t end,
                                                             std::string_view after) const {
  const std::vector<Splice> parts = splices(begin, end, after);
  if (parts.empty()) return std::nullopt;
  const auto first = std::ranges::upper_bound(pieces, begin, {}, &Piece::end);
  const auto last = std::ranges::lower_bound(pieces, end, {}, &Piece::begin) - 1;
  const bool takes_openers = begin <= first->begin;
  const bool takes_closers = end >= last->end;
  // The marks inside the splice must open as many spans as they close, and close none from outside.
  int depth = 0;
  for (auto piece = first; piece <= last; ++piece) {
    if (piece != first || takes_openers) depth += piece->depth - piece->depth_before;
    if (piece != last || takes_closers) depth -= piece->depth - piece->depth_after;
    if (depth < 0) return std::nullopt;
  }
  if (depth != 0) return std::nullopt;
  const Syntax syntax =
      takes_openers && first->outer_begin < first->source_begin && first->syntax == Syntax::verbatim
          ? Syntax::markdown
          : first->syntax;
  return Splice{takes_openers ? first->outer_begin : parts.front().begin,
                takes_closers ? last->outer_end : parts.back().end, escaped(after, syntax)};
}

VisibleText visible_text(std::string source, Format format) {
  VisibleText visible{std::move(source)};
  Layout layout(visible);
  if (format == Format::markdown) {
    const std::string_view body = without_front_matter(visible.source);
    layout.add_settings(
        std::string_view(visible.source).substr(0, visible.source.size() - body.size()));
    // Struck-out words stay, since the "~" of "3~5 months" would strike out what follows it.
    MarkdownEvents<Layout>::send(body, MD_FLAG_TABLES | MD_FLAG_TASKLISTS, layout);
  } else if (format == Format::html) {
    layout.add_html(visible.source);
  } else {
    visible.text = visible.source;
    const std::size_t size = visible.text.size();
    visible.pieces = {{0, size, 0, size, Syntax::verbatim, 0, size, 0, 0, 0}};
  }
  layout.end_row();
  return visible;
}

}  // namespace pith::document

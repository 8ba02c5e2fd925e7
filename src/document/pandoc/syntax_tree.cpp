#include "document/pandoc/syntax_tree.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/baseline.h"
#include "document/document.h"
#include "document/line_shape.h"
#include "document/markup.h"
#include "document/pandoc/latex.h"
#include "document/pandoc/node.h"
#include "text/named_lists.h"

// The elements and their fields are those of Text.Pandoc.Definition in pandoc-types 1.22 and 1.23.

namespace pith::document {
namespace {

/// The level of what heads a passage but is not in the document's outline.
constexpr std::uint8_t minor_level = 6;

struct Role {
  BlockKind kind = BlockKind::prose;
  Part part = Part::body;
  std::uint8_t level = 0;
};

struct Paragraph {
  Role role;
  std::string text;
};

/// The text of a run of inline elements. A line feed is a break that the author asked for.
struct Line {
  std::string text;
  std::size_t gap = npos;      ///< Where the last element that is not plain text ended.
  std::vector<Node> notes;     ///< Lists of blocks.
  std::vector<Node> captions;  ///< Lists of inline elements.
};

bool is_blank(const Node& element) {
  const std::string type = element.type();
  return is_listed(type, "Space SoftBreak LineBreak") ||
         (type == "Span" && element.content()[1].json == "[]");
}

/// What Sphinx shows for a role such as :ref:`the guide <guide>` or :func:`~os.open`.
std::string_view shown_by_role(std::string_view code) {
  if (const std::size_t target = code.rfind(" <"); target != npos && code.ends_with('>')) {
    return code.substr(0, target);
  }
  if (code.starts_with('~')) return code.substr(code.find_last_of("~.") + 1);
  return code.substr(code.starts_with('!') ? 1 : 0);
}

void add_inlines(const Node& elements, Line& line);

/// LaTeX's citations have only keys. They stay where the sentence needs them as a noun.
void add_citation(const Node& citations, std::string& text) {
  std::size_t end = text.size();
  while (end > 0 && text[end - 1] == ' ') --end;
  const std::string_view before = std::string_view(text).substr(0, end);
  const std::string_view last = before.substr(end - std::min<std::size_t>(end, 20));
  const bool is_noun = citations[0].member("citationMode").type() == "AuthorInText" ||
                       (ends_in_mid_phrase(last) && !last.ends_with(','));
  if (!is_noun) return text.resize(end);
  std::string keys;
  for (const Node& citation : citations.items()) {
    append_part(keys, ", ", citation.member("citationId").text());
  }
  text += '[' + keys + ']';
}

void add_inline(const Node& element, Line& line) {
  const std::string type = element.type();
  const Node content = element.content();
  std::string& text = line.text;
  if (type == "Str") {
    const std::string word = content.text();
    for (std::size_t begin = 0, end = 0; end != npos; begin = end + 2) {
      end = word.find("\u00A0", begin);
      text.append(word, begin, end - begin).append(end == npos ? "" : " ");
    }
  } else if (type == "Space" || type == "SoftBreak" || type == "LineBreak") {
    text += type == "Space" ? ' ' : type == "SoftBreak" ? '\r' : '\n';
  } else if (is_listed(type, "Emph Strong Underline SmallCaps")) {
    add_inlines(content, line);
  } else if (type == "Superscript" || type == "Subscript") {
    const std::size_t begin = text.size();
    add_inlines(content, line);
    const std::string_view all = text;
    text.replace(begin, npos,
                 off_baseline(all.substr(0, begin), all.substr(begin),
                              type == "Superscript" ? Shift::up : Shift::down));
  } else if (type == "Quoted") {
    const bool single = content[0].type() == "SingleQuote";
    text += single ? "‘" : "“";
    add_inlines(content[1], line);
    text += single ? "’" : "”";
  } else if (type == "Code") {
    const std::string code = unwrap(content[1].text());
    text += content[0].attribute("role").empty() ? code : shown_by_role(code);
  } else if (type == "Math") {
    append_formula(text, content[1].text());
  } else if (type == "Cite") {
    add_citation(content[0], text);
  } else if (type == "Note") {
    line.notes.push_back(content);
  } else if (type == "Image") {
    if (content[2][1].text().starts_with("fig:")) line.captions.push_back(content[1]);
  } else if (type == "Span" && content[0].attribute("style") == caption_style) {
    line.captions.push_back(content[1]);
  } else if (type == "Span" || type == "Link") {
    // Neither a \label nor the arrow that leads back from a footnote is text.
    if (content[0].attribute("label").empty() && content[0][1][0].text() != "footnote-back")
      add_inlines(content[1], line);
  }
}

/// Two numbers are not one if a formula, a script or something unread stood between them.
void add_apart(const Node& element, Line& line) {
  const std::size_t begin = line.text.size();
  const bool is_plain = is_listed(element.type(), "Str Emph Strong Underline SmallCaps Span Link");
  const bool after_gap = line.gap == begin || !is_plain;
  add_inline(element, line);
  if (after_gap && begin > 0 && begin < line.text.size() && is_digit(line.text[begin - 1]) &&
      is_digit(line.text[begin])) {
    line.text.insert(begin, 1, ' ');
  }
  if (!is_plain) line.gap = line.text.size();
}

void add_inlines(const Node& elements, Line& line) {
  for (const Node& element : elements.items()) add_apart(element, line);
}

class TreeReader {
 public:
  explicit TreeReader(Format format) : format_(format) {}

  std::vector<Paragraph> read(const Node& root) {
    const Node meta = root.member("meta");
    add_meta(meta.member("title"), {BlockKind::heading, Part::body, 1});
    add_meta(meta.member("subtitle"), {BlockKind::heading, Part::body, minor_level});
    add_meta(meta.member("author"), {BlockKind::prose, Part::header});
    // An EPUB's date is that of its file.
    if (format_ != Format::epub) add_meta(meta.member("date"), {BlockKind::prose, Part::header});
    add_meta(meta.member("abstract"), {});
    add_blocks(root.member("blocks"), {});
    return std::move(paragraphs_);
  }

 private:
  void add_meta(const Node& value, Role role) {
    const std::string type = value.type();
    if (type == "MetaInlines") add_paragraph(value.content(), role);
    if (type == "MetaBlocks") add_blocks(value.content(), role);
    if (type != "MetaList") return;
    for (const Node& item : value.content().items()) add_meta(item, role);
  }

  void add_blocks(const Node& blocks, Role role) {
    for (const Node& block : blocks.items()) add_block(block, role);
  }

  void add_block(const Node& block, Role role) {
    const std::string type = block.type();
    const Node content = block.content();
    if (type == "Para" || type == "Plain") {
      add_paragraph(content, role);
    } else if (type == "Header") {
      const int level = std::atoi(std::string(content[0].json.substr(0, 3)).c_str());
      add_paragraph(content[2], {BlockKind::heading, role.part,
                                 static_cast<std::uint8_t>(std::clamp(level, 1, 9))});
    } else if (type == "CodeBlock") {
      paragraphs_.push_back({{BlockKind::code, role.part}, content[1].text()});
    } else if (type == "BlockQuote") {
      add_blocks(content, role);
    } else if (type == "LineBlock") {
      Line lines;
      for (const Node& line : content.items()) {
        add_inlines(line, lines);
        lines.text += '\n';
      }
      add_line(lines, role);
    } else if (type == "BulletList" || type == "OrderedList") {
      for (const Node& item : (type == "BulletList" ? content : content[1]).items()) {
        add_blocks(item, {BlockKind::list_item, role.part});
      }
    } else if (type == "DefinitionList") {
      for (const Node& entry : content.items()) {
        add_paragraph(entry[0], {BlockKind::heading, role.part, minor_level});
        for (const Node& definition : entry[1].items()) add_blocks(definition, role);
      }
    } else if (type == "Figure") {
      add_blocks(content[2], role);
      add_blocks(content[1][1], {BlockKind::prose, Part::caption});
    } else if (type == "Table") {
      add_table(content.items(), role);
    } else if (type == "Div") {
      add_division(content[0], content[1], role);
    }
  }

  void add_paragraph(const Node& elements, Role role) {
    Line line;
    add_inlines(elements, line);
    std::vector<Node> shown = elements.items();
    std::erase_if(shown, is_blank);
    const auto all_are = [&](std::string_view type, const auto& test) {
      return std::ranges::all_of(shown, [&](const Node& element) {
        return element.type() == type && test(element.content());
      });
    };
    const auto any = [](const Node&) { return true; };
    const std::string_view text = trim(line.text);
    if (role.kind <= BlockKind::list_item && !text.empty() && !ends_sentence(text)) {
      // An entry of a table of contents; the argument of a command such as \address; bold type.
      if (all_are("Link", [](const Node& link) { return link[2][0].text().starts_with('#'); })) {
        role.kind = BlockKind::table;
      } else if (all_are("Span", [](const Node& span) {
                   return span[0].attribute("style") == skipped_style;
                 })) {
        role.part = Part::note;
      } else if (role.kind == BlockKind::prose && all_are("Strong", any) &&
                 could_be_heading(text)) {
        role = {BlockKind::heading, role.part, minor_level};
      }
    }
    if (all_are("Math", any)) role.kind = BlockKind::code;
    add_line(line, role);
  }

  void add_line(const Line& line, Role role) {
    std::string_view previous;
    for (std::string_view rest = line.text; !rest.empty();) {
      const std::string_view text = trim(take_until(rest, '\n'));
      if (text.empty()) continue;
      const bool goes_on =
          !previous.empty() && (role.kind == BlockKind::heading || ends_in_mid_phrase(previous) ||
                                (starts_in_lower_case(text) && !ends_sentence(previous)));
      if (!goes_on) paragraphs_.push_back({role, {}});
      append_part(paragraphs_.back().text, " ", unwrap(text));
      previous = text;
    }
    for (const Node& caption : line.captions) {
      add_paragraph(caption, {BlockKind::prose, Part::caption});
    }
    for (const Node& note : line.notes) add_blocks(note, {BlockKind::prose, Part::note});
  }

  /// A paragraph's style in Word, an element of EPUB, an environment of LaTeX, or a directive.
  void add_division(const Node& attributes, const Node& blocks, Role role) {
    std::vector<std::string> names = {attributes[0].text(), attributes.attribute("custom-style")};
    for (const Node& name : attributes[1].items()) names.push_back(name.text());
    for (std::string& name : names) {
      name = to_lower(name);
      std::erase_if(name, [](char byte) { return !is_letter(byte); });
    }
    // Only reStructuredText's list of citations is known by its id.
    if (names[0] != "citations") names[0].clear();
    const auto named = [&](std::string_view list) {
      return std::ranges::any_of(names, [&](const auto& name) { return is_listed(name, list); });
    };
    const bool rst = format_ == Format::rst;
    if (rst && named(named_list("rst_unread_directives"))) return;
    if (named(named_list("pandoc_caption_names"))) role.part = Part::caption;
    if (named(named_list("pandoc_reference_names"))) role.part = Part::references;
    if (named(named_list("pandoc_note_names"))) role.part = Part::note;
    if (named(named_list("pandoc_header_names"))) role.part = Part::header;
    if (named("toc tableoffigures")) role.kind = BlockKind::table;
    if (format_ == Format::latex && named(named_list("latex_table_environments"))) {
      role.kind = BlockKind::table;
    }
    if (format_ == Format::latex && named("algorithm algorithmic")) role.kind = BlockKind::code;
    if (rst && named(named_list("rst_code_directives"))) role.kind = BlockKind::code;
    if (format_ != Format::epub && named("title"))
      role = {BlockKind::heading, role.part, minor_level};
    const std::size_t first = paragraphs_.size();
    add_blocks(blocks, role);
    // pandoc gives the argument of a directive, such as a function's signature, as a paragraph.
    if (rst && first < paragraphs_.size() && paragraphs_[first].role.kind == BlockKind::prose &&
        !ends_sentence(paragraphs_[first].text) && !paragraphs_[first].text.ends_with(':')) {
      paragraphs_[first].role.kind = BlockKind::code;
    }
  }

  /// `fields` are the attributes, caption, columns, head, bodies and foot.
  void add_table(const std::vector<Node>& fields, Role role) {
    if (fields.size() != 6) return;
    // Word's caption may have come already, as a paragraph.
    const std::size_t caption = paragraphs_.size();
    add_blocks(fields[1][1], {BlockKind::prose, Part::caption});
    if (caption > 0 && paragraphs_.size() == caption + 1 &&
        paragraphs_[caption - 1].text == paragraphs_[caption].text) {
      paragraphs_.erase(paragraphs_.end() - 2);
    }
    std::vector<Node> groups = {fields[3][1]};
    for (const Node& body : fields[4].items()) groups.insert(groups.end(), {body[2], body[3]});
    groups.push_back(fields[5][1]);
    const std::size_t table = paragraphs_.size();
    paragraphs_.push_back({{BlockKind::table, role.part}, {}});
    for (const Node& group : groups) {
      for (const Node& row : group.items()) add_row(row[1], role, table);
    }
  }

  /// Adds a line to the paragraph `table`. Notes and captions of its cells go after the table.
  void add_row(const Node& cells, Role role, std::size_t table) {
    for (const Node& cell : cells.items()) {
      const std::size_t begin = paragraphs_.size();
      add_blocks(cell[4], role);
      const auto own = std::stable_partition(
          paragraphs_.begin() + static_cast<std::ptrdiff_t>(begin), paragraphs_.end(),
          [&](const Paragraph& paragraph) { return paragraph.role.part != role.part; });
      std::string text;
      for (auto inner = own; inner != paragraphs_.end(); ++inner) {
        append_part(text, "\t", trim(inner->text));
      }
      paragraphs_.erase(own, paragraphs_.end());
      paragraphs_[table].text += text + '\t';
    }
    if (paragraphs_[table].text.ends_with('\t')) paragraphs_[table].text.back() = '\n';
  }

  Format format_;
  std::vector<Paragraph> paragraphs_;
};

}  // namespace

Document read_syntax_tree(std::string_view json, Format format) {
  Document document;
  for (const auto& [role, text] : TreeReader(format).read({trim(json)})) {
    append_block(document, role.kind, text, role.part,
                 role.kind == BlockKind::heading ? role.level : 0);
  }
  return document;
}

}  // namespace pith::document

#include <string>
#include <vector>

#include "base/ascii.h"
#include "document/document.h"
#include "document/line_shape.h"
#include "document/markup.h"
#include "document/pdf/paragraphs.h"
#include "document/plain_text.h"
#include "text/code_points.h"
#include "text/sentences.h"

namespace pith::document::pdf {
namespace {

/// A block for each paragraph, with its broken words joined.
Document draft_of(const std::vector<Paragraph>& paragraphs) {
  Document draft;
  std::vector<std::uint32_t> hyphens;
  for (const Paragraph& paragraph : paragraphs) {
    std::string_view text = paragraph.text;
    if (paragraph.kind == BlockKind::list_item) text.remove_prefix(list_marker_size(text));
    const auto begin = static_cast<std::uint32_t>(draft.text.size());
    while (!text.empty()) {
      const std::string_view row = take_line(text);
      draft.text += row;
      if (!text.empty() && paragraph.kind <= BlockKind::heading &&
          (row.ends_with('-') || row.ends_with("\u00AD") || row.ends_with("\u2010"))) {
        hyphens.push_back(static_cast<std::uint32_t>(draft.text.size()));
      }
      draft.text += '\n';
    }
    draft.blocks.push_back({begin, static_cast<std::uint32_t>(draft.text.size() - 1),
                            paragraph.kind, paragraph.part, paragraph.level});
  }
  join_hyphenated_words(draft, hyphens);
  return draft;
}

/// Unlike slides or a form, it is mostly sentences.
bool is_punctuated(const Document& draft) {
  std::size_t finished = 0;
  std::size_t all = 0;
  for (const Block& block : draft.blocks) {
    if (!block.is_running_text()) continue;
    all += block.end - block.begin;
    if (ends_sentence(text_of(draft, block))) finished += block.end - block.begin;
  }
  return all > 1000 && 2 * finished > all;
}

/// Whether an unfinished paragraph only lacks its full stop, as one that ends in an address does.
bool only_lacks_stop(const Paragraph& paragraph, const Paragraph* next) {
  const bool leads_on =
      next != nullptr && (next->kind > BlockKind::heading || starts_in_lower_case(next->text) ||
                          (next->part == Part::body && next->size < small_type * paragraph.size));
  const bool is_full = paragraph.ends_full && paragraph.rows.size() > 1;
  return paragraph.rows[0].is_wide && paragraph.size > small_type && !is_full && !leads_on &&
         !ends_in_mid_phrase(paragraph.text) && !could_be_heading(paragraph.text);
}

/// Keeps the first or last sentence of `text` as a note, so that no summary quotes half of one.
void append_sentences(Document& document, BlockKind kind, std::string_view text, bool lacks_start,
                      bool lacks_end) {
  std::size_t begin = 0;
  std::size_t end = text.size();
  if (lacks_start || lacks_end) {
    const std::vector<SentenceRange> sentences = split_sentences(text);
    if (lacks_start && !sentences.empty()) begin = sentences.front().end;
    if (lacks_end && !sentences.empty()) end = std::max(begin, sentences.back().begin);
  }
  append_block(document, BlockKind::prose, text.substr(0, begin), Part::note);
  append_block(document, kind, text.substr(begin, end - begin));
  append_block(document, BlockKind::prose, text.substr(end), Part::note);
}

/// "Abstract—" is a heading that shares a row with its text. Returns the text.
std::string_view append_run_in_heading(Document& document, std::string_view text) {
  constexpr std::uint8_t deepest = 6;  // So that any other heading ends its section.
  const std::string_view word = text.substr(0, skip_while(text, 0, is_alphabetic));
  const CodePoint mark = code_point_at(text, word.size());
  if (!equals_ignoring_case(word, "abstract") || !is_among(mark.value, U"—–:.")) return text;
  append_block(document, BlockKind::heading, word, Part::body, deepest);
  return trim_start(text.substr(word.size() + mark.size));
}

}  // namespace

Document document_of(const std::vector<Paragraph>& paragraphs) {
  const Document draft = draft_of(paragraphs);
  const bool punctuated = is_punctuated(draft);
  Document document;
  bool after_end = true;  // Of a sentence or a heading.
  for (std::size_t index = 0; index < paragraphs.size(); ++index) {
    const Block& block = draft.blocks[index];
    if (!block.is_running_text()) {
      append_block(document, block.kind, text_of(draft, block), block.part, block.level);
      after_end = block.kind == BlockKind::heading;
      continue;
    }
    const std::string text = unwrap(append_run_in_heading(document, text_of(draft, block)));
    const Paragraph* next = index + 1 < paragraphs.size() ? &paragraphs[index + 1] : nullptr;
    const bool is_checked = punctuated && block.kind == BlockKind::prose;
    append_sentences(document, block.kind, text,
                     is_checked && !after_end && starts_in_lower_case(text),
                     is_checked && !is_finished(text) && !only_lacks_stop(paragraphs[index], next));
    after_end = ends_sentence(text) && is_finished(text);
  }
  return document;
}

}  // namespace pith::document::pdf

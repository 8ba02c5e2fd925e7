#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "document/pdf/columns.h"
#include "pith/document.h"

namespace pith::document::pdf {

/// Type is smaller or larger than the body's beyond these. Fonts of one size differ by less.
constexpr float small_type = 0.94F;
constexpr float large_type = 1.1F;

/// Rows of one column that belong together.
struct Paragraph {
  std::span<const Row> rows;
  const Column* column = nullptr;
  std::string text;          ///< A row a line.
  float size = 0;            ///< Of its type, where the body's is 1.
  bool ends_full = false;    ///< Its last row reaches the column's edge.
  bool is_indented = false;  ///< Its first row starts further in than its second.
  BlockKind kind = BlockKind::prose;
  Part part = Part::body;
  std::uint8_t level = 0;

  bool is_running_text() const { return kind <= BlockKind::list_item && part == Part::body; }
};

/// The paragraphs point into `columns`.
std::vector<Paragraph> find_paragraphs(const std::vector<Column>& columns);

/// Sets each paragraph's kind, part and level.
void classify(std::vector<Paragraph>& paragraphs);

/// Joins the paragraphs that a column's end, a figure or a footnote has cut in two. What stood
/// between the halves comes after them.
std::vector<Paragraph> join_cut_paragraphs(std::vector<Paragraph> paragraphs);

/// The paragraphs as blocks. Among whole sentences, a figure's label or half of a sentence whose
/// other half was not found becomes a note.
Document document_of(const std::vector<Paragraph>& paragraphs);

/// A title such as "Abstract" or "7. References", which is a heading in any type.
bool is_usual_heading(std::string_view text);
/// Like ends_sentence(), but also before a footnote's mark or a citation, and at a colon.
bool is_finished(std::string_view text);

}  // namespace pith::document::pdf

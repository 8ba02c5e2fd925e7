#include "document/table_prose.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/document.h"
#include "document/line_shape.h"

namespace pith::document {
namespace {

bool is_prose(std::string_view cell) {
  const std::size_t width = width_of(cell);
  if (width < (ends_sentence(cell) ? 30 : 80) || is_table_row(cell)) return false;
  // Neither figures nor rules are words.
  const auto letters = std::ranges::count_if(
      cell, [](char byte) { return is_letter(byte) || static_cast<unsigned char>(byte) >= 0x80; });
  return 2 * static_cast<std::size_t>(letters) > cell.size();
}

/// The cells of a table that are prose.
std::vector<std::string_view> prose_in(std::string_view table) {
  std::vector<std::string_view> cells;
  // Where a table is drawn with "+---+", a cell may be wrapped over several lines.
  if (table.starts_with("+-") || table.starts_with("+=")) return cells;
  while (!table.empty()) {
    std::string_view row = trim(take_line(table));
    const char separator = row.starts_with('|') ? '|' : '\t';
    while (!row.empty()) {
      const std::string_view cell = trim(take_until(row, separator));
      if (cell.find("   ") == npos && is_prose(cell)) cells.push_back(cell);
    }
  }
  return cells;
}

bool is_table_of_body(const Block& block) {
  return block.kind == BlockKind::table && block.part == Part::body;
}

}  // namespace

void lift_prose_from_tables(Document& document) {
  std::size_t inside = 0;
  std::size_t outside = 0;
  for (const Block& block : document.blocks) {
    if (block.is_running_text()) outside += block.end - block.begin;
    if (!is_table_of_body(block)) continue;
    for (const std::string_view cell : prose_in(text_of(document, block))) inside += cell.size();
  }
  if (4 * inside <= outside) return;

  for (const Block& block : std::exchange(document.blocks, {})) {
    const auto add = [&](std::string_view text, BlockKind kind) {
      if (text.find_first_not_of("| \t\r\n") == npos) return;
      Block& piece = document.blocks.emplace_back(block);
      piece.begin = static_cast<std::uint32_t>(trim(text).data() - document.text.data());
      piece.end = piece.begin + static_cast<std::uint32_t>(trim(text).size());
      piece.kind = kind;
    };
    if (!is_table_of_body(block)) {
      document.blocks.push_back(block);
      continue;
    }
    std::string_view rest = text_of(document, block);
    for (const std::string_view cell : prose_in(rest)) {
      const std::size_t before = cell.data() - rest.data();
      add(rest.substr(0, before), BlockKind::table);
      add(cell, BlockKind::prose);
      rest.remove_prefix(before + cell.size());
    }
    add(rest, BlockKind::table);
  }
}

}  // namespace pith::document

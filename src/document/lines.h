#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "pith/document.h"

namespace pith::document {

/// A line that is not blank, on its way to being part of a block. In a format with markup, each
/// block is one line.
struct Line : Block {
  std::uint8_t depth = 0;  ///< How many times over it is quoted.
  bool after_blank = true;

  bool is_plain() const { return kind == BlockKind::prose && part == Part::body; }
};

/// The trimmed lines of plain text that has no zero byte. Fenced code is one line. Quote marks turn
/// into spaces, since they would otherwise land inside sentences.
std::vector<Line> split_lines(std::string& text);

/// The offset of `piece`, which is a view into `text`.
inline std::uint32_t offset_in(std::string_view text, std::string_view piece) {
  return static_cast<std::uint32_t>(piece.data() - text.data());
}

/// Turns the bytes between two lines into one line break and spaces. A blank line would end the
/// sentence.
void close_gap(std::string& text, std::uint32_t begin, std::uint32_t end);

}  // namespace pith::document

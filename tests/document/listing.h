#pragma once

#include <array>
#include <string>
#include <vector>

#include "document/document.h"

namespace pith::document {

/// Each block's text, after its part and kind unless it is prose of the body.
inline std::vector<std::string> listing_of(const Document& document) {
  constexpr std::array parts = {"",          "header: ", "signature: ", "notice: ", "quotation: ",
                                "caption: ", "note: ",   "references: "};
  constexpr std::array kinds = {"", "item: ", "cue: ", "heading ", "code: ", "table: "};
  std::vector<std::string> lines;
  for (const Block& block : document.blocks) {
    std::string line = parts.at(static_cast<std::size_t>(block.part));
    line += kinds.at(static_cast<std::size_t>(block.kind));
    if (block.kind == BlockKind::heading) line += std::to_string(block.level) + ": ";
    lines.push_back(line.append(text_of(document, block)));
  }
  return lines;
}

}  // namespace pith::document

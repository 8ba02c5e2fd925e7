#pragma once

#include <array>
#include <string>
#include <vector>

#include "document/document.h"

namespace pith::test {

/// Each block's text, after its level if it is a heading, its part if that is not the body, or else
/// its kind if that is not prose.
inline std::vector<std::string> labelled_blocks(const Document& document) {
  constexpr std::array kinds = {"", "item: ", "cue: ", "", "code: ", "table: "};
  constexpr std::array parts = {"",          "header: ", "signature: ", "notice: ", "quotation: ",
                                "caption: ", "note: ",   "references: "};
  std::vector<std::string> lines;
  for (const Block& block : document.blocks) {
    std::string label = block.part == Part::body ? kinds.at(static_cast<std::size_t>(block.kind))
                                                 : parts.at(static_cast<std::size_t>(block.part));
    if (block.kind == BlockKind::heading) label = std::to_string(block.level) + ": ";
    lines.push_back(label + document::unwrap(document::text_of(document, block)));
  }
  return lines;
}

}  // namespace pith::test

#include "document/parts.h"

#include <algorithm>

#include "document/document.h"

namespace pith::document {

void mark_parts(Document& document) {
  for (Block& block : document.blocks) {
    if (block.kind != BlockKind::heading || block.level > 0) continue;
    const std::size_t marks = text_of(document, block).find_first_not_of("#=");
    block.level = static_cast<std::uint8_t>(std::clamp<std::size_t>(marks, 1, 6));
  }
}

}  // namespace pith::document

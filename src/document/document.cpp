#include "document/document.h"

#include <utility>

#include "base/ascii.h"
#include "base/strings.h"
#include "text/code_points.h"

namespace pith::document {

std::string unwrap(std::string_view text) {
  text = trim(text);
  std::string flat;
  flat.reserve(text.size());
  std::size_t copied = 0;
  for (std::size_t position = 0; position < text.size(); ++position) {
    if (!is_space(text[position]) || (text[position] == ' ' && !is_space(text[position + 1]))) {
      continue;
    }
    flat += text.substr(copied, position - copied);
    bool line_break = false;
    for (; is_space(text[position]); ++position) {
      line_break = line_break || text[position] == '\n' || text[position] == '\r';
    }
    copied = position;
    if (!line_break || !is_unspaced(text::last_code_point(flat)) ||
        !is_unspaced(code_point_at(text, position).value)) {
      flat += ' ';
    }
  }
  flat += text.substr(copied);
  return flat;
}

std::string with_speaker(std::string_view speaker, std::string_view words) {
  return std::string(speaker).append(speaker.empty() ? "" : ": ").append(words);
}

std::string running_text(const Document& document) {
  std::string text;
  std::int32_t turn = -1;
  for (const Block& block : document.blocks) {
    if (block.part != Part::body || block.kind > BlockKind::heading) continue;
    std::string_view words = text_of(document, block);
    if (block.kind == BlockKind::heading) {
      words.remove_prefix(std::min(words.find_first_not_of("#="), words.size()));
    }
    const bool opens_turn = std::exchange(turn, block.turn) != block.turn;
    append_part(text, "\n",
                with_speaker(opens_turn ? speaker_of(document, block) : "", unwrap(words)));
  }
  return text;
}

}  // namespace pith::document

#include "document/conversation/thread.h"

#include <utility>

#include "document/markup.h"
#include "document/plain_text.h"

namespace pith::document {

void append_message(Document& thread, Turn turn, std::string_view header, std::string body) {
  const auto own_turn = static_cast<std::int32_t>(thread.turns.size());
  thread.turns.push_back(std::move(turn));
  const std::size_t first = thread.blocks.size();
  append_block(thread, BlockKind::table, header);
  if (thread.blocks.size() > first) {
    thread.blocks.back().part = Part::header;
    thread.blocks.back().turn = own_turn;
  }
  const Document message = parse_plain_text(std::move(body), TextKind::mail);
  if (!thread.text.empty()) thread.text += '\n';
  const auto offset = static_cast<std::uint32_t>(thread.text.size());
  thread.text += message.text + '\n';
  for (Block block : message.blocks) {
    block.begin += offset;
    block.end += offset;
    block.turn += own_turn;
    thread.blocks.push_back(block);
  }
  thread.turns.insert(thread.turns.end(), message.turns.begin() + 1, message.turns.end());
}

}  // namespace pith::document

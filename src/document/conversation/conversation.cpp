#include "document/conversation/conversation.h"

namespace pith::document {

void find_turns(Document& document, std::vector<Line>& lines, bool is_mail) {
  if (find_messages(document, lines, is_mail) || find_speech(document, lines)) return;
  if (!is_letter(document.text, lines)) return;
  std::vector<Line*> message;
  message.reserve(lines.size());
  for (Line& line : lines) message.push_back(&line);
  mark_letter(document.text, message);
}

void find_turns(Document& document) {
  if (!document.turns.empty()) return;
  std::vector<Line> lines;
  lines.reserve(document.blocks.size());
  for (const Block& block : document.blocks) {
    Line& line = lines.emplace_back(Line{block});
    if (block.part != Part::quotation) continue;
    line.part = Part::body;
    line.depth = 1;
  }
  find_turns(document, lines);
  document.blocks.clear();
  for (Line& line : lines) {
    if (line.depth > 0 && line.part == Part::body) line.part = Part::quotation;
    document.blocks.push_back(static_cast<const Block&>(line));
  }
}

}  // namespace pith::document

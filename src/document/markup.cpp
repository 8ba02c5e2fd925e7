#include "document/markup.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/ascii.h"
#include "document/document.h"

namespace pith::document {

std::string without_typesetting(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> replacements = {{
      {"\u00A0", " "},
      {"\u00AD", ""},
      {"\u200B", ""},
      {"\uFEFF", ""},
      {"\uFB00", "ff"},
      {"\uFB01", "fi"},
      {"\uFB02", "fl"},
      {"\uFB03", "ffi"},
      {"\uFB04", "ffl"},
  }};
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const auto is_lead_byte = [](unsigned char byte) { return byte >= 0xC2; };
    const std::string_view run(text.begin(),
                               std::find_if(text.begin() + 1, text.end(), is_lead_byte));
    std::pair step(run, run);
    for (const auto& replacement : replacements) {
      if (text.starts_with(replacement.first)) step = replacement;
    }
    plain += step.second;
    text.remove_prefix(step.first.size());
  }
  return plain;
}

void append_block(Document& document, BlockKind kind, std::string_view text, Part part,
                  std::uint8_t level) {
  std::string words = without_typesetting(text);
  const bool keeps_lines =
      kind == BlockKind::code || kind == BlockKind::table || kind == BlockKind::cue;
  words = keeps_lines ? std::string(trim(words)) : unwrap(words);
  if (words.empty()) return;
  if (!document.blocks.empty()) {
    const bool in_list = kind == BlockKind::list_item && document.blocks.back().kind == kind;
    if (!in_list) document.text += '\n';
  }
  if (kind == BlockKind::list_item) document.text += "- ";
  const auto begin = static_cast<std::uint32_t>(document.text.size());
  document.text += words;
  document.blocks.push_back(
      {begin, static_cast<std::uint32_t>(document.text.size()), kind, part, level});
  document.text += '\n';
}

}  // namespace pith::document

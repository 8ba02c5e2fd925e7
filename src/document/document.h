#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "pith/document.h"

namespace pith::document {

inline std::string_view text_of(const Document& document, const Block& block) {
  return std::string_view(document.text).substr(block.begin, block.end - block.begin);
}

/// Which blocks a summary draws on. It takes the first of these that gives it any sentence.
enum class Reach : std::uint8_t { running_text, body, everything };
inline constexpr std::array reaches = {Reach::running_text, Reach::body, Reach::everything};

inline bool is_within(const Block& block, Reach reach) {
  return block.is_running_text() || reach == Reach::everything ||
         (reach == Reach::body && block.part == Part::body);
}

/// Who says a block of a transcript or a chat, or nothing.
inline std::string_view speaker_of(const Document& document, const Block& block) {
  if (block.kind != BlockKind::cue || block.turn < 0) return {};
  return document.turns[block.turn].speaker;
}

/// "Ana: words", or just the words if there is no speaker.
std::string with_speaker(std::string_view speaker, std::string_view words);

/// A piece of a document as it is shown: each run of ASCII white space becomes one space, but a
/// line break between two Chinese or Japanese characters leaves none.
std::string unwrap(std::string_view text);

/// The document as a model should read it: one unwrapped block of its body a line, without code
/// and tables. A turn of speech starts with its speaker.
std::string running_text(const Document& document);

}  // namespace pith::document

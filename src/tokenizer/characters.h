#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace pith::tokenizer {

struct Character {
  /// Negative for bytes that are not UTF-8.
  UChar32 code;
  std::size_t size;
};

/// The character that starts at `offset`, which is inside `text`.
inline Character character_at(std::string_view text, std::size_t offset) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data()) + offset;
  if (*bytes < 0x80) return {*bytes, 1};
  const auto available = static_cast<int>(std::min<std::size_t>(text.size() - offset, 4));
  int size = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, size, available, code);
  return {code, static_cast<std::size_t>(size)};
}

inline bool is_white_space(UChar32 code) {
  return code < 0x80 ? code == ' ' || (code >= '\t' && code <= '\r') : u_isUWhiteSpace(code) != 0;
}

}  // namespace pith::tokenizer

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "text/encoding.h"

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

/// Whether BERT's steps take a character to be in one of the general categories of `mask`. In
/// `tokenizers` they go by the tables of Unicode 8.
inline bool is_in_bert_category(UChar32 code, std::uint32_t mask) {
  if ((U_GET_GC_MASK(code) & mask) == 0) return false;
  std::array<std::uint8_t, U_MAX_VERSION_LENGTH> age{};
  u_charAge(code, age.data());
  return age[0] <= 8;
}

/// The first offset from `offset` on whose character fails `test`.
template <typename Test>
std::size_t skip(std::string_view text, std::size_t offset, const Test& test) {
  while (offset < text.size()) {
    const Character next = character_at(text, offset);
    if (!test(next.code)) break;
    offset += next.size;
  }
  return offset;
}

inline std::string_view without_final_space(std::string_view text) {
  while (!text.empty() && is_white_space(text::last_code_point(text))) {
    text.remove_suffix(U8_LENGTH(text::last_code_point(text)));
  }
  return text;
}

}  // namespace pith::tokenizer

#include "text/code_points.h"

#include <algorithm>

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "text/characters.h"
#include "text/utf8.h"

namespace pith {

CodePoint decode_code_point(std::string_view text, std::size_t position) {
  const text::Decoded next = text::character_at(text, position);
  return {next.or_replacement(), next.size};
}

CodePoint code_point_before(std::string_view text, std::size_t position) {
  if (position == 0) return {};
  std::size_t start = position - 1;
  while (start > 0 && position - start < 4 && U8_IS_TRAIL(text[start])) --start;
  const CodePoint found = code_point_at(text, start);
  return start + found.size == position ? found : CodePoint{0xFFFD, 1};
}

CharacterKind kind_beyond_ascii(char32_t character) {
  const auto category = U_GET_GC_MASK(static_cast<UChar32>(character));
  if ((category & U_GC_LL_MASK) != 0) return CharacterKind::lower;
  if ((category & (U_GC_LU_MASK | U_GC_LT_MASK)) != 0) return CharacterKind::upper;
  if ((category & (U_GC_L_MASK | U_GC_M_MASK)) != 0) return CharacterKind::caseless;
  if ((category & U_GC_ND_MASK) != 0) return CharacterKind::digit;
  const bool space = (category & U_GC_Z_MASK) != 0 || character == 0x85 || character == 0x200B ||
                     character == 0xFEFF;
  return space ? CharacterKind::space : CharacterKind::other;
}

std::size_t count_code_points(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

std::string fold_word(std::string_view word) {
  std::string folded(word);
  for (char& byte : folded) {
    if (!U8_IS_SINGLE(byte)) return fold_text(word);
    if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
  }
  return folded;
}

}  // namespace pith

#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace pith {

/// One character of UTF-8 text. A bad byte is U+FFFD; outside the text both fields are 0.
struct CodePoint {
  char32_t value = 0;
  std::size_t size = 0;
};

CodePoint decode_code_point(std::string_view text, std::size_t position);

inline CodePoint code_point_at(std::string_view text, std::size_t position) {
  if (position >= text.size()) return {};
  const auto byte = static_cast<unsigned char>(text[position]);
  return byte < 0x80 ? CodePoint{byte, 1} : decode_code_point(text, position);
}

CodePoint code_point_before(std::string_view text, std::size_t position);

enum class CharacterKind { space, upper, lower, caseless, digit, other };

CharacterKind kind_beyond_ascii(char32_t character);

/// Combining marks are caseless letters. Zero-width spaces and the byte-order mark are spaces.
inline CharacterKind kind_of(char32_t character) {
  if (character >= 0x80) return kind_beyond_ascii(character);
  if (character >= 'a' && character <= 'z') return CharacterKind::lower;
  if (character == ' ' || (character >= '\t' && character <= '\r')) return CharacterKind::space;
  if (character >= 'A' && character <= 'Z') return CharacterKind::upper;
  return character >= '0' && character <= '9' ? CharacterKind::digit : CharacterKind::other;
}

inline bool is_blank(char32_t character) {
  return kind_of(character) == CharacterKind::space;
}

inline bool is_capital(char32_t character) {
  return character < 0x80 ? character - 'A' < 26 : kind_of(character) == CharacterKind::upper;
}

inline bool is_alphanumeric(char32_t character) {
  const CharacterKind kind = kind_of(character);
  return kind != CharacterKind::space && kind != CharacterKind::other;
}

inline bool is_alphabetic(char32_t character) {
  return is_alphanumeric(character) && kind_of(character) != CharacterKind::digit;
}

/// Chinese and Japanese characters and their punctuation, which take no spaces between them.
inline bool is_unspaced(char32_t character) {
  return (character >= 0x2E80 && character <= 0x9FFF) ||
         (character >= 0xF900 && character <= 0xFAFF) ||
         (character >= 0xFF00 && character <= 0xFF9F) ||
         (character >= 0x20000 && character <= 0x3FFFF);
}

/// The first position from `position` on whose character fails `test`.
template <typename Test>
std::size_t skip_while(std::string_view text, std::size_t position, Test test) {
  for (CodePoint next; (next = code_point_at(text, position)).size != 0 && test(next.value);) {
    position += next.size;
  }
  return position;
}

/// The start of the run of characters that pass `test` and end at `position`.
template <typename Test>
std::size_t skip_back_while(std::string_view text, std::size_t position, Test test) {
  for (CodePoint last; (last = code_point_before(text, position)).size != 0 && test(last.value);) {
    position -= last.size;
  }
  return position;
}

std::size_t count_code_points(std::string_view text);

/// fold_text(), quick for ASCII: the form in which word lists hold a word.
std::string fold_word(std::string_view word);

}  // namespace pith

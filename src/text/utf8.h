#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <unicode/utf8.h>

namespace pith::text {

struct Decoded {
  /// Negative for bytes that are not UTF-8.
  UChar32 code;
  std::size_t size;

  /// With U+FFFD for such bytes.
  char32_t or_replacement() const { return code < 0 ? 0xFFFD : static_cast<char32_t>(code); }
};

/// The character that starts at `offset`, which is inside `text`. Every reader of UTF-8 is built
/// on this one, which is inline for their loops' sake.
inline Decoded character_at(std::string_view text, std::size_t offset) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data()) + offset;
  if (*bytes < 0x80) return {*bytes, 1};
  const std::size_t available = text.size() - offset;
  std::size_t size = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, size, available, code);
  return {code, size};
}

}  // namespace pith::text

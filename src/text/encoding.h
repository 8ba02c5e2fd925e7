#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct UConverter;

namespace pith::text {

/// The offset of the first byte that is not well-formed UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view bytes);

struct ByteOrderMark {
  std::string encoding;
  std::size_t size = 0;
};

std::optional<ByteOrderMark> find_byte_order_mark(std::string_view start);

/// Turns a stream of bytes into UTF-8, piece by piece. What does not decode comes out as bytes
/// that find_invalid_utf8() finds, so that only the record that holds them fails.
class Decoder {
 public:
  /// A name such as "iso-8859-9" or "big5" means what it means in a browser. Throws for a name that
  /// ICU does not know either.
  explicit Decoder(const std::string& encoding);

  /// Whether the bytes are UTF-8 already, and need no append().
  bool is_identity() const { return !converter_; }
  void append(std::string& text, std::string_view bytes, bool last);

 private:
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
};

}  // namespace pith::text

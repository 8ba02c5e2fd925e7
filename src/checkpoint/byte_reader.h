#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "pith/error.h"

namespace pith::checkpoint {

/// Takes fields off the front of untrusted bytes, and never reads past their end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, std::uint64_t start = 0) : rest_(bytes) {
    take(start);
  }

  std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) throw Error("it ends too early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  /// A little-endian number of one to eight bytes.
  std::uint64_t number(std::size_t bytes) {
    std::uint64_t value = 0;
    std::memcpy(&value, take(bytes).data(), bytes);
    return value;
  }

  /// The bytes up to the next line feed, which is taken too.
  std::string_view line() {
    const std::string_view text = take(rest_.find('\n'));
    take(1);
    return text;
  }

 private:
  std::string_view rest_;
};

}  // namespace pith::checkpoint

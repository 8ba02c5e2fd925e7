#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "checkpoint/byte_reader.h"

namespace pith::checkpoint {

/// One of Python's binary pickles, read as data: where Python would import or call something, it
/// only notes that. Its time and memory are bounded by the limit on its size.
class Pickle {
 public:
  enum class Kind {
    /// None, or a number that is a float or has over 64 bits.
    other,
    /// A bool too.
    integer,
    text,
    /// A tuple or a list of `items`.
    sequence,
    /// `items` has keys and values by turns.
    dictionary,
    /// `text` is one of the allowed names.
    name,
    /// The name `text` called with `arguments`. What was then set in the result is in `items`.
    call,
    /// Something kept outside the pickle, which `arguments` describes.
    persistent,
  };

  /// Values may be shared, and may hold themselves.
  struct Value {
    Kind kind = Kind::other;
    std::int64_t integer = 0;
    std::string_view text{};
    const Value* arguments = nullptr;
    std::vector<const Value*> items{};
  };

  /// Takes one pickle off `reader`, whose bytes must outlive it. A name that is not among `allowed`
  /// (such as "collections.OrderedDict") is an error.
  Pickle(ByteReader& reader, std::span<const std::string_view> allowed);
  Pickle(const Pickle&) = delete;

  const Value& root() const { return *root_; }
  const std::deque<Value>& values() const { return values_; }

 private:
  std::deque<Value> values_;
  const Value* root_;
};

}  // namespace pith::checkpoint

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace pith::tokenizer {

/// Finds the keys that start a text. The edges are slots of one hash table, and a node is the slot
/// of the edge that leads to it: a step is one probe, and building is quick enough for every start.
class Trie {
 public:
  /// Empty keys are left out. Of equal keys, the last counts.
  explicit Trie(std::span<const std::string_view> keys = {});

  /// Calls `found(index, size)` for each key that `text` starts with, shortest first. With
  /// `lead`, it finds the keys that are `lead` and then a start of `text`, of that size.
  template <typename Found>
  void for_each_prefix(std::string_view text, const Found& found,
                       std::string_view lead = {}) const {
    std::uint32_t node = root;
    for (const char byte : lead) {
      node = slot_of(edge(node, byte));
      if (slots_[node].edge == vacant) return;
    }
    for (std::size_t size = 0; size < text.size();) {
      node = slot_of(edge(node, text[size++]));
      if (slots_[node].edge == vacant) return;
      if (slots_[node].key >= 0) found(slots_[node].key, size);
    }
  }

 private:
  struct Slot {
    std::uint32_t edge = vacant;  // The parent node, then the byte.
    std::int32_t key = -1;
  };

  static constexpr std::uint32_t vacant = UINT32_MAX;
  static constexpr std::uint32_t root = 1 << 23;

  static std::uint32_t edge(std::uint32_t node, char byte) {
    return node << 8 | static_cast<unsigned char>(byte);
  }

  /// The slot that holds `wanted`, or else the vacant one where it belongs.
  std::uint32_t slot_of(std::uint32_t wanted) const {
    auto slot = static_cast<std::uint32_t>(wanted * 0x9E3779B97F4A7C15U >> 40) & mask_;
    while (slots_[slot].edge != wanted && slots_[slot].edge != vacant) slot = (slot + 1) & mask_;
    return slot;
  }

  bool fill(std::span<const std::string_view> keys, std::size_t capacity);

  std::vector<Slot> slots_;
  std::uint32_t mask_ = 0;
};

}  // namespace pith::tokenizer

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/buffer.h"
#include "tokenizer/tokenizer.h"

namespace pith::model {

using tokenizer::Token;

/// The decoder's own keys and values for one document, as a tree of tokens with a slot each.
/// Beams and drafts are branches, so reordering them copies nothing.
class TokenTree {
 public:
  explicit TokenTree(std::size_t slot_floats) : slot_floats_(slot_floats) {}

  /// Appends a slot for each of `tokens` to `path`, and returns how many of them, from the start,
  /// are filled already. The last `fresh` are new in any case; the caller fills the new ones.
  std::size_t walk(std::span<const Token> tokens, std::size_t fresh, std::vector<float*>& path);

  std::size_t slot_bytes() const { return slot_floats_ * sizeof(float); }

  /// Frees the slots that no walk has passed since the last call.
  void prune();

 private:
  struct Node {
    const float* parent;
    Token token;
    bool visited;
    float* slot;
  };

  float* take_slot();

  std::size_t slot_floats_;
  std::vector<std::vector<Node>> levels_;
  std::vector<kernels::Buffer> blocks_;
  std::vector<float*> free_slots_;
};

}  // namespace pith::model

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/kernels.h"
#include "model/token_tree.h"
#include "model/transformer.h"

namespace pith::model {

/// What the model keeps about one document while it writes.
///
/// A decoder-only model keeps its prompt as others keep the encoder's output, but for the last
/// token, which takes the start token's place.
class Context {
 public:
  Context(const Transformer& model, std::vector<Token> input);

  std::span<const Token> input() const { return input_; }
  /// The size of the input's keys and values.
  std::size_t bytes() const { return layer_bytes_ * layers_; }

 private:
  friend class Forward;
  std::span<const Token> remembered() const { return input().first(tokens_); }
  kernels::KeyValues memory(std::size_t layer) const;

  std::vector<Token> input_;
  int tokens_;
  kernels::Format format_;
  std::size_t layers_;
  std::size_t layer_bytes_;
  kernels::Buffer memory_;
  std::unique_ptr<TokenTree> written_;  // From when the input is read.
};

}  // namespace pith::model

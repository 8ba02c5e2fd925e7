#pragma once

#include <span>
#include <vector>

#include "kernels/kernels.h"
#include "model/token_tree.h"
#include "model/transformer.h"

namespace pith::model {

/// What the model keeps about one document while it writes.
class Context {
 public:
  Context(const Transformer& model, std::vector<Token> input);

  std::span<const Token> input() const { return input_; }
  /// The size of its cross-attention keys and values.
  std::size_t bytes() const { return layer_bytes_ * layers_; }

 private:
  friend class Forward;
  kernels::KeyValues memory(std::size_t layer) const;

  std::vector<Token> input_;
  kernels::Format format_;
  std::size_t layers_;
  std::size_t layer_bytes_;
  kernels::Buffer memory_;
  TokenTree written_;
};

/// Asks what follows each of the last `scored` tokens of a decoder sequence.
struct Query {
  Context* context;
  std::span<const Token> tokens;
  std::size_t scored;
};

/// The forward pass, and the memory it works in. The rows of all documents share each product,
/// with no padding.
class Forward {
 public:
  Forward(const Transformer& model, ThreadPool& pool) : model_(model), kernels_(pool) {}

  /// Runs the encoder, and leaves each context ready to decode.
  void encode(std::span<Context* const> contexts);

  /// Takes over the memory of a context that is finished, for one that is still to come.
  void recycle(Context& context) { spare_memory_.push_back(std::move(context.memory_)); }

  /// The logits, [all scored tokens x vocabulary], valid until the next call. A context's queries
  /// must be adjacent; it keeps the tokens that they pass through and forgets the rest.
  kernels::Rows decode(std::span<const Query> queries);
  /// As decode(), but it stops before the head: [all scored tokens x width].
  kernels::Rows states(std::span<const Query> queries);

 private:
  using Rows = kernels::Rows;

  /// A stack's position bias for every offset within `reach`.
  struct BiasTable {
    kernels::Workspace memory;
    kernels::PositionBias centre;
    int reach = 0;
  };

  /// Lists the tokens that no earlier pass computed.
  void plan(std::span<const Query> queries);

  Rows embed(const Stack& stack);
  /// Adds `block(input)`, projected by `output`, to x, with the norm before or after.
  template <typename Block>
  void residual(Rows x, const Norm& norm, const Linear& output, const Block& block,
                bool maybe_sparse = false);
  void feed_forward(Rows x, const FeedForward& weights);
  /// The result lasts until the next projection.
  Rows project(const Rows& input, const Linear& linear,
               kernels::Activation activation = kernels::Activation::none);
  void normalize(const Rows& input, const Norm& norm, Rows output);
  kernels::PositionBias position_bias(const Stack& stack, BiasTable& table);
  void use_memory(std::size_t layer);

  const Transformer& model_;
  kernels::Kernels kernels_;

  // The rows of this pass.
  std::vector<Token> tokens_;
  std::vector<int> positions_;
  std::vector<Context*> contexts_;
  std::vector<kernels::Segment> segments_;  // One for each context.
  std::vector<float*> slots_;
  std::vector<kernels::Path> paths_;
  std::vector<int> scored_rows_;

  kernels::Workspace hidden_, normed_, wide_, mixed_;
  kernels::Buffer encoder_memory_;
  std::vector<kernels::Buffer> spare_memory_;
  BiasTable encoder_bias_, decoder_bias_;
};

}  // namespace pith::model

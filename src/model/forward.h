#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/kernels.h"
#include "model/context.h"
#include "model/positions.h"
#include "model/shared_start.h"
#include "model/transformer.h"

namespace pith::model {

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
  Forward(const Transformer& model, ThreadPool& pool)
      : model_(model),
        kernels_(pool),
        slot_pool_(std::make_shared<SlotPool>(model.token_floats())) {}

  /// Reads the inputs, and leaves each context ready to decode. Returns the rows it computed.
  std::size_t encode(std::span<Context* const> contexts);

  /// Takes over the memory of a context that is finished, for one that is still to come.
  void recycle(Context& context) { spare_memory_.push_back(std::move(context.memory_)); }

  /// The logits, [all scored tokens x vocabulary], valid until the next call. A context's queries
  /// must be adjacent; it keeps the tokens that they pass through and forgets the rest.
  kernels::Rows decode(std::span<const Query> queries);
  /// As decode(), but it stops before the head: [all scored tokens x width].
  kernels::Rows states(std::span<const Query> queries);

 private:
  using Rows = kernels::Rows;

  /// Lists the inputs' tokens, less any that a prompt shares with an earlier one.
  void plan(std::span<Context* const> contexts);
  /// Lists the tokens that no earlier pass computed.
  void plan(std::span<const Query> queries);

  void run_encoder();
  void read_prompts();

  Rows embed(const Stack& stack);
  /// What a block reads: x, or x normalized.
  Rows block_input(const Stack& stack, Rows x, const Norm& norm);
  /// Adds a block's `result`, projected by `output`, to x.
  void add_block(const Stack& stack, Rows x, const Norm& norm, const Rows& result,
                 const Linear& output, bool maybe_sparse = false);
  /// [queries | keys | values]. Like any projection, it lasts until the next.
  Rows project_heads(const Stack& stack, const Rows& x, const Attention& weights);
  void feed_forward(const Stack& stack, const Rows& x, const FeedForward& weights);
  Rows project(const Rows& input, const Linear& linear,
               kernels::Activation activation = kernels::Activation::none);
  void normalize(const Rows& input, const Norm& norm, Rows output);
  void use_memory(std::size_t layer);

  const Transformer& model_;
  kernels::Kernels kernels_;
  std::shared_ptr<SlotPool> slot_pool_;

  // The rows of this pass.
  std::vector<Token> tokens_;
  std::vector<int> positions_;
  std::vector<Context*> contexts_;
  std::vector<kernels::Segment> segments_;  // One for each context.
  std::vector<float*> slots_;
  std::vector<kernels::Path> paths_;
  std::vector<int> scored_rows_;

  kernels::Workspace hidden_, normed_, wide_, mixed_, rotations_, prompt_scores_;
  kernels::Buffer encoder_memory_;
  std::vector<kernels::Buffer> spare_memory_;
  BiasTable encoder_bias_, decoder_bias_;
  SharedStart shared_start_;
};

}  // namespace pith::model

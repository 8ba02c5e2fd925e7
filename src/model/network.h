#pragma once

#include <span>

#include "model/parameters.h"

namespace pith::model {

/// The rows of a pass. They may come from many sequences, since only attention joins rows.
struct TokenRows {
  std::span<const int> tokens, positions;
};

/// The transformer of every family: the only code that knows the order of its operations.
///
/// `Ops` supplies the operations, on values of [rows x columns]; InferenceOps describes each. No
/// value is read after an operation that may overwrite it, so an Ops may work in place, or keep
/// every value for a backward pass.
///
/// The caller supplies attention, as `attend(projected, layer)`, which returns the heads' outputs.
/// Self-attention gets [queries | keys | values], and cross-attention the queries.
template <typename Ops>
class Network {
 public:
  using Value = typename Ops::Value;

  Network(Ops& ops, const Parameters& parameters) : ops_(ops), parameters_(parameters) {}

  /// The encoder's output, at the decoder's width.
  Value encode(const TokenRows& rows, const auto& self) {
    const Stack& stack = parameters_.encoder;
    Value x = run_layers(stack, stack.layers.size(), rows, self, self);
    x = ops_.dropout(normalize(x, stack.final_norm), stack.shape.dropout.output);
    return parameters_.bridge.weight == absent ? x : ops_.keep(ops_.linear(x, parameters_.bridge));
  }

  /// The [keys | values] that a decoder layer's cross-attention reads.
  Value cross_keys_values(const Value& encoded, std::size_t layer) {
    return ops_.linear(encoded,
                       parameters_.decoder.layers[layer].cross_attention.value().keys_values);
  }

  /// The decoder's last states, for the `scored` rows alone.
  Value decode(const TokenRows& rows, std::span<const int> scored, const auto& self,
               const auto& cross) {
    const Stack& stack = parameters_.decoder;
    const Value x = run_layers(stack, stack.layers.size(), rows, self, cross);
    return ops_.dropout(normalize(ops_.gather(x, scored), stack.final_norm),
                        stack.shape.dropout.output);
  }

  /// A decoder-only model's decode(), for rows of which only the keys and values are wanted. It
  /// stops at the last layer's [queries | keys | values], and returns them.
  Value prefill(const TokenRows& rows, const auto& self) {
    const Stack& stack = parameters_.decoder;
    const Value x = run_layers(stack, stack.layers.size() - 1, rows, self, self);
    return project_heads(stack.shape, stack.layers.back().self_attention, x);
  }

  /// [rows x vocabulary], from the decoder's last states.
  Value token_logits(const Value& x) {
    return ops_.linear(head_input(x), parameters_.output_heads.front().output);
  }

  /// token_logits() up to its last product, which training fuses with the loss.
  Value head_input(Value x) {
    const OutputHead& head = parameters_.output_heads.front();
    if (head.transform.weight != absent) {
      x = ops_.normalize(ops_.linear(x, head.transform, head.shape.transform_activation),
                         head.norm);
    }
    return ops_.scale(x, head.shape.scale);
  }

  /// [rows x labels], from the decoder's last states.
  Value label_logits(const Value& x, const OutputHead& head) {
    return ops_.linear(ops_.tanh(ops_.linear(x, head.transform)), head.output);
  }

 private:
  Value embed(const Stack& stack, const TokenRows& rows) {
    const StackShape& shape = stack.shape;
    Value x = ops_.scale(ops_.embed(stack, rows.tokens), shape.embedding_scale);
    if (stack.token_types != absent) x = ops_.add_first_row(x, stack.token_types);
    if (!shape.names.positions.empty()) x = ops_.add_positions(x, stack, rows.positions);
    if (!shape.rotation.empty()) rotations_ = ops_.rotations(shape, rows.positions);
    return ops_.dropout(normalize(x, stack.embedding_norm), shape.dropout.embedding);
  }

  Value run_layers(const Stack& stack, std::size_t count, const TokenRows& rows, const auto& self,
                   const auto& cross) {
    Value x = embed(stack, rows);
    for (std::size_t index = 0; index < count; ++index) {
      x = ops_.layer(x, [this, &stack, index, &self, &cross](const Value& input) {
        return run_layer(stack, index, input, self, cross);
      });
    }
    return x;
  }

  Value run_layer(const Stack& stack, std::size_t index, Value x, const auto& self,
                  const auto& cross) {
    const StackShape& shape = stack.shape;
    const auto attention = [&](const Attention& block, const auto& attend) {
      const Value attended = attend(project_heads(shape, block, x), index);
      return end_block(shape, block.norm,
                       ops_.add_linear(x, attended, block.output, false, shape.dropout.residual));
    };
    const Layer& layer = stack.layers[index];
    x = attention(layer.self_attention, self);
    if (layer.cross_attention) x = attention(*layer.cross_attention, cross);
    return feed_forward(shape, layer.feed_forward, x);
  }

  Value project_heads(const StackShape& shape, const Attention& block, const Value& x) {
    Value projected = ops_.linear(begin_block(shape, block.norm, x), block.input);
    if (shape.rotation.empty()) return projected;
    return ops_.rotate(projected, rotations_, shape.heads, block);
  }

  Value feed_forward(const StackShape& shape, const FeedForward& block, const Value& x) {
    const Value input = begin_block(shape, block.norm, x);
    Value inner = ops_.linear(input, block.up, shape.activation);
    if (block.gate.weight != absent) inner = ops_.multiply_linear(inner, input, block.gate);
    inner = ops_.dropout(inner, shape.dropout.activation);
    const bool maybe_sparse = shape.activation == kernels::Activation::relu;
    return end_block(shape, block.norm,
                     ops_.add_linear(x, inner, block.down, maybe_sparse, shape.dropout.residual));
  }

  // A block has one norm: before it, or after its result is added to the residual stream.
  Value begin_block(const StackShape& shape, const Norm& norm, const Value& x) {
    return shape.norm_first ? ops_.normalize(x, norm) : x;
  }
  Value end_block(const StackShape& shape, const Norm& norm, const Value& x) {
    return shape.norm_first ? x : normalize(x, norm);
  }

  Value normalize(const Value& x, const Norm& norm) {
    return norm.weight == absent ? x : ops_.normalize_in_place(x, norm);
  }

  Ops& ops_;
  const Parameters& parameters_;
  Value rotations_{};
};

}  // namespace pith::model

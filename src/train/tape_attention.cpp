// The tape's attention, over whole sequences, and its rotary positions.

#include <algorithm>
#include <utility>

#include "model/positions.h"
#include "train/tape.h"

namespace pith::training {

using kernels::Rows;
using Value = Tape::Value;

Value Tape::rotations(const model::StackShape& shape, std::span<const int> positions) {
  const Array waves = arena_.make(static_cast<int>(positions.size()), shape.heads.size);
  model::fill_rotations(positions, shape.rotation, waves.view());
  return {waves, nullptr, nullptr};
}

Value Tape::rotate(const Value& projected, const Value& rotations, const kernels::Heads& heads,
                   const model::Attention& block) {
  Array before_norms;
  if (block.query_norm.weight != model::absent && projected.gradient != nullptr) {
    before_norms = arena_.make(projected.array.rows(), heads.width() + heads.key_width());
    before_norms.view() = projected.view().leftCols(before_norms.columns());
  }
  kernels_.rotate(projected.view(), heads, rotations.view(), view_of(block.query_norm),
                  view_of(block.key_norm));
  const auto backward = [this, sum = projected.gradient, waves = rotations.array, heads, &block,
                         before_norms](Array gradient) {
    // The opposite turn has the opposite sines.
    const Array back = like(waves);
    back.view() = waves.view();
    back.view().leftCols(heads.size / 2) *= -1;
    kernels_.rotate(gradient.view(), heads, back.view(), {}, {});
    if (before_norms) {
      norm_gradient(before_norms.view().leftCols(heads.width()), heads.size, block.query_norm,
                    gradient.view().leftCols(heads.width()));
      norm_gradient(before_norms.view().rightCols(heads.key_width()), heads.size, block.key_norm,
                    gradient.view().middleCols(heads.width(), heads.key_width()));
    }
    add_to(sum, std::move(gradient));
  };
  return record(projected.array, projected.row_keys, projected.gradient != nullptr, backward);
}

void Tape::add_bucket_gradients(const Attention& attention, const Rows& by_offset) {
  const Weight& table = weights_[attention.stack->position_bias];
  const model::RelativePositions& positions = attention.stack->shape.relative_positions.value();
  Rows gradient = table.rows_of(table.gradient);
  const auto reach = static_cast<int>(by_offset.cols() / 2);
  for (int offset = 1 - reach; offset < reach; ++offset) {
    gradient.row(positions.bucket(offset, !attention.causal)) +=
        by_offset.col(reach + offset).transpose();
  }
}

Value Tape::attend(const Value& queries, const Value& keys_values, const Attention& attention) {
  const kernels::Heads& heads = attention.stack->shape.heads;
  const int key_columns = 2 * heads.key_width();
  std::vector<kernels::Segment> stored;
  std::size_t bytes = 0;
  int longest = 0;
  for (const kernels::AttentionSpan& span : attention.spans) {
    stored.push_back({span.first_key, span.keys, {.tokens = span.keys}});
    bytes += stored.back().keys_values.bytes(heads);
    longest = std::max(longest, span.keys);
  }
  auto* next = packed_keys_values_.at_least<std::byte>(bytes);
  std::vector<kernels::Segment> asking;
  for (const kernels::AttentionSpan& span : attention.spans) {
    kernels::KeyValues& memory = stored[asking.size()].keys_values;
    memory.data = std::exchange(next, next + memory.bytes(heads));
    asking.push_back({span.first_query, span.queries, memory});
  }
  const kernels::AttentionOptions options{
      .bias = attention.bias,
      .causal = attention.causal,
      .dropout = next_dropout(attention.stack->shape.dropout.attention, queries.row_keys)};
  const Array output = arena_.make(queries.array.rows(), heads.width());
  kernels_.store_keys_values(keys_values.view().rightCols(key_columns), heads, stored);
  kernels_.attend(queries.view(), heads, asking, options, output.view());

  const auto backward = [=, this](const Array& gradient) {
    const bool self = queries.view().data() == keys_values.view().data();
    const bool learns_bias = attention.bias.first != nullptr &&
                             weights_[attention.stack->position_bias].gradient != nullptr;
    const Array of_queries = like(queries.array);
    const Array of_keys_values = self ? of_queries : like(keys_values.array);
    const Array by_offset = arena_.make(learns_bias ? heads.count : 0, 2 * longest);
    by_offset.view().setZero();
    kernels_.attention_gradient(
        queries.view(), keys_values.view().rightCols(key_columns), heads, attention.spans, options,
        gradient.view(),
        {of_queries.view(), of_keys_values.view().rightCols(key_columns), by_offset.view()});
    if (learns_bias) add_bucket_gradients(attention, by_offset.view());
    add_to(queries.gradient, of_queries);
    if (!self) add_to(keys_values.gradient, of_keys_values);
  };
  return record(output, queries.row_keys,
                queries.gradient != nullptr || keys_values.gradient != nullptr, backward);
}

}  // namespace pith::training

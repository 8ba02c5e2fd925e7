#pragma once

#include <cstdint>

#include "kernels/tasks.h"

// One thread's share of the kernels that only training needs. As in tasks.h, a row may be read up
// to the next multiple of `column_group`, but these write no further than its end.

namespace pith::kernels {

/// A product whose right side is packed block by block as it is needed, since in training both
/// sides change at every update, and each is used both ways round.
struct BlockProductTask {
  /// A block of the right side has at most so many values, which leaves room in the second cache.
  static constexpr int block_floats = 1 << 16;

  /// The "columns" of `left` are the output's rows. One of each side's two strides is 1.
  PackSource left, right;
  /// If not null, it stands in for `left`.
  const SparseRow* sparse;
  int rows, columns, depth;
  int block_steps;
  /// Each "float" of `left` is two bfloat16 steps, and `right` is to be rounded likewise.
  bool pairs;
  /// The chain of multiply-adds goes on from what the output holds.
  bool accumulate;
  const float* bias;
  Activation activation;
  Strided<float> output;
  /// 2 * round_up(columns, column_group) * (block_steps + column_group) floats.
  float* scratch;
};

/// The backward pass of attention, for one document and one head of its keys.
struct AttentionGradientTask {
  /// So many queries' scores exist at a time.
  static constexpr int block_rows = 8 * tile_rows;

  /// Each row of these three has `heads.group` heads side by side.
  Strided<const float> queries, output_gradient;
  Strided<float> query_gradient;
  Strided<const float> keys, values;
  Strided<float> key_gradient, value_gradient;
  int rows, tokens;
  Heads heads;
  bool causal;
  /// Row r adds bias[key - r] to its scores; null for none. Its gradient is added to likewise.
  const float* bias;
  float* bias_gradient;
  Dropout dropout;
  int first_head;
  float* scratch;

  std::size_t scratch_floats() const;
};

/// One update of AdamW (Loshchilov and Hutter, 2019), with all that depends on the step worked out.
struct AdamStep {
  float gradient_scale;  ///< What clipping leaves.
  float beta1, beta2, epsilon;
  float step_size;   ///< The learning rate, over the first moment's bias correction.
  float root_scale;  ///< 1 over the root of the second moment's bias correction.
  float decay;       ///< What weight decay leaves.
};

struct AdamArrays {
  float *weights, *gradients, *means, *squares;
};

}  // namespace pith::kernels

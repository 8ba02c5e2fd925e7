#pragma once

#include <span>
#include <vector>

#include "kernels/kernels.h"

namespace pith::kernels {

/// One side of a product: rows in memory, as they are or transposed.
struct Factor {
  Factor(const Rows& rows)  // NOLINT(google-explicit-constructor)
      : stored{rows.data(), rows.outerStride()},
        rows(static_cast<int>(rows.rows())),
        columns(static_cast<int>(rows.cols())) {}

  Factor transposed() const {
    Factor other = *this;
    std::swap(other.rows, other.columns);
    other.is_transposed = !is_transposed;
    return other;
  }

  /// With what Kernels::compress() gave for the rows in memory. It only saves time.
  Factor listed_by(const SparseRow* lists) const {
    Factor other = *this;
    other.sparse = lists;
    return other;
  }

  Strided<const float> stored;
  int rows, columns;
  bool is_transposed = false;
  const SparseRow* sparse = nullptr;
};

struct ProductOptions {
  /// Adds to what the output holds.
  bool accumulate = false;
  const float* bias = nullptr;
  Activation activation = Activation::none;
};

/// The rows of one document's queries, and of the keys and values that they attend to.
struct AttentionSpan {
  int first_query, queries, first_key, keys;
};

struct AttentionGradients {
  Rows queries, keys_values;
  /// [heads x 2 * reach], where column `reach + offset` is added to; no rows for none.
  Rows bias;
};

/// What a backward pass and an update need. No result depends on the number of threads.
class TrainingKernels : public Kernels {
 public:
  /// With `bfloat16`, dense products round both sides to it, and add in float32.
  TrainingKernels(ThreadPool& pool, bool bfloat16) : Kernels(pool), bfloat16_(bfloat16) {}

  /// `output` needs no padding, so it may be a slice, or a parameter's gradient.
  void multiply(const Factor& left, const Factor& right, const ProductOptions& options,
                Rows output);
  /// The product with `columns`' transpose, where `places` lists a value, and zero elsewhere.
  void multiply_sampled(const Rows& left, const Rows& columns, const SparseRow* places,
                        Rows output);

  /// dropout(input), plus `added` unless that is null. It may work in place.
  void drop(const Rows& input, const Dropout& dropout, const Rows* added, Rows output);
  void activate(Activation activation, const Rows& input, Rows output);
  void add(const Rows& input, Rows sum);
  void multiply_values(const Rows& left, const Rows& right, Rows output);
  /// Adds the sum of the rows to `sums`.
  void add_up(const Rows& rows, float* sums);

  // These turn the gradient of an operation's output into that of its `input`, in place. Those of
  // its weights, unless they are null, are added to.
  void activation_gradient(Activation activation, const Rows& input, Rows gradient);
  /// Each `size` columns are normalized apart.
  void norm_gradient(const Rows& input, int size, const Norm& norm, Rows gradient,
                     float* weight_gradient, float* bias_gradient);

  void attention_gradient(const Rows& queries, const Rows& keys_values, const Heads& heads,
                          std::span<const AttentionSpan> spans, const AttentionOptions& options,
                          const Rows& output_gradient, AttentionGradients gradients);

  /// Gives each row's loss, and turns its logits into the gradient of `weight` times that loss.
  void cross_entropy(Rows logits, std::span<const int> labels, float smoothing, float weight,
                     std::span<float> losses);

  // The size is a multiple of `column_group`.
  double sum_of_squares(std::span<const float> values);
  /// Leaves the gradients at zero.
  void adam_update(const AdamStep& step, const AdamArrays& arrays, std::size_t size);

 private:
  /// Adds up what `action(row, partial sums)` gives, in an order that depends on the rows alone.
  template <typename Action>
  Rows sum_over_rows(int rows, int width, const Action& action);
  const SparseRow* transpose(const SparseRow* lists, int rows, int columns);
  PackSource pair_up(const Factor& left);

  bool bfloat16_;
  Workspace pairs_, partial_sums_;
  std::vector<SparseRow> sparse_columns_;
  std::vector<float> sparse_values_;
  std::vector<std::int32_t> sparse_steps_;
};

}  // namespace pith::kernels

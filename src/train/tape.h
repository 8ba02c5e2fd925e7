#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "train/arena.h"
#include "train/weights.h"

namespace pith::training {

/// The network's operations for training. Each does what InferenceOps describes, and records the
/// step that carries a gradient back through it. A step holds only the arrays that it needs, so all
/// others go back to the arena at once.
class Tape {
 public:
  /// Where the gradient of a value is summed. It is null if no trained weight lies before the
  /// value, and its array is empty until the first term comes.
  using Gradient = std::shared_ptr<Array>;
  /// Dropout's key for each row.
  using RowKeys = std::shared_ptr<const std::vector<std::uint32_t>>;

  struct Value {
    kernels::Rows view() const { return array.view(); }

    Array array;
    Gradient gradient;
    RowKeys row_keys;
  };

  struct Mode {
    bool records = false;
    bool drops = false;
    /// Keeps only each layer's input, and runs the layer again in the backward pass.
    bool recomputes = false;
  };

  /// Where a stack's queries attend, and how.
  struct Attention {
    const model::Stack* stack;
    std::span<const kernels::AttentionSpan> spans;
    bool causal;
    kernels::PositionBias bias{};
  };

  /// The logits of so many rows exist at a time. Each such chunk reads the whole head three times.
  static constexpr int logit_rows = 288;

  Tape(const Weights& weights, kernels::TrainingKernels& kernels)
      : weights_(weights), kernels_(kernels) {}

  /// Starts a pass.
  void begin(Mode mode);
  /// For the rows that are embedded next.
  void use_row_keys(RowKeys keys) { row_keys_ = std::move(keys); }

  Value embed(const model::Stack& stack, std::span<const int> tokens);
  Value scale(const Value& x, float factor);
  Value add_first_row(const Value& x, model::ParameterId table);
  Value add_positions(const Value& x, const model::Stack& stack, std::span<const int> positions);
  Value rotations(const model::StackShape& shape, std::span<const int> positions);
  Value rotate(const Value& projected, const Value& rotations, const kernels::Heads& heads,
               const model::Attention& block);

  Value linear(const Value& x, const model::Linear& linear,
               kernels::Activation activation = kernels::Activation::none);
  Value add_linear(const Value& sum, const Value& x, const model::Linear& linear, bool maybe_sparse,
                   float dropout_rate);
  Value multiply_linear(const Value& factor, const Value& x, const model::Linear& linear);

  Value normalize(const Value& x, const model::Norm& norm);
  Value normalize_in_place(const Value& x, const model::Norm& norm) { return normalize(x, norm); }
  Value gather(const Value& x, std::span<const int> rows);
  static Value keep(const Value& x) { return x; }
  Value dropout(const Value& x, float rate);
  /// `run` must stay valid until the backward pass is over.
  Value layer(const Value& x, const std::function<Value(const Value&)>& run);

  /// `keys_values` ends with [keys | values]. In self-attention it is `queries` itself.
  Value attend(const Value& queries, const Value& keys_values, const Attention& attention);

  /// Gives the loss of each row of linear(x), whose logits never exist all at once. Then it adds
  /// the gradient of `weight` times their sum to the weights' gradients, if the pass records.
  std::vector<float> cross_entropy(const Value& x, const model::Linear& linear,
                                   std::span<const int> labels, float smoothing, float weight);

 private:
  /// Which side of a linear layer a ReLU may have left mostly zero.
  enum class Sparse { neither, input, output };

  /// The value of `result`. If it `learns`, `backward` gets its gradient, and may overwrite that.
  Value record(Array result, RowKeys row_keys, bool learns, std::function<void(Array)> backward);
  /// Runs the steps, the last first, until `count` are left.
  void unwind(std::size_t count);
  void add_to(const Gradient& sum, Array term);
  Array like(const Array& other) { return arena_.make(other.rows(), other.columns()); }
  kernels::Dropout next_dropout(float rate, const RowKeys& keys);
  kernels::Norm view_of(const model::Norm& norm) const;
  void norm_gradient(const kernels::Rows& input, int size, const model::Norm& norm,
                     kernels::Rows gradient);
  Value add_rows(const Value& x, const Weight& table, std::vector<int> rows, int fixed_row);

  Value product(const Value& x, const model::Linear& linear, kernels::Activation activation,
                Sparse sparse);
  void product_gradient(const Value& x, const model::Linear& linear,
                        std::span<const Array> narrowed, const Array& gradient, Sparse sparse);
  void add_bucket_gradients(const Attention& attention, const kernels::Rows& by_offset);

  const Weights& weights_;
  kernels::TrainingKernels& kernels_;
  Arena arena_;
  Mode mode_;
  std::vector<std::function<void()>> steps_;
  RowKeys row_keys_;
  std::uint32_t dropout_sites_ = 0;
  kernels::Buffer packed_keys_values_;
};

}  // namespace pith::training

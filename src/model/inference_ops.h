#pragma once

#include <span>

#include "kernels/kernels.h"
#include "model/packed_weights.h"

namespace pith::model {

/// The network's operations for inference: packed weights, fused epilogues and a few workspaces.
/// An operation overwrites its first argument, unless it names the workspace of its result. Such a
/// result lasts until the next one in that workspace.
class InferenceOps {
 public:
  /// As kernels::Rows, but assigning one moves the view and copies no values.
  class Value {
   public:
    Value() = default;
    Value(kernels::Rows rows)  // NOLINT(google-explicit-constructor)
        : first_(rows.data()),
          rows_(rows.rows()),
          columns_(rows.cols()),
          stride_(rows.outerStride()) {}

    kernels::Rows view() const {
      return kernels::Matrix::Map(first_, rows_, columns_, Eigen::OuterStride<>(stride_));
    }

   private:
    float* first_ = nullptr;
    Eigen::Index rows_ = 0, columns_ = 0, stride_ = 0;
  };

  InferenceOps(const PackedWeights& weights, kernels::Kernels& kernels)
      : weights_(weights), kernels_(kernels) {}

  /// Each token's row of the stack's embedding, in the residual workspace.
  Value embed(const Stack& stack, std::span<const int> tokens);
  static Value scale(Value x, float factor);
  Value add_first_row(Value x, ParameterId table) const;
  /// Adds the stack's learned positions, or else sinusoids.
  Value add_positions(Value x, const Stack& stack, std::span<const int> positions);

  /// What rotate() needs to know of each row's position. It lasts for the pass.
  Value rotations(const StackShape& shape, std::span<const int> positions);
  /// Applies the block's norms, if any, to each query and key head, and rotates the head.
  Value rotate(Value projected, Value rotations, const kernels::Heads& heads,
               const Attention& block);

  /// activation(x W' + b), in the wide workspace.
  Value linear(Value x, const Linear& linear,
               kernels::Activation activation = kernels::Activation::none);
  /// sum + dropout(x W' + b). `maybe_sparse` says that a ReLU may have left `x` mostly zero.
  Value add_linear(Value sum, Value x, const Linear& linear, bool maybe_sparse, float dropout);
  /// factor * (x W' + b), value by value.
  Value multiply_linear(Value factor, Value x, const Linear& linear);

  Value normalize_in_place(Value x, const Norm& norm);
  // These three give their results in the narrow workspace.
  Value normalize(Value x, const Norm& norm);
  Value gather(Value x, std::span<const int> rows);
  /// `x` itself, where linear() will not overwrite it.
  Value keep(Value x);

  /// Only training drops values.
  static Value dropout(Value x, float /*rate*/) { return x; }
  /// Runs one layer. Training may run it again in the backward pass, and keep none of its values.
  static Value layer(Value x, const auto& run) { return run(x); }

 private:
  kernels::Norm view_of(const Norm& norm) const;
  Value product(Value x, const Linear& linear, kernels::Activation activation, kernels::Merge merge,
                Value output, bool maybe_sparse = false);
  kernels::Rows narrow_like(Value x) { return narrow_.shape(x.view().rows(), x.view().cols()); }

  const PackedWeights& weights_;
  kernels::Kernels& kernels_;
  kernels::Workspace residual_, narrow_, wide_, rotations_;
};

}  // namespace pith::model

#pragma once

#include <cstddef>
#include <span>

#include "pith/train.h"
#include "train/weights.h"

namespace pith::training {

/// The share of the peak learning rate, where `progress` and `warmup` are shares of the whole run.
/// These are transformers' schedules.
double rate_factor(Schedule schedule, double progress, double warmup);

/// AdamW with PyTorch's constants, after clipping the gradients' norm to 1.
class Optimizer {
 public:
  Optimizer(const Weights& weights, kernels::TrainingKernels& kernels, double weight_decay);

  /// Applies the gradients, leaves them at zero, and returns the norm that they had. If that is not
  /// finite, nothing else changes. `updates` counts the earlier ones that were applied.
  double update(double learning_rate, std::size_t updates);

  /// The gradients' running means, and then those of their squares.
  std::span<float> moments() const { return {moments_.data<float>(), 2 * size_}; }

 private:
  const Weights& weights_;
  kernels::TrainingKernels& kernels_;
  double weight_decay_;
  std::size_t size_;
  kernels::Buffer moments_;
};

}  // namespace pith::training

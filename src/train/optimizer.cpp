#include "train/optimizer.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pith::training {

double rate_factor(Schedule schedule, double progress, double warmup) {
  if (progress < warmup) return progress / warmup;
  const double done = warmup < 1 ? std::min((progress - warmup) / (1 - warmup), 1.0) : 0;
  switch (schedule) {
    case Schedule::linear:
      return 1 - done;
    case Schedule::cosine:
      return (1 + std::cos(std::numbers::pi * done)) / 2;
    case Schedule::inverse_sqrt:
      return warmup > 0 ? std::sqrt(warmup / progress) : 1;
    case Schedule::constant:
      break;
  }
  return 1;
}

Optimizer::Optimizer(const Weights& weights, kernels::TrainingKernels& kernels, double weight_decay)
    : weights_(weights),
      kernels_(kernels),
      weight_decay_(weight_decay),
      size_(weights.trained().size()),
      moments_(2 * size_ * sizeof(float)) {}

double Optimizer::update(double learning_rate, std::size_t updates) {
  constexpr double beta1 = 0.9;
  constexpr double beta2 = 0.999;
  const std::span<float> gradients = weights_.gradients();
  const double norm = std::sqrt(kernels_.sum_of_squares(gradients));
  if (!std::isfinite(norm)) {
    std::ranges::fill(gradients, 0.0F);
    return norm;
  }
  const auto count = static_cast<double>(updates + 1);
  const auto apply = [&](std::size_t begin, std::size_t end, double decay) {
    float* means = moments_.data<float>() + begin;
    kernels_.adam_update(
        {.gradient_scale = static_cast<float>(std::min(1 / (norm + 1e-6), 1.0)),
         .beta1 = static_cast<float>(beta1),
         .beta2 = static_cast<float>(beta2),
         .epsilon = 1e-8F,
         .step_size = static_cast<float>(learning_rate / (1 - std::pow(beta1, count))),
         .root_scale = static_cast<float>(1 / std::sqrt(1 - std::pow(beta2, count))),
         .decay = static_cast<float>(1 - learning_rate * decay)},
        {weights_.trained().data() + begin, gradients.data() + begin, means, means + size_},
        end - begin);
  };
  apply(0, weights_.decayed_size(), weight_decay_);
  apply(weights_.decayed_size(), size_, 0);
  return norm;
}

}  // namespace pith::training

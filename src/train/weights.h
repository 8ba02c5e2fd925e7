#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "kernels/training_kernels.h"
#include "model/parameters.h"

namespace pith::training {

/// A parameter's float32 master copy.
struct Weight {
  std::size_t size() const { return static_cast<std::size_t>(outputs) * inputs; }
  /// `values` or `gradient`, as it lies in memory.
  kernels::Rows rows_of(float* first) const {
    return kernels::Matrix::Map(first, by_input ? inputs : outputs, by_input ? outputs : inputs);
  }
  /// [outputs x inputs]
  kernels::Factor matrix() const {
    const kernels::Factor stored = rows_of(values);
    return by_input ? stored.transposed() : stored;
  }

  int outputs = 0, inputs = 0;
  /// It lies as [inputs x outputs], so that an input of zero skips a whole row.
  bool by_input = false;
  float* values = nullptr;
  /// Null if it is frozen.
  float* gradient = nullptr;
};

/// LoRA's change to one tensor of a linear parameter (Hu et al., 2021): W + up down.
struct LowRank {
  std::string module;  ///< As transformers names it.
  int first_output = 0;
  Weight down, up;
};

/// A tensor as a checkpoint or an adapter stores it.
struct NamedTensor {
  /// Copies the values, or with `gradient` theirs, in row-major order.
  void read(float* to, bool gradient = false) const;

  std::string name;
  checkpoint::Shape shape;
  const Weight* weight;
  int first_output, outputs;
  bool transposed;
};

/// How many values a model has, which is known before any is read.
struct WeightCounts {
  std::size_t trained = 0, frozen = 0;
};

/// The weights of a model in training. The trained ones lie in one array, for the optimizer.
class Weights {
 public:
  /// With a `lora_rank`, all parameters are frozen, and each matrix of the layers gets a LowRank.
  /// `parameters` must outlive it.
  Weights(const model::Parameters& parameters, int lora_rank, std::uint64_t seed, ThreadPool& pool);

  /// It counts a tied tensor once, even if the checkpoint's two copies turn out to differ.
  static WeightCounts count(const model::Parameters& parameters, int lora_rank);

  const model::Parameters& parameters() const { return parameters_; }
  /// Tied parameters are one weight. An absent one has no values.
  const Weight& operator[](model::ParameterId id) const {
    return id == model::absent ? none_ : weights_[originals_[id]];
  }
  std::span<const LowRank> low_ranks(model::ParameterId id) const { return low_ranks_[id]; }

  std::span<float> trained() const { return {trained_.data<float>(), trained_size_}; }
  std::span<float> gradients() const { return {gradients_.data<float>(), trained_size_}; }
  /// Weight decay applies to so many of trained(). Biases and norms come after them.
  std::size_t decayed_size() const { return decayed_size_; }

  /// Every parameter's tensors.
  std::vector<NamedTensor> model_tensors() const;
  /// LoRA's, named as PEFT names them.
  std::vector<NamedTensor> adapter_tensors() const;
  /// The median, over the layers' matrices, of the root of their values' mean square.
  double typical_size() const;

 private:
  void find_ties();
  void add_low_ranks(int rank);
  void lay_out(bool frozen);

  const model::Parameters& parameters_;
  // These three are indexed by ParameterId.
  std::vector<model::ParameterId> originals_;
  std::vector<Weight> weights_;
  std::vector<std::vector<LowRank>> low_ranks_;
  Weight none_;
  kernels::Buffer trained_, gradients_, frozen_;
  std::size_t trained_size_ = 0, decayed_size_ = 0;
};

}  // namespace pith::training

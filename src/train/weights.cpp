#include "train/weights.h"

#include <algorithm>
#include <cmath>

#include "train/random.h"

namespace pith::training {
namespace {

using kernels::Matrix;
using model::absent;
using model::Parameter;
using model::ParameterId;
using Role = Parameter::Role;

/// Kernels read whole vectors, so each weight is padded with zeros.
std::size_t padded(std::size_t size) {
  return kernels::round_up(size, kernels::column_group);
}

/// Calls `action(stack, id)` for each matrix of the layers.
void for_each_matrix(const model::Parameters& parameters, const auto& action) {
  for (const model::Stack* stack : {&parameters.encoder, &parameters.decoder}) {
    for (const auto& [self, cross, feed_forward] : stack->layers) {
      std::vector linears{self.input, self.output, feed_forward.up, feed_forward.gate,
                          feed_forward.down};
      if (cross) linears.insert(linears.end(), {cross->input, cross->keys_values, cross->output});
      for (const model::Linear& linear : linears) {
        if (linear.weight != absent) action(*stack, linear.weight);
      }
    }
  }
}

std::vector<float> values_of(const model::Parameters& parameters, ParameterId id) {
  std::vector<float> values(parameters.list[id].size());
  parameters.read(id, values.data());
  return values;
}

/// As PEFT starts it: uniform within 1 / sqrt(inputs).
void randomize(const Weight& down, std::uint64_t seed, std::string_view module) {
  const double limit = 1 / std::sqrt(down.inputs);
  const std::uint64_t name = hash_of(module);
  for (std::size_t index = 0; index < down.size(); ++index) {
    const auto bits = static_cast<double>(draw(seed, Draw::adapter, name, index) >> 11);
    down.values[index] = static_cast<float>(limit * (bits * 0x1p-52 - 1));
  }
}

}  // namespace

void NamedTensor::read(float* to, bool gradient) const {
  const kernels::Rows stored = weight->rows_of(gradient ? weight->gradient : weight->values);
  const auto copy = [&](const auto& part) {
    if (transposed == weight->by_input) {
      Matrix::Map(to, part.rows(), part.cols()) = part;
    } else {
      Matrix::Map(to, part.cols(), part.rows()) = part.transpose();
    }
  };
  weight->by_input ? copy(stored.middleCols(first_output, outputs))
                   : copy(stored.middleRows(first_output, outputs));
}

WeightCounts Weights::count(const model::Parameters& parameters, int lora_rank) {
  WeightCounts counts;
  for (const Parameter& parameter : parameters.list) {
    if (parameter.copy_of != absent) continue;
    (lora_rank > 0 || parameter.fixed ? counts.frozen : counts.trained) += parameter.size();
  }
  for_each_matrix(parameters, [&](const model::Stack& /*stack*/, ParameterId id) {
    const Parameter& matrix = parameters.list[id];
    counts.trained += lora_rank * (matrix.outputs() + matrix.slices.size() * matrix.inputs);
  });
  return counts;
}

Weights::Weights(const model::Parameters& parameters, int lora_rank, std::uint64_t seed,
                 ThreadPool& pool)
    : parameters_(parameters), low_ranks_(parameters.list.size()) {
  for (const Parameter& parameter : parameters.list) {
    for (const Parameter::Slice& slice : parameter.slices) {
      parameters.tensors.require(slice.tensor, slice.stored_shape);
    }
    weights_.push_back({parameter.outputs(), parameter.inputs});
  }
  for (const model::Stack* stack : {&parameters.encoder, &parameters.decoder}) {
    for (const model::Layer& layer : stack->layers) {
      weights_[layer.feed_forward.down.weight].by_input =
          stack->shape.activation == kernels::Activation::relu;
    }
  }
  find_ties();
  if (lora_rank > 0) add_low_ranks(lora_rank);
  lay_out(lora_rank > 0);

  pool.run(weights_.size(), [&](std::size_t index, int) {
    const auto id = static_cast<ParameterId>(index);
    const Weight& weight = weights_[id];
    if (originals_[id] != id) return;
    if (weight.by_input) {
      weight.rows_of(weight.values) =
          Matrix::Map(values_of(parameters, id).data(), weight.outputs, weight.inputs).transpose();
    } else {
      parameters.read(id, weight.values);
    }
    for (const LowRank& change : low_ranks_[id]) randomize(change.down, seed, change.module);
  });
}

void Weights::find_ties() {
  for (ParameterId id = 0; id < std::ssize(weights_); ++id) {
    const ParameterId twin = parameters_.list[id].copy_of;
    const bool tied = twin != absent && values_of(parameters_, id) == values_of(parameters_, twin);
    originals_.push_back(tied ? originals_[twin] : id);
  }
}

void Weights::add_low_ranks(int rank) {
  if (parameters_.architecture.shares_layers) {
    throw Error(
        "the model's encoder and decoder share their layers, which an adapter cannot change",
        "drop `lora`");
  }
  for_each_matrix(parameters_, [&](const model::Stack& stack, ParameterId id) {
    const Parameter& parameter = parameters_.list[id];
    int first = 0;
    for (const Parameter::Slice& slice : parameter.slices) {
      std::string module = slice.tensor.substr(0, slice.tensor.rfind('.'));
      // GPT-2's own checkpoint leaves out the name of the stack.
      if (!module.starts_with(stack.shape.root)) module.insert(0, stack.shape.root);
      low_ranks_[id].push_back({module, first, {rank, parameter.inputs}, {slice.outputs, rank}});
      first += slice.outputs;
    }
  });
}

void Weights::lay_out(bool frozen) {
  std::vector<Weight*> decayed, undecayed, fixed;
  for (ParameterId id = 0; id < std::ssize(weights_); ++id) {
    if (originals_[id] != id) continue;
    const Parameter& parameter = parameters_.list[id];
    const bool decays = parameter.role != Role::bias && parameter.role != Role::norm_weight;
    (frozen || parameter.fixed ? fixed : decays ? decayed : undecayed).push_back(&weights_[id]);
    for (LowRank& change : low_ranks_[id])
      decayed.insert(decayed.end(), {&change.down, &change.up});
  }
  const auto size_of = [](const std::vector<Weight*>& weights) {
    std::size_t size = 0;
    for (const Weight* weight : weights) size += padded(weight->size());
    return size;
  };
  const auto room_for = [](std::size_t size) {
    return kernels::Buffer((size + kernels::column_group) * sizeof(float));
  };
  decayed_size_ = size_of(decayed);
  trained_size_ = decayed_size_ + size_of(undecayed);
  trained_ = room_for(trained_size_);
  gradients_ = room_for(trained_size_);
  frozen_ = room_for(size_of(fixed));

  decayed.insert(decayed.end(), undecayed.begin(), undecayed.end());
  std::size_t at = 0;
  for (Weight* weight : decayed) {
    weight->values = trained_.data<float>() + at;
    weight->gradient = gradients_.data<float>() + at;
    at += padded(weight->size());
  }
  at = 0;
  for (Weight* weight : fixed) {
    weight->values = frozen_.data<float>() + at;
    at += padded(weight->size());
  }
}

std::vector<NamedTensor> Weights::model_tensors() const {
  std::vector<NamedTensor> tensors;
  for (ParameterId id = 0; id < std::ssize(weights_); ++id) {
    const Parameter& parameter = parameters_.list[id];
    int first = 0;
    for (const Parameter::Slice& slice : parameter.slices) {
      tensors.push_back({slice.tensor, slice.stored_shape, &(*this)[id], first, slice.outputs,
                         parameter.transposed});
      first += slice.outputs;
    }
  }
  return tensors;
}

std::vector<NamedTensor> Weights::adapter_tensors() const {
  std::vector<NamedTensor> tensors;
  for (const std::vector<LowRank>& changes : low_ranks_) {
    for (const LowRank& change : changes) {
      for (const Weight* factor : {&change.down, &change.up}) {
        const char* ending = factor == &change.down ? ".lora_A.weight" : ".lora_B.weight";
        const checkpoint::Shape shape{std::uint64_t(factor->outputs),
                                      std::uint64_t(factor->inputs)};
        tensors.push_back({"base_model.model." + change.module + ending, shape, factor, 0,
                           factor->outputs, false});
      }
    }
  }
  return tensors;
}

double Weights::typical_size() const {
  std::vector<double> sizes;
  for_each_matrix(parameters_, [&](const model::Stack& /*stack*/, ParameterId id) {
    const Weight& weight = (*this)[id];
    // An even sample is enough.
    const std::size_t stride = weight.size() / 4096 | 1;
    double squares = 0;
    std::size_t count = 0;
    for (std::size_t at = 0; at < weight.size(); at += stride, ++count) {
      squares += double{weight.values[at]} * weight.values[at];
    }
    sizes.push_back(std::sqrt(squares / static_cast<double>(count)));
  });
  std::ranges::sort(sizes);
  return sizes[sizes.size() / 2];
}

}  // namespace pith::training

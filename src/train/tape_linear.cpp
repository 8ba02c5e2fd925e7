// The tape's linear layers, with LoRA inside them.

#include "train/tape.h"

namespace pith::training {

using kernels::Activation;
using kernels::Factor;
using kernels::Rows;
using Value = Tape::Value;

/// `activation` is none or ReLU, whose output tells where its gradient passes.
Value Tape::product(const Value& x, const model::Linear& linear, Activation activation,
                    Sparse sparse) {
  const Weight& weight = weights_[linear.weight];
  const Array output = arena_.make(x.array.rows(), weight.outputs);
  std::vector<Array> narrowed;  // x down', for each LowRank.
  for (const LowRank& change : weights_.low_ranks(linear.weight)) {
    const Array& narrow = narrowed.emplace_back(arena_.make(output.rows(), change.down.outputs));
    kernels_.multiply(x.view(), change.down.matrix().transposed(), {}, narrow.view());
    kernels_.multiply(narrow.view(), change.up.matrix().transposed(), {},
                      output.view().middleCols(change.first_output, change.up.outputs));
  }
  const auto* lists = sparse == Sparse::input ? kernels_.compress(x.view()) : nullptr;
  kernels_.multiply(Factor(x.view()).listed_by(lists), weight.matrix().transposed(),
                    {!narrowed.empty(), weights_[linear.bias].values, activation}, output.view());

  const bool trained = weight.gradient != nullptr || !narrowed.empty();
  const Array passed = activation == Activation::relu ? output : Array();
  return record(output, x.row_keys, trained || x.gradient != nullptr,
                [this, x, linear, narrowed, passed, sparse](const Array& gradient) {
                  if (passed) {
                    kernels_.activation_gradient(Activation::relu, passed.view(), gradient.view());
                  }
                  product_gradient(x, linear, narrowed, gradient, sparse);
                });
}

void Tape::product_gradient(const Value& x, const model::Linear& linear,
                            std::span<const Array> narrowed, const Array& gradient, Sparse sparse) {
  const Weight& weight = weights_[linear.weight];
  if (float* bias = weights_[linear.bias].gradient) kernels_.add_up(gradient.view(), bias);
  const auto* lists = sparse == Sparse::neither
                          ? nullptr
                          : kernels_.compress(sparse == Sparse::input ? x.view() : gradient.view());
  const Factor input = Factor(x.view()).listed_by(sparse == Sparse::input ? lists : nullptr);
  const Factor above =
      Factor(gradient.view()).listed_by(sparse == Sparse::output ? lists : nullptr);
  const auto learn = [&](const Weight& learner, const Factor& from, const Factor& to) {
    kernels_.multiply((learner.by_input ? from : to).transposed(), learner.by_input ? to : from,
                      {.accumulate = true}, learner.rows_of(learner.gradient));
  };
  if (weight.gradient != nullptr) learn(weight, input, above);

  if (x.gradient != nullptr) {
    const bool first_term = !*x.gradient;
    if (first_term) *x.gradient = like(x.array);
    if (first_term && input.sparse != nullptr && weight.by_input) {
      // Where the input is zero, the ReLU before it would stop the gradient anyway.
      kernels_.multiply_sampled(gradient.view(), weight.rows_of(weight.values), lists,
                                x.gradient->view());
    } else {
      kernels_.multiply(above, weight.matrix(), {.accumulate = !first_term}, x.gradient->view());
    }
  }

  for (std::size_t index = 0; index < narrowed.size(); ++index) {
    const LowRank& change = weights_.low_ranks(linear.weight)[index];
    const Rows part = gradient.view().middleCols(change.first_output, change.up.outputs);
    const Array narrow = like(narrowed[index]);
    kernels_.multiply(part, change.up.matrix(), {}, narrow.view());
    learn(change.up, narrowed[index].view(), part);
    learn(change.down, x.view(), narrow.view());
    if (x.gradient == nullptr) continue;
    kernels_.multiply(narrow.view(), change.down.matrix(), {.accumulate = true},
                      x.gradient->view());
  }
}

Value Tape::linear(const Value& x, const model::Linear& linear, Activation activation) {
  if (activation == Activation::relu) return product(x, linear, activation, Sparse::output);
  Value sums = product(x, linear, Activation::none, Sparse::neither);
  if (activation == Activation::none) return sums;
  const Array output = sums.gradient != nullptr ? like(sums.array) : sums.array;
  kernels_.activate(activation, sums.view(), output.view());
  return record(output, x.row_keys, sums.gradient != nullptr,
                [this, sums, activation](Array gradient) {
                  kernels_.activation_gradient(activation, sums.view(), gradient.view());
                  add_to(sums.gradient, std::move(gradient));
                });
}

Value Tape::add_linear(const Value& sum, const Value& x, const model::Linear& linear,
                       bool maybe_sparse, float dropout_rate) {
  const Value term =
      product(x, linear, Activation::none, maybe_sparse ? Sparse::input : Sparse::neither);
  const kernels::Dropout dropout = next_dropout(dropout_rate, x.row_keys);
  const Rows added = sum.view();
  kernels_.drop(term.view(), dropout, &added, term.view());
  return record(term.array, x.row_keys, sum.gradient != nullptr || term.gradient != nullptr,
                [this, of_sum = sum.gradient, of_term = term.gradient, keys = x.row_keys,
                 dropout](Array gradient) {
                  Array kept = like(gradient);
                  kernels_.drop(gradient.view(), dropout, nullptr, kept.view());
                  add_to(of_term, std::move(kept));
                  add_to(of_sum, std::move(gradient));
                });
}

Value Tape::multiply_linear(const Value& factor, const Value& x, const model::Linear& linear) {
  const Value gate = product(x, linear, Activation::none, Sparse::neither);
  const Array output = like(gate.array);
  kernels_.multiply_values(factor.view(), gate.view(), output.view());
  return record(output, x.row_keys, factor.gradient != nullptr || gate.gradient != nullptr,
                [this, factor, gate](Array gradient) {
                  Array of_gate = like(gradient);
                  kernels_.multiply_values(gradient.view(), factor.view(), of_gate.view());
                  kernels_.multiply_values(gradient.view(), gate.view(), gradient.view());
                  add_to(gate.gradient, std::move(of_gate));
                  add_to(factor.gradient, std::move(gradient));
                });
}

}  // namespace pith::training

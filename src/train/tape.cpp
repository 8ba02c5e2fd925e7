// The tape itself, and the operations on single rows.

#include "train/tape.h"

#include <numeric>
#include <utility>

#include "model/positions.h"

namespace pith::training {

using kernels::Rows;
using Value = Tape::Value;

void Tape::begin(Mode mode) {
  mode_ = mode;
  steps_.clear();
  dropout_sites_ = 0;
}

Value Tape::record(Array result, RowKeys row_keys, bool learns,
                   std::function<void(Array)> backward) {
  if (!mode_.records || !learns) return {std::move(result), nullptr, std::move(row_keys)};
  const auto gradient = std::make_shared<Array>();
  steps_.emplace_back([gradient, backward = std::move(backward)] {
    if (*gradient) backward(std::exchange(*gradient, {}));
  });
  return {std::move(result), gradient, std::move(row_keys)};
}

void Tape::unwind(std::size_t count) {
  while (steps_.size() > count) {
    const std::function<void()> step = std::move(steps_.back());
    steps_.pop_back();
    step();
  }
}

void Tape::add_to(const Gradient& sum, Array term) {
  if (sum == nullptr) return;
  if (*sum) return kernels_.add(term.view(), sum->view());
  *sum = std::move(term);
}

Value Tape::layer(const Value& x, const std::function<Value(const Value&)>& run) {
  if (!mode_.records || !mode_.recomputes) return run(x);
  const std::uint32_t first_site = dropout_sites_;
  mode_.records = false;
  const Value output = run(x);
  mode_.records = true;
  return record(output.array, x.row_keys, true, [this, x, run, first_site](Array gradient) {
    const std::size_t mark = steps_.size();
    dropout_sites_ = first_site;
    add_to(run(x).gradient, std::move(gradient));
    unwind(mark);
  });
}

/// Adds a row of `table` to each row of `x`, in place. `fixed_row` gets no gradient.
Value Tape::add_rows(const Value& x, const Weight& table, std::vector<int> rows, int fixed_row) {
  const Rows values = table.rows_of(table.values);
  Rows sums = x.view();
  for (Eigen::Index row = 0; row < sums.rows(); ++row) sums.row(row) += values.row(rows[row]);
  if (table.gradient == nullptr) return x;
  return record(
      x.array, x.row_keys, true,
      [this, before = x.gradient, &table, rows = std::move(rows), fixed_row](Array above) {
        Rows gradient = table.rows_of(table.gradient);
        for (int row = 0; row < above.rows(); ++row) {
          if (rows[row] != fixed_row) gradient.row(rows[row]) += above.view().row(row);
        }
        add_to(before, std::move(above));
      });
}

Value Tape::embed(const model::Stack& stack, std::span<const int> tokens) {
  const Array zeros = arena_.make(static_cast<int>(tokens.size()), stack.shape.width);
  zeros.view().setZero();
  return add_rows({zeros, nullptr, row_keys_}, weights_[stack.embedding],
                  {tokens.begin(), tokens.end()}, stack.shape.fixed_token.value_or(-1));
}

Value Tape::add_first_row(const Value& x, model::ParameterId table) {
  return add_rows(x, weights_[table], std::vector<int>(x.array.rows()), -1);
}

Value Tape::add_positions(const Value& x, const model::Stack& stack,
                          std::span<const int> positions) {
  if (stack.positions == model::absent) {
    const Array waves = like(x.array);
    model::fill_sinusoids(positions, waves.view());
    kernels_.add(waves.view(), x.view());
    return x;
  }
  const int first = stack.shape.first_position_row;
  std::vector<int> rows(positions.begin(), positions.end());
  for (int& row : rows) row += first;
  return add_rows(x, weights_[stack.positions], std::move(rows), first - 1);
}

Value Tape::scale(const Value& x, float factor) {
  if (factor == 1) return x;
  x.view() *= factor;
  return record(x.array, x.row_keys, x.gradient != nullptr,
                [this, before = x.gradient, factor](Array gradient) {
                  gradient.view() *= factor;
                  add_to(before, std::move(gradient));
                });
}

kernels::Dropout Tape::next_dropout(float rate, const RowKeys& keys) {
  return mode_.drops ? kernels::Dropout{rate, keys->data(), dropout_sites_++} : kernels::Dropout{};
}

Value Tape::dropout(const Value& x, float rate) {
  const kernels::Dropout dropout = next_dropout(rate, x.row_keys);
  if (dropout.rate == 0) return x;
  kernels_.drop(x.view(), dropout, nullptr, x.view());
  return record(x.array, x.row_keys, x.gradient != nullptr,
                [this, before = x.gradient, keys = x.row_keys, dropout](Array gradient) {
                  kernels_.drop(gradient.view(), dropout, nullptr, gradient.view());
                  add_to(before, std::move(gradient));
                });
}

kernels::Norm Tape::view_of(const model::Norm& norm) const {
  return {weights_[norm.weight].values, weights_[norm.bias].values, norm.epsilon};
}

void Tape::norm_gradient(const Rows& input, int size, const model::Norm& norm, Rows gradient) {
  kernels_.norm_gradient(input, size, view_of(norm), gradient, weights_[norm.weight].gradient,
                         weights_[norm.bias].gradient);
}

Value Tape::normalize(const Value& x, const model::Norm& norm) {
  const Array output = like(x.array);
  kernels_.normalize(x.view(), view_of(norm), output.view());
  const bool learns = x.gradient != nullptr || weights_[norm.weight].gradient != nullptr;
  return record(output, x.row_keys, learns, [this, x, norm](Array gradient) {
    norm_gradient(x.view(), x.array.columns(), norm, gradient.view());
    add_to(x.gradient, std::move(gradient));
  });
}

Value Tape::gather(const Value& x, std::span<const int> rows) {
  const Array output = arena_.make(static_cast<int>(rows.size()), x.array.columns());
  const auto keys = std::make_shared<std::vector<std::uint32_t>>();
  for (int row = 0; row < output.rows(); ++row) {
    output.view().row(row) = x.view().row(rows[row]);
    keys->push_back((*x.row_keys)[rows[row]]);
  }
  return record(output, keys, x.gradient != nullptr,
                [this, sum = x.gradient, all = x.array.rows(),
                 rows = std::vector(rows.begin(), rows.end())](const Array& gradient) {
                  if (!*sum) (*sum = arena_.make(all, gradient.columns())).view().setZero();
                  for (int row = 0; row < gradient.rows(); ++row) {
                    sum->view().row(rows[row]) += gradient.view().row(row);
                  }
                });
}

std::vector<float> Tape::cross_entropy(const Value& x, const model::Linear& linear,
                                       std::span<const int> labels, float smoothing, float weight) {
  const int count = x.array.rows();
  std::vector<float> losses(count);
  for (int first = 0, chunks = kernels::divide_up(count, logit_rows); chunks > 0; --chunks) {
    std::vector<int> rows(kernels::divide_up(count - first, chunks));
    std::iota(rows.begin(), rows.end(), first);
    const std::size_t mark = steps_.size();
    const Value logits = this->linear(gather(x, rows), linear);
    kernels_.cross_entropy(logits.view(), labels.subspan(first), smoothing, weight,
                           std::span(losses).subspan(first));
    add_to(logits.gradient, logits.array);
    unwind(mark);
    first += static_cast<int>(rows.size());
  }
  unwind(0);
  return losses;
}

}  // namespace pith::training

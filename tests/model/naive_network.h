#pragma once

#include <cmath>
#include <deque>
#include <numeric>
#include <vector>

#include "kernels/matrix.h"
#include "model/network.h"

namespace pith::model {

using kernels::Matrix;

/// The plain float32 twin of InferenceOps. As a backward pass needs, it reads the parameters
/// themselves, and keeps every result where nothing can change it.
class NaiveOps {
 public:
  using Value = const Matrix*;

  explicit NaiveOps(const Parameters& parameters) : parameters_(parameters) {}

  Value embed(const Stack& stack, std::span<const int> tokens) {
    return gather(record(read(stack.embedding)), tokens);
  }
  Value scale(Value x, float factor) { return record(*x * factor); }
  Value add_first_row(Value x, ParameterId table) {
    return record(x->rowwise() + read(table).row(0));
  }
  Value add_positions(Value x, const Stack& stack, std::span<const int> positions) {
    const Eigen::Index half = (x->cols() + 1) / 2;
    const Matrix learned = read(stack.positions);
    return record(*x + tabulate(x->rows(), x->cols(), [&](auto row, auto column) {
      if (learned.size() > 0)
        return learned(stack.shape.first_position_row + positions[row], column);
      const double angle = positions[row] / std::pow(1e4, 2.0 * (column % half) / x->cols());
      return static_cast<float>(column < half ? std::sin(angle) : std::cos(angle));
    }));
  }

  Value rotations(const StackShape& shape, std::span<const int> positions) {
    return record(
        tabulate(std::ssize(positions), std::ssize(shape.rotation), [&](auto row, auto pair) {
          return static_cast<float>(positions[row]) * shape.rotation[pair];
        }));
  }
  Value rotate(Value projected, Value angles, const kernels::Heads& heads, const Attention& block) {
    Matrix rotated = *projected;
    for (int head = 0; head < heads.count + heads.key_count(); ++head) {
      Value x = record(projected->middleCols(head * heads.size, heads.size));
      const Norm& norm = head < heads.count ? block.query_norm : block.key_norm;
      if (norm.weight != absent) x = normalize(x, norm);
      const auto first = x->leftCols(heads.size / 2).array();
      const auto second = x->rightCols(heads.size / 2).array();
      rotated.middleCols(head * heads.size, heads.size)
          << first * angles->array().cos() - second * angles->array().sin(),
          second * angles->array().cos() + first * angles->array().sin();
    }
    return record(rotated);
  }

  Value linear(Value x, const Linear& linear,
               kernels::Activation activation = kernels::Activation::none) {
    const Value product = add_bias(x->lazyProduct(read(linear.weight).transpose()), linear.bias);
    return record(product->unaryExpr([&](float value) { return activate(activation, value); }));
  }
  Value add_linear(Value sum, Value x, const Linear& layer, bool /*maybe_sparse*/,
                   float /*dropout*/) {
    return record(*sum + *linear(x, layer));
  }
  Value multiply_linear(Value factor, Value x, const Linear& layer) {
    return record(factor->cwiseProduct(*linear(x, layer)));
  }

  Value normalize(Value x, const Norm& norm) {
    const Matrix weight = read(norm.weight).transpose();
    Matrix normed = *x;
    for (auto row : normed.rowwise()) {
      if (norm.bias != absent) row.array() -= row.mean();
      row = row.cwiseProduct(weight) / std::sqrt(row.array().square().mean() + norm.epsilon);
    }
    return add_bias(normed, norm.bias);
  }
  Value normalize_in_place(Value x, const Norm& norm) { return normalize(x, norm); }
  Value gather(Value x, std::span<const int> rows) {
    return record(tabulate(std::ssize(rows), x->cols(),
                           [&](auto row, auto column) { return (*x)(rows[row], column); }));
  }
  static Value keep(Value x) { return x; }
  static Value dropout(Value x, float /*rate*/) { return x; }
  static Value layer(Value x, const auto& run) { return run(x); }

  /// Attention over a whole sequence. `keys_values` ends with [keys | values]. Self-attention has
  /// its stack's position bias.
  Value attend(Value queries, Value keys_values, const Stack& stack, bool causal) {
    const kernels::Heads& heads = stack.shape.heads;
    const Matrix keys = keys_values->rightCols(2 * heads.key_width());
    const Matrix values = keys_values->rightCols(heads.key_width());
    const Matrix bias = read(queries == keys_values ? stack.position_bias : absent);
    Matrix output(queries->rows(), heads.width());
    for (int head = 0; head < heads.count; ++head) {
      const int shared = head / heads.group * heads.size;
      Matrix weights = tabulate(queries->rows(), keys.rows(), [&](int query, int key) {
        if (causal && key > query) return -INFINITY;
        const float score = heads.scale * queries->row(query)
                                              .segment(head * heads.size, heads.size)
                                              .dot(keys.row(key).segment(shared, heads.size));
        if (bias.size() == 0) return score;
        return score + bias(stack.shape.relative_positions->bucket(key - query, !causal), head);
      });
      for (auto row : weights.rowwise()) {
        row = (row.array() - row.maxCoeff()).exp();
        row /= row.sum();
      }
      output.middleCols(head * heads.size, heads.size) =
          record(weights)->lazyProduct(values.middleCols(shared, heads.size));
    }
    return record(output);
  }

 private:
  static Matrix tabulate(Eigen::Index rows, Eigen::Index columns, const auto& value_at) {
    Matrix table(rows, columns);
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) table(row, column) = value_at(row, column);
    }
    return table;
  }

  static float activate(kernels::Activation activation, float x) {
    using enum kernels::Activation;
    if (activation == relu) return std::max(x, 0.0F);
    if (activation == silu) return x / (1 + std::exp(-x));
    if (activation == gelu) return x / 2 * (1 + std::erf(x / std::sqrt(2.0F)));
    if (activation == none) return x;
    return x / 2 * (1 + std::tanh(0.7978846F * (x + 0.044715F * x * x * x)));
  }

  Matrix read(ParameterId id) const {
    if (id == absent) return {};
    Matrix values(parameters_.list[id].outputs(), parameters_.list[id].inputs);
    parameters_.read(id, values.data());
    return values;
  }

  Value add_bias(Matrix x, ParameterId bias) {
    if (bias != absent) x.rowwise() += Eigen::RowVectorXf::Map(read(bias).data(), x.cols());
    return record(x);
  }

  Value record(Matrix value) { return &activations_.emplace_back(std::move(value)); }

  const Parameters& parameters_;
  std::deque<Matrix> activations_;
};

/// The logits after each token of `target`, from one teacher-forced pass with no caches. A
/// decoder-only model's target starts with the input's last token.
inline Matrix teacher_forced_logits(const Parameters& parameters, const std::vector<int>& input,
                                    std::vector<int> target) {
  using Value = NaiveOps::Value;
  NaiveOps ops(parameters);
  Network network(ops, parameters);
  std::vector<int> numbers(input.size() + target.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::size_t scored = target.size();

  Value encoded = nullptr;
  if (parameters.architecture.decoder_only()) {
    target.insert(target.begin(), input.begin(), input.end() - 1);
  } else {
    encoded = network.encode({input, std::span(numbers).first(input.size())}, [&](Value x, auto) {
      return ops.attend(x, x, parameters.encoder, false);
    });
  }
  const auto self = [&](Value x, auto) { return ops.attend(x, x, parameters.decoder, true); };
  const auto cross = [&](Value x, std::size_t layer) {
    return ops.attend(x, network.cross_keys_values(encoded, layer), parameters.decoder, false);
  };
  const auto positions = std::span(numbers).first(target.size());
  return *network.token_logits(
      network.decode({target, positions}, positions.last(scored), self, cross));
}

}  // namespace pith::model

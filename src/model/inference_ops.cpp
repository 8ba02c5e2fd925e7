#include "model/inference_ops.h"

#include "model/positions.h"

namespace pith::model {

using kernels::Activation;
using kernels::Merge;
using kernels::Rows;
using Value = InferenceOps::Value;

Value InferenceOps::embed(const Stack& stack, std::span<const int> tokens) {
  const Rows x = residual_.shape(std::ssize(tokens), stack.shape.width);
  kernels_.look_up(weights_.matrix(stack.embedding), tokens, 0, x);
  return x;
}

Value InferenceOps::scale(Value x, float factor) {
  x.view() *= factor;
  return x;
}

Value InferenceOps::add_first_row(Value x, ParameterId table) const {
  x.view().rowwise() += Eigen::RowVectorXf::Map(weights_.values(table), x.view().cols());
  return x;
}

Value InferenceOps::add_positions(Value x, const Stack& stack, std::span<const int> positions) {
  const Rows added = narrow_like(x);
  if (stack.positions == absent) {
    fill_sinusoids(positions, added);
  } else {
    kernels_.look_up(weights_.matrix(stack.positions), positions, stack.shape.first_position_row,
                     added);
  }
  x.view() += added;
  return x;
}

Value InferenceOps::rotations(const StackShape& shape, std::span<const int> positions) {
  const Rows waves = rotations_.shape(std::ssize(positions), shape.heads.size);
  fill_rotations(positions, shape.rotation, waves);
  return waves;
}

Value InferenceOps::rotate(Value projected, Value rotations, const kernels::Heads& heads,
                           const Attention& block) {
  kernels_.rotate(projected.view(), heads, rotations.view(), view_of(block.query_norm),
                  view_of(block.key_norm));
  return projected;
}

Value InferenceOps::linear(Value x, const Linear& linear, Activation activation) {
  return product(x, linear, activation, Merge::replace,
                 wide_.shape(x.view().rows(), weights_.matrix(linear.weight).columns));
}

Value InferenceOps::add_linear(Value sum, Value x, const Linear& linear, bool maybe_sparse,
                               float /*dropout*/) {
  return product(x, linear, Activation::none, Merge::add, sum, maybe_sparse);
}

Value InferenceOps::multiply_linear(Value factor, Value x, const Linear& linear) {
  return product(x, linear, Activation::none, Merge::multiply, factor);
}

Value InferenceOps::normalize_in_place(Value x, const Norm& norm) {
  kernels_.normalize(x.view(), view_of(norm), x.view());
  return x;
}

Value InferenceOps::normalize(Value x, const Norm& norm) {
  const Rows output = narrow_like(x);
  kernels_.normalize(x.view(), view_of(norm), output);
  return output;
}

Value InferenceOps::gather(Value x, std::span<const int> rows) {
  Rows output = narrow_.shape(std::ssize(rows), x.view().cols());
  for (Eigen::Index row = 0; row < output.rows(); ++row) output.row(row) = x.view().row(rows[row]);
  return output;
}

Value InferenceOps::keep(Value x) {
  Rows output = narrow_like(x);
  output = x.view();
  return output;
}

kernels::Norm InferenceOps::view_of(const Norm& norm) const {
  return {weights_.values(norm.weight), weights_.values(norm.bias), norm.epsilon};
}

Value InferenceOps::product(Value x, const Linear& linear, Activation activation, Merge merge,
                            Value output, bool maybe_sparse) {
  kernels_.linear(x.view(), weights_.matrix(linear.weight),
                  {weights_.values(linear.bias), activation, merge}, output.view(), maybe_sparse);
  return output;
}

}  // namespace pith::model

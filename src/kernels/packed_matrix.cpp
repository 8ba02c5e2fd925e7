#include "kernels/packed_matrix.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Core>

#include "kernels/buffer.h"
#include "kernels/instruction_set.h"

namespace pith::kernels {
namespace {

/// Where one step of a column lies, counted in steps.
std::size_t place_of(const PackedMatrix& matrix, int column, int step) {
  const std::size_t width = instruction_set().panel_width;
  return (column / width * matrix.steps() + step) * width + column % width;
}

/// How far an int8 column's value `index` lies from its first.
std::size_t byte_offset(std::size_t index, std::size_t panel_width) {
  return index / 4 * 4 * panel_width + index % 4;
}

template <typename Value>
void read_values(const PackedMatrix& matrix, int column, float* values) {
  const std::size_t width = instruction_set().panel_width;
  const Value* first = reinterpret_cast<const Value*>(matrix.data) + place_of(matrix, column, 0);
  for (int step = 0; step < matrix.depth; ++step) {
    values[step] = static_cast<float>(first[step * width]);
  }
}

/// The root mean square of each input's weights. Dividing it out lets the inputs that have small
/// weights and huge activations, as T5's do, keep their precision.
void measure_inputs(const float* weights, int columns, int depth, float* scales) {
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(depth);
  for (std::ptrdiff_t column = 0; column < columns; ++column) {
    // Each column has a scale of its own, so a huge one must not outvote the rest.
    const auto values = Eigen::ArrayXf::Map(weights + column * depth, depth).cast<double>();
    squares += values.square() / std::max(values.square().mean(), 1e-60);
  }
  Eigen::ArrayXf::Map(scales, depth) = (squares / columns).sqrt().max(1e-30).cast<float>();
}

/// AVX2 adds two byte products in 16 bits. That is exact for any activations if no two
/// neighbouring weights add up to more than 128, so the scale leaves room for the largest pair.
float column_scale(const Eigen::ArrayXf& values) {
  float largest = values.abs().maxCoeff();
  for (Eigen::Index index = 0; index + 1 < values.size(); index += 2) {
    largest = std::max(largest, std::abs(values[index] + values[index + 1]));
  }
  return std::max(largest / 127, 1e-30F);
}

void pack_int8(const float* weights, const PackedMatrix& matrix, std::byte* packed) {
  auto* input_scales = const_cast<float*>(matrix.input_scales());
  measure_inputs(weights, matrix.columns, matrix.depth, input_scales);
  const std::size_t width = instruction_set().panel_width;
  Eigen::ArrayXf values(matrix.depth);
  for (int column = 0; column < matrix.columns; ++column) {
    values = Eigen::ArrayXf::Map(weights + std::ptrdiff_t{column} * matrix.depth, matrix.depth) /
             Eigen::ArrayXf::Map(input_scales, matrix.depth);
    const float scale = column_scale(values);
    values = (values / scale).rint();
    auto* first = reinterpret_cast<std::int8_t*>(packed) + 4 * place_of(matrix, column, 0);
    for (int index = 0; index < matrix.depth; ++index) {
      first[byte_offset(index, width)] = static_cast<std::int8_t>(values[index]);
    }
    const_cast<float*>(matrix.column_scales())[column] = scale;
    const_cast<float*>(matrix.column_sums())[column] = values.sum();  // Integers: exact.
  }
}

}  // namespace

std::size_t PackedMatrix::padded_columns() const {
  return round_up(columns, column_group);
}

std::size_t PackedMatrix::bytes() const {
  const std::size_t scales =
      format == Format::int8 ? 2 * padded_columns() + round_up(depth, column_group) : 0;
  return padded_columns() * steps() * step_bytes() + scales * sizeof(float);
}

const float* PackedMatrix::column_scales() const {
  return reinterpret_cast<const float*>(data + padded_columns() * steps() * step_bytes());
}

void PackedMatrix::read_column(int column, float* values) const {
  if (format == Format::float16) return read_values<Eigen::half>(*this, column, values);
  if (format == Format::bfloat16) return read_values<Eigen::bfloat16>(*this, column, values);
  if (format == Format::float32) return read_values<float>(*this, column, values);
  const auto* first = reinterpret_cast<const std::int8_t*>(data) + 4 * place_of(*this, column, 0);
  const std::size_t width = instruction_set().panel_width;
  for (int index = 0; index < depth; ++index) values[index] = first[byte_offset(index, width)];
  Eigen::ArrayXf::Map(values, depth) *=
      column_scales()[column] * Eigen::ArrayXf::Map(input_scales(), depth);
}

Format narrowest_format(std::span<const float> values) {
  for (const Format format : {Format::float16, Format::bfloat16}) {
    if (instruction_set().holds_exactly(format, values.data(), values.size())) return format;
  }
  return Format::float32;
}

void pack_weights(const float* weights, const PackedMatrix& shape, std::byte* packed) {
  const PackedMatrix matrix{packed, shape.format, shape.columns, shape.depth};
  if (matrix.format == Format::int8) return pack_int8(weights, matrix, packed);
  instruction_set().pack({weights, matrix.depth, 1}, matrix, packed);
}

}  // namespace pith::kernels

#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/packed_matrix.h"

// One thread's share of a kernel, in plain types, since it is compiled for each instruction set.
// Every row of floats may be read, and unless it is a head's slice written, up to the next
// multiple of `column_group`.

namespace pith::kernels {

/// The most rows that share each weight that is loaded into a register.
constexpr int tile_rows = 6;

enum class Activation : std::uint8_t { none, relu, gelu, gelu_tanh, silu };

/// How a result meets what the output holds: a residual adds, a gate multiplies.
enum class Merge : std::uint8_t { replace, add, multiply };

/// What happens to a product while it is still in the first cache.
struct Epilogue {
  const float* bias = nullptr;
  Activation activation = Activation::none;
  Merge merge = Merge::replace;

  bool operator==(const Epilogue&) const = default;
};

template <typename Value>
struct Strided {
  Value* first = nullptr;
  std::ptrdiff_t stride = 0;

  Value* operator[](std::ptrdiff_t row) const { return first + row * stride; }
  Strided from(std::ptrdiff_t row, std::ptrdiff_t column = 0) const {
    return {first + row * stride + column, stride};
  }
};

/// How a row's bytes stand for its values: (byte - zero) * scale. Values far above the rest are
/// kept apart as floats, so that they do not take the others' precision.
struct QuantizedRow {
  static constexpr int max_outliers = 30;

  float scale;
  float zero;
  int outliers;
  int outlier_index[max_outliers];
  float outlier_value[max_outliers];
};

struct SparseRow {
  const float* values;
  const std::int32_t* steps;
  int count;
};

struct ProductTask {
  /// For int8 weights, each "float" is four bytes of a quantized row.
  Strided<const float> input;
  const QuantizedRow* quantized;
  /// If not null, it stands in for the input.
  const SparseRow* sparse;
  int rows;
  PackedMatrix weights;
  int first_column;
  int end_column;
  Epilogue epilogue;
  Strided<float> output;
  /// rows * column_group floats.
  float* scratch;
};

struct PackSource {
  const float* first;
  std::ptrdiff_t column_stride;
  std::ptrdiff_t depth_stride;
};

struct Heads {
  int count = 0;
  int size = 0;
  /// Multiplies each dot product.
  float scale = 1;
  /// How many neighbouring query heads share their keys and values.
  int group = 1;

  int width() const { return count * size; }
  int key_count() const { return count / group; }
  int key_width() const { return key_count() * size; }
};

/// Those of Wellons's "lowbias32" hash.
constexpr std::uint32_t scramble_factors[] = {0x7FEB352D, 0x846CA68B};

constexpr std::uint32_t scramble(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * scramble_factors[0];
  bits = (bits ^ bits >> 15) * scramble_factors[1];
  return bits ^ bits >> 16;
}

/// Which values training drops. That depends on each row's own key, and not on its neighbours.
struct Dropout {
  float rate = 0;
  const std::uint32_t* row_keys = nullptr;
  /// Tells apart the places in the network that drop values of the same rows.
  std::uint32_t site = 0;

  Dropout from(int row) const { return {rate, rate > 0 ? row_keys + row : nullptr, site}; }
  std::uint32_t key(int row, int head = 0) const {
    return rate > 0 ? scramble(row_keys[row] ^ scramble(scramble(site) + head)) : 0;
  }
};

/// Attention from some queries to one head of a document's keys.
struct AttentionTask {
  /// Each row has `group` query heads side by side, and so has the output.
  Strided<const float> queries;
  int rows;
  int group;
  /// Row r sees no more than `visible + r` keys.
  int visible;
  PackedMatrix keys;    // [head size x tokens]
  PackedMatrix values;  // [tokens x head size]
  float scale;
  /// Row r adds bias[key - r] to its scores; null for none.
  const float* bias;
  Strided<float> output;
  /// Gets, for each row and head, the score of one key that weighs as much as all; null for none.
  Strided<float> joint_scores;
  /// Of the weights. The task's first head has the number `first_head`.
  Dropout dropout;
  int first_head;
  /// tile_rows * (keys.padded_columns() + 2 * values.padded_columns()) floats.
  float* scratch;
};

/// Every head's attention from one token to itself and the tokens before it.
struct PathAttentionTask {
  const float* query;
  /// Each token's cache. Its keys start at `offset`, and its values follow them.
  float* const* slots;
  std::size_t offset;
  int length;
  Heads heads;
  /// Head h adds bias[h][key] to its scores; null for none.
  Strided<const float> bias;
  /// If not null, the prompt is one more key: these are its scores, and `output` holds its values.
  const float* prompt_scores;
  float* output;
  /// heads.count * round_up(length + 1, column_group) floats.
  float* scratch;
};

/// Layer normalization, or with no bias T5's root-mean-square form, which keeps the mean.
struct Norm {
  const float* weight = nullptr;
  const float* bias = nullptr;
  float epsilon = 0;
};

struct Scored {
  float score;
  std::int32_t index;
};

}  // namespace pith::kernels

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace pith::kernels {

enum class Format : std::uint8_t { float32, float16, bfloat16, int8 };

/// Packed matrices, and the rows that products write, are padded to this many columns.
constexpr int column_group = 64;

/// The right-hand side of a product, [depth x columns], in panels as wide as a register tile:
/// [panel][step][column of the panel]. A step is one value, or four for int8. Owns nothing.
///
/// An int8 value stands for value * column scale * input scale. Those scales and each column's
/// sum follow the panels.
struct PackedMatrix {
  const std::byte* data = nullptr;
  Format format = Format::float32;
  int columns = 0;
  int depth = 0;

  int steps() const { return format == Format::int8 ? (depth + 3) / 4 : depth; }
  int step_bytes() const { return format == Format::float16 || format == Format::bfloat16 ? 2 : 4; }
  std::size_t padded_columns() const;
  /// A multiple of a cache line.
  std::size_t bytes() const;

  const float* column_scales() const;
  const float* column_sums() const { return column_scales() + padded_columns(); }
  const float* input_scales() const { return column_sums() + padded_columns(); }

  /// One column: the embedding of a token or position.
  void read_column(int column, float* values) const;
};

/// The narrowest float format that holds every one of `values` exactly.
Format narrowest_format(std::span<const float> values);

/// Packs `weights`, which are [columns x depth] as PyTorch keeps them, into `shape.bytes()` zeroed
/// bytes at `packed`.
void pack_weights(const float* weights, const PackedMatrix& shape, std::byte* packed);

}  // namespace pith::kernels

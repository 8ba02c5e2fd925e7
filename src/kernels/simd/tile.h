// The innermost loop of every product: a few rows times one panel, held in registers.

// With the weights and one input, the sums fill the 32 or 16 registers.
constexpr int tile_vectors = HWY_TARGET == HWY_AVX2 ? 2 : 4;
constexpr int panel_width = tile_vectors * lanes;

/// One row's values for a panel's columns.
using Panel = Floats[tile_vectors];

template <typename Action>
HWY_INLINE HWY_FLATTEN void for_each_part(const Action& action) {
#pragma GCC unroll 4
  for (int part = 0; part < tile_vectors; ++part) action(part);
}

/// One step of a product with float32, float16 or bfloat16 weights.
template <typename Stored>
struct FloatStep {
  using Weight = Stored;
  using Vector = Floats;

  static HWY_INLINE Floats weights(const Weight* from) { return load(from); }
  static HWY_INLINE Floats input(const float* from) { return all(*from); }
  static HWY_INLINE Floats multiply_add(Floats input, Floats weights, Floats sum) {
    return hn::MulAdd(input, weights, sum);
  }
};

/// Cache lines for a tile to request as it goes: `stride` bytes further at each step.
struct Prefetch {
  const void* from = nullptr;
  std::ptrdiff_t stride = 0;
};

struct Tile {
  Strided<const float> input;
  const void* weights;
  int steps;
  Strided<float> sums;
  /// Go on from `sums`, so that a chain of multiply-adds can be cut into blocks.
  bool resume = false;
  /// With no lines to request here, the tile requests its own weights, well ahead.
  Prefetch prefetch = {};
};

/// In a `Transposed` input, the rows are neighbours, and its stride leads from step to step.
template <typename Step, int Rows, bool Streaming, bool Transposed = false>
HWY_NOINLINE void multiply_rows(const Tile& tile) {
  using Vector = typename Step::Vector;
  using Weight = typename Step::Weight;
  constexpr int step_bytes = panel_width * sizeof(Weight);
  constexpr int stream_distance = 4096;
  const hn::DFromV<Vector> tag;

  Vector sums[Rows][tile_vectors];
#pragma GCC unroll 24
  for (int at = 0; at < Rows * tile_vectors; ++at) {
    const float* from = tile.sums[at / tile_vectors] + at % tile_vectors * lanes;
    sums[at / tile_vectors][at % tile_vectors] =
        hn::BitCast(tag, tile.resume ? load(from) : all(0));
  }
  const auto* panel = static_cast<const Weight*>(tile.weights);
  const auto* ahead = static_cast<const char*>(tile.prefetch.from);
  const std::ptrdiff_t ahead_stride = tile.prefetch.stride;
  const std::ptrdiff_t stride = Transposed ? 1 : tile.input.stride;
  const std::ptrdiff_t advance = Transposed ? tile.input.stride : 1;
  const float* const end = tile.input.first + tile.steps * advance;
#pragma GCC unroll 2
  for (const float* input = tile.input.first; input != end;
       input += advance, panel += panel_width) {
    if constexpr (Streaming) {
#pragma GCC unroll 4
      for (int line = 0; line < step_bytes; line += 64) {
        __builtin_prefetch(reinterpret_cast<const char*>(panel) + stream_distance + line);
      }
    } else {
      __builtin_prefetch(ahead, 0, 2);
      ahead += ahead_stride;
    }
    Vector weights[tile_vectors];
#pragma GCC unroll 4
    for (int part = 0; part < tile_vectors; ++part) {
      weights[part] = Step::weights(panel + part * lanes);
    }
#pragma GCC unroll 6
    for (int row = 0; row < Rows; ++row) {
      const Vector value = Step::input(input + row * stride);
#pragma GCC unroll 4
      for (int part = 0; part < tile_vectors; ++part) {
        sums[row][part] = Step::multiply_add(value, weights[part], sums[row][part]);
      }
    }
  }
  const Strided<float> to = tile.sums;
#pragma GCC unroll 24
  for (int at = 0; at < Rows * tile_vectors; ++at) {
    store(hn::BitCast(floats, sums[at / tile_vectors][at % tile_vectors]),
          to[at / tile_vectors] + at % tile_vectors * lanes);
  }
}

template <typename Step, int Rows = tile_rows>
HWY_INLINE void multiply_tile(int rows, const Tile& tile) {
  if constexpr (Rows > 1) {
    if (rows < Rows) return multiply_tile<Step, Rows - 1>(rows, tile);
  }
  if (tile.prefetch.from == nullptr) return multiply_rows<Step, Rows, true>(tile);
  multiply_rows<Step, Rows, false>(tile);
}

template <typename Step, int Rows = tile_rows>
HWY_INLINE void multiply_transposed_tile(int rows, const Tile& tile) {
  if constexpr (Rows > 1) {
    if (rows < Rows) return multiply_transposed_tile<Step, Rows - 1>(rows, tile);
  }
  multiply_rows<Step, Rows, false, true>(tile);
}

/// Calls `action` with a value of the type that a float format stores.
template <typename Action>
HWY_INLINE auto with_stored_type(Format format, const Action& action) {
  if (format == Format::float16) return action(hwy::float16_t{});
  if (format == Format::bfloat16) return action(hwy::bfloat16_t{});
  return action(float{});
}

// The product of two plain matrices, either of which may be transposed.

/// Rounds to the nearest bfloat16, with ties to even, and leaves it in the upper 16 bits.
HWY_INLINE Words round_to_bfloat16(Floats values) {
  const Words bits = hn::BitCast(words, values);
  const Words odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
  return hn::And(bits + odd + hn::Set(words, 0x7FFF), hn::Set(words, 0xFFFF0000));
}

void pair_up(const PackSource& source, int columns, int depth, Strided<float> pairs) {
  if (source.depth_stride == 1) {
    for (std::ptrdiff_t column = 0; column < columns; ++column) {
      const float* from = source.first + column * source.column_stride;
      auto* to = reinterpret_cast<hwy::bfloat16_t*>(pairs[column]);
      for (int step = 0; step < depth + depth % 2; step += lanes) {
        const Floats values = keep_first(depth - step, load(from + step));
        store(hn::BitCast(floats, round_to_bfloat16(values)), to + step);
      }
    }
    return;
  }
  for (std::ptrdiff_t step = 0; step < depth; step += 2) {
    const float* from = source.first + step * source.depth_stride;
    for (int column = 0; column < columns; column += lanes) {
      const Floats second = step + 1 < depth ? load(from + source.depth_stride + column) : all(0);
      const Words both = hn::Or(hn::ShiftRight<16>(round_to_bfloat16(load(from + column))),
                                round_to_bfloat16(second));
      store(hn::BitCast(floats, both), pairs[step / 2] + column);
    }
  }
}

/// Two steps of a product at once: each lane holds two bfloat16 values.
template <bool Native>
struct PairStep : FloatStep<float> {
  static HWY_INLINE Floats multiply_add(Floats input, Floats weights, Floats sum) {
#if HWY_TARGET == HWY_AVX3
    // Highway 1.0 has no such operation.
    if constexpr (Native) {
      asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(input.raw), "v"(weights.raw));
      return sum;
    }
#endif
    const auto half = [](Floats pair, bool upper) HWY_ATTR {
      const Words bits = hn::BitCast(words, pair);
      return hn::BitCast(
          floats, upper ? hn::And(bits, hn::Set(words, 0xFFFF0000)) : hn::ShiftLeft<16>(bits));
    };
    sum = hn::MulAdd(half(input, true), half(weights, true), sum);
    return hn::MulAdd(half(input, false), half(weights, false), sum);
  }
};

template <typename Step>
class BlockProduct {
 public:
  explicit BlockProduct(const BlockProductTask& task)
      : task_(task),
        padded_columns_(static_cast<int>(round_up(task.columns, column_group))),
        whole_columns_(task.columns / column_group * column_group) {}

  void run() {
    for (int step = 0; step < task_.depth; step += task_.block_steps) {
      const int depth = std::min(task_.block_steps, task_.depth - step);
      first_step_ = task_.pairs ? step / 2 : step;
      steps_ = task_.pairs ? divide_up(depth, 2) : depth;
      resume_ = task_.accumulate || step > 0;
      pack_block(step, depth);
      for (int row = 0, tiles = divide_up(task_.rows, tile_rows); tiles > 0; --tiles) {
        const int rows = divide_up(task_.rows - row, tiles);
        multiply_tile_row(row, rows);
        if (step + depth == task_.depth) finish(row, rows);
        row += rows;
      }
    }
  }

 private:
  void pack_block(std::ptrdiff_t step, int depth) const {
    PackSource block = task_.right;
    block.first += step * block.depth_stride;
    if (task_.pairs) {
      const bool along = block.depth_stride == 1;
      const Strided<float> pairs{
          task_.scratch + std::ptrdiff_t{padded_columns_} * steps_,
          along ? static_cast<std::ptrdiff_t>(round_up(steps_, 16)) : padded_columns_};
      pair_up(block, task_.columns, depth, pairs);
      block = {pairs.first, along ? pairs.stride : 1, along ? 1 : pairs.stride};
    }
    pack(block, {nullptr, Format::float32, task_.columns, steps_},
         reinterpret_cast<std::byte*>(task_.scratch));
  }

  void multiply_tile_row(int row, int rows) const {
    for (int column = 0; column < whole_columns_; column += column_group) {
      // The next tile's sums may be far away in memory.
      for (int ahead = rows; ahead < 2 * rows; ++ahead) {
        const float* sums = task_.output[row + ahead] + column;
#pragma GCC unroll 4
        for (int at = 0; at < column_group; at += 16) __builtin_prefetch(sums + at, 1, 2);
      }
      multiply_group(row, rows, column, task_.output.from(row, column));
    }
    const int rest = task_.columns - whole_columns_;
    if (rest == 0) return;
    // The output has no padding, so its last columns go through a spare tile.
    float spare[tile_rows][column_group] = {};
    const Strided<float> output = task_.output.from(row, whole_columns_);
    for (int at = 0; resume_ && at < rows; ++at) std::copy_n(output[at], rest, spare[at]);
    multiply_group(row, rows, whole_columns_, {spare[0], column_group});
    for (int at = 0; at < rows; ++at) std::copy_n(spare[at], rest, output[at]);
  }

  void multiply_group(std::ptrdiff_t row, int rows, std::ptrdiff_t first_column,
                      Strided<float> sums) const {
    const float* group = task_.scratch + first_column * steps_;
    if (task_.sparse != nullptr) {
      for (int at = 0; at < rows; ++at) {
        multiply_sparse<false>(task_.sparse[row + at], group, std::ptrdiff_t{steps_} * panel_width,
                               resume_, sums[at]);
      }
      return;
    }
    const PackSource& left = task_.left;
    const float* input = left.first + row * left.column_stride + first_step_ * left.depth_stride;
    const int columns = std::min<int>(column_group, task_.columns - first_column);
    for (std::ptrdiff_t within = 0; within < columns; within += panel_width) {
      Tile tile{{input, left.column_stride},
                group + within * steps_,
                steps_,
                sums.from(0, within),
                resume_};
      if (left.depth_stride == 1) {
        // Each panel requests one row of the next tile.
        const std::ptrdiff_t panel = (first_column + within) / panel_width;
        tile.prefetch = {input + (rows + panel % tile_rows) * left.column_stride, sizeof(float)};
        multiply_tile<Step>(rows, tile);
      } else {
        tile.input.stride = left.depth_stride;
        tile.prefetch = {input + 16 + tile_rows, left.depth_stride * std::ptrdiff_t{sizeof(float)}};
        multiply_transposed_tile<Step>(rows, tile);
      }
    }
  }

  void finish(int first_row, int rows) const {
    if (task_.bias == nullptr && task_.activation == Activation::none) return;
    for (int row = first_row; row < first_row + rows; ++row) {
      float* output = task_.output[row];
      for (int at = 0; at < task_.columns; at += lanes) {
        Floats value = load_first(task_.columns - at, output + at);
        if (task_.bias != nullptr) value = value + load(task_.bias + at);
        store_first(task_.columns - at, activate(task_.activation, value), output + at);
      }
    }
  }

  const BlockProductTask& task_;
  int padded_columns_, whole_columns_;
  // Of the block in hand.
  std::ptrdiff_t first_step_ = 0;
  int steps_ = 0;
  bool resume_ = false;
};

template <bool PairDot>
void multiply_blocks(const BlockProductTask& task) {
  if (task.pairs) return BlockProduct<PairStep<PairDot && HWY_TARGET == HWY_AVX3>>(task).run();
  BlockProduct<FloatStep<float>>(task).run();
}

void multiply_sampled(const float* row, Strided<const float> columns, int depth,
                      const SparseRow& places, float* output) {
  for (int index = 0; index < places.count; ++index) {
    const float* column = columns[places.steps[index]];
    const float* next = columns[places.steps[std::min(index + 1, places.count - 1)]];
    output[places.steps[index]] = accumulate<column_group>(depth, [&](int at, Floats sum) HWY_ATTR {
      if (at % 16 == 0) __builtin_prefetch(next + at);
      if (HWY_LIKELY(at + lanes <= depth))
        return hn::MulAdd(load(row + at), load(column + at), sum);
      return hn::MulAdd(keep_first(depth - at, load(row + at)),
                        keep_first(depth - at, load(column + at)), sum);
    });
  }
}

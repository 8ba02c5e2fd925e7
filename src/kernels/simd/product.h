// Rows times a packed matrix: blocking for the caches, prefetching, and the epilogue.

/// A block of weights stays in the second cache, beside the next one as it arrives.
constexpr int most_block_steps = 1024;

template <typename Step>
class Product {
 public:
  explicit Product(const ProductTask& task)
      : task_(task),
        steps_(task.weights.steps()),
        tiles_(divide_up(task.rows, tile_rows)),
        // One tile uses each weight once, so it takes them in the order that they lie in.
        block_steps_(tiles_ == 1 ? steps_ : std::min(steps_, most_block_steps)),
        plain_(!quantized && task.epilogue == Epilogue{}) {
    if constexpr (quantized) {
      column_scales_ = task.weights.column_scales();
      column_sums_ = task.weights.column_sums();
    }
  }

  void run() const {
    for (int column = task_.first_column; column < task_.end_column; column += column_group) {
      if constexpr (!quantized) {
        if (task_.sparse != nullptr) {
          multiply_sparse_rows(column);
          continue;
        }
      }
      for (int step = 0; step < steps_; step += block_steps_) multiply_block(column, step);
    }
  }

 private:
  using Weight = typename Step::Weight;
  static constexpr bool quantized = std::is_same_v<Weight, std::int32_t>;

  const Weight* weights_at(std::ptrdiff_t column, std::ptrdiff_t step) const {
    return reinterpret_cast<const Weight*>(task_.weights.data) + column * steps_ +
           step * panel_width;
  }

  /// The tiles of a block each request a share of the next block, so that memory works while
  /// they compute.
  Prefetch next_block(int column, int step, int tile) const {
    if (tiles_ == 1) return {};
    const bool last = step + block_steps_ >= steps_;
    const Weight* next =
        last ? weights_at(column + column_group, 0) : weights_at(column, step + block_steps_);
    const std::ptrdiff_t stride = divide_up(panel_width * sizeof(Weight), tiles_);
    return {reinterpret_cast<const char*>(next) + stride * tile * block_steps_, stride};
  }

  void multiply_block(int column, int step) const {
    const bool last = step + block_steps_ >= steps_;
    for (int tile = 0, row = 0; tile < tiles_; ++tile) {
      const int rows = divide_up(task_.rows - row, tiles_ - tile);
      const Strided<float> output = task_.output.from(row, column);
      const Strided<float> scratch{task_.scratch, column_group};
      const Strided<float> sums = plain_ ? output : scratch.from(steps_ > block_steps_ ? row : 0);
      if (last) request_for_writing(output, rows);
      for (int within = 0; within < column_group; within += panel_width) {
        multiply_tile<Step>(rows, {.input = task_.input.from(row, step),
                                   .weights = weights_at(column + within, step),
                                   .steps = std::min(block_steps_, steps_ - step),
                                   .sums = sums.from(0, within),
                                   .resume = step > 0,
                                   .prefetch = next_block(column + within, step, tile)});
      }
      for (int done = 0; last && !plain_ && done < rows; ++done)
        finish(row + done, column, sums[done]);
      row += rows;
    }
  }

  void multiply_sparse_rows(int column) const {
    for (int row = 0; row < task_.rows; ++row) {
      request_for_writing(task_.output.from(row, column), 1);
      multiply_sparse<true>(task_.sparse[row], weights_at(column, 0),
                            std::ptrdiff_t{steps_} * panel_width, false, task_.scratch);
      finish(row, column, task_.scratch);
    }
  }

  static void request_for_writing(Strided<float> output, int rows) {
    for (int row = 0; row < rows; ++row) {
#pragma GCC unroll 4
      for (int at = 0; at < column_group; at += 16) __builtin_prefetch(output[row] + at, 1);
    }
  }

  HWY_INLINE void finish(int row, int first_column, const float* sums) const {
    const Epilogue epilogue = task_.epilogue;
    for (int column = first_column; column < first_column + column_group;
         column += panel_width, sums += panel_width) {
      Panel values;
      for_each_part([&](int part) HWY_ATTR { values[part] = load(sums + part * lanes); });
      if constexpr (quantized) {
        dequantize(task_.quantized[row],
                   {weights_at(column, 0), column_scales_ + column, column_sums_ + column}, values);
      }
      float* output = task_.output[row] + column;
#pragma GCC unroll 4
      for (int part = 0; part < tile_vectors; ++part) {
        Floats value = values[part];
        if (epilogue.bias != nullptr) value = value + load(epilogue.bias + column + part * lanes);
        value = activate(epilogue.activation, value);
        if (epilogue.merge == Merge::add) value = value + load(output + part * lanes);
        if (epilogue.merge == Merge::multiply) value = value * load(output + part * lanes);
        store(value, output + part * lanes);
      }
    }
  }

  const ProductTask& task_;
  int steps_;
  int tiles_;
  int block_steps_;
  /// The sums are the result, so they go straight to the output.
  bool plain_;
  const float* column_scales_ = nullptr;
  const float* column_sums_ = nullptr;
};

template <bool ByteDot>
void multiply(const ProductTask& task) {
  constexpr bool has_byte_dot = ByteDot && (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON);
  if (task.weights.format == Format::int8) return Product<ByteStep<has_byte_dot>>(task).run();
  with_stored_type(task.weights.format, [&]<typename Stored>(Stored)
                                            HWY_ATTR { Product<FloatStep<Stored>>(task).run(); });
}

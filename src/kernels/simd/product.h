// Rows times a packed matrix: blocking for the caches, prefetching, and the epilogue.

template <typename Step>
class Product {
 public:
  explicit Product(const ProductTask& task)
      : task_(task),
        steps_(task.weights.steps()),
        tiles_(divide_up(task.rows, tile_rows)),
        // One tile uses each weight once, so it takes them in the order that they lie in.
        block_steps_(tiles_ == 1 ? steps_ : std::min(steps_, ProductTask::block_steps)) {
    if constexpr (quantized) {
      column_scales_ = task.weights.column_scales();
      column_sums_ = task.weights.column_sums();
    }
  }

  void run() const {
    for (int column = task_.first_column; column < task_.end_column; column += column_group) {
      for (int step = 0; step < steps_; step += block_steps_) {
        // With many rows, converting the weights once beats converting them in each tile.
        if constexpr (sizeof(Weight) == 2) {
          if (tiles_ >= 8) {
            widen(column, step);
            multiply_block<FloatStep<float>>(column, step, task_.scratch, block_steps_);
            continue;
          }
        }
        multiply_block<Step>(column, step, weights_at(column, step), steps_);
      }
    }
  }

 private:
  using Weight = typename Step::Weight;
  static constexpr bool quantized = std::is_same_v<Weight, std::int32_t>;

  const Weight* weights_at(std::ptrdiff_t column, std::ptrdiff_t step) const {
    return reinterpret_cast<const Weight*>(task_.weights.data) + column * steps_ +
           step * panel_width;
  }

  int steps_from(int step) const { return std::min(block_steps_, steps_ - step); }

  void widen(int column, int step) const {
    const int count = steps_from(step) * panel_width;
    for (int within = 0; within < column_group; within += panel_width) {
      const Weight* from = weights_at(column + within, step);
      float* to = task_.scratch + within * block_steps_;
#pragma GCC unroll 4
      for (int at = 0; at < count; at += lanes) store(load(from + at), to + at);
    }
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

  /// `weights` are a group's panels, `panel_steps` steps apart.
  template <typename BlockStep>
  void multiply_block(int column, int step, const typename BlockStep::Weight* weights,
                      std::ptrdiff_t panel_steps) const {
    const bool last = step + block_steps_ >= steps_;
    const Strided<float> all_sums{task_.scratch + ProductTask::block_steps * column_group,
                                  column_group};
    for (int tile = 0, row = 0; tile < tiles_; ++tile) {
      const int rows = divide_up(task_.rows - row, tiles_ - tile);
      const Strided<float> sums = all_sums.from(steps_ > block_steps_ ? row : 0);
      if (last) request_output(row, rows, column);
      for (int within = 0; within < column_group; within += panel_width) {
        multiply_tile<BlockStep>(rows, {.input = task_.input.from(row, step),
                                        .weights = weights + within * panel_steps,
                                        .steps = steps_from(step),
                                        .sums = sums.from(0, within),
                                        .resume = step > 0,
                                        .prefetch = next_block(column + within, step, tile)});
      }
      for (int done = 0; last && done < rows; ++done) finish(row + done, column, sums[done]);
      row += rows;
    }
  }

  void request_output(int first_row, int rows, int column) const {
    for (int row = first_row; row < first_row + rows; ++row) {
      for (int at = 0; at < column_group; at += 16) {
        __builtin_prefetch(task_.output[row] + column + at, 1);
      }
    }
  }

  HWY_INLINE void finish(int row, int column, float* sums) const {
    if constexpr (quantized) {
      for (int at = column; at < column + column_group; at += panel_width) {
        dequantize(task_.quantized[row],
                   {weights_at(at, 0), column_scales_ + at, column_sums_ + at},
                   sums + (at - column));
      }
    }
    const Epilogue epilogue = task_.epilogue;
    float* output = task_.output[row] + column;
    for (int at = 0; at < column_group; at += lanes) {
      Floats value = load(sums + at);
      if (epilogue.bias != nullptr) value = value + load(epilogue.bias + column + at);
      value = activate(epilogue.activation, value);
      if (epilogue.merge == Merge::add) value = value + load(output + at);
      if (epilogue.merge == Merge::multiply) value = value * load(output + at);
      store(value, output + at);
    }
  }

  const ProductTask& task_;
  int steps_;
  int tiles_;
  int block_steps_;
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

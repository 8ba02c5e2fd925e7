// Attention, a few queries at a time, so that the n x n scores never exist.

/// Turns raw scores into softmax's numerators, and returns its denominator.
HWY_INLINE float weigh(float* scores, int size, float scale, const float* bias) {
  if (bias == nullptr) return exponentiate(scores, size, scale);
  for (int at = 0; at < size; at += lanes) {
    store(hn::MulAdd(load(scores + at), all(scale), load(bias + at)), scores + at);
  }
  return exponentiate(scores, size, 1);
}

template <typename Stored>
void multiply_panels(Strided<const float> input, int rows, const PackedMatrix& matrix,
                     Strided<float> output) {
  const auto* weights = reinterpret_cast<const Stored*>(matrix.data);
  for (std::ptrdiff_t column = 0; column < matrix.columns; column += panel_width) {
    multiply_tile<FloatStep<Stored>>(
        rows, {input, weights + column * matrix.depth, matrix.depth, output.from(0, column)});
  }
}

template <typename Stored>
void attend_as(const AttentionTask& task) {
  const Strided<float> scores{task.scratch,
                              static_cast<std::ptrdiff_t>(task.keys.padded_columns())};
  const Strided<float> mixed{scores[tile_rows],
                             static_cast<std::ptrdiff_t>(task.values.padded_columns())};
  const int head_size = task.values.columns;
  for (int first = 0, tiles = divide_up(task.rows, tile_rows); tiles > 0; --tiles) {
    const int rows = divide_up(task.rows - first, tiles);
    multiply_panels<Stored>(task.queries.from(first), rows, task.keys, scores);
    float totals[tile_rows];
    for (int row = 0; row < rows; ++row) {
      const float* bias = task.bias != nullptr ? task.bias - (first + row) : nullptr;
      totals[row] = weigh(scores[row], task.keys.columns, task.scale, bias);
    }
    multiply_panels<Stored>({scores.first, scores.stride}, rows, task.values, mixed);
    for (int row = 0; row < rows; ++row) {
      for (int at = 0; at < head_size; at += lanes) {
        store_first(head_size - at, load(mixed[row] + at) * all(1 / totals[row]),
                    task.output[first + row] + at);
      }
    }
    first += rows;
  }
}

void attend(const AttentionTask& task) {
  with_stored_type(task.keys.format,
                   [&]<typename Stored>(Stored) HWY_ATTR { attend_as<Stored>(task); });
}

/// `Size` is the head size where it is known when compiling, and otherwise 0.
template <int Size>
void attend_path_as(const PathAttentionTask& task) {
  const int size = Size > 0 ? Size : task.head_size;
  const std::ptrdiff_t width = std::ptrdiff_t{task.heads} * size;
  const Strided<float> scores{task.scratch,
                              static_cast<std::ptrdiff_t>(round_up(task.length, column_group))};
  for (int key = 0; key < task.length; ++key) {
    for (std::ptrdiff_t head = 0; head < task.heads; ++head) {
      const float* query = task.query + head * size;
      const float* keys = task.slots[key] + task.offset + head * size;
      // The values are needed next, and lie in another page than any being read.
      for (int at = 0; at < size; at += 16) __builtin_prefetch(keys + width + at, 0, 2);
      scores[head][key] = accumulate(size, [&](int at, Floats sum) HWY_ATTR {
        return hn::MulAdd(keep_first(size - at, load(query + at)),
                          keep_first(size - at, load(keys + at)), sum);
      });
    }
  }
  for (std::ptrdiff_t head = 0; head < task.heads; ++head) {
    const float* bias = task.bias.first != nullptr ? task.bias[head] : nullptr;
    const Floats share = all(1 / weigh(scores[head], task.length, task.scale, bias));
    constexpr int parts = Size > 0 ? 4 : 1;
    for (int at = 0; at < size; at += parts * lanes) {
      Floats sums[parts];
      for (Floats& sum : sums) sum = all(0);
      for (int key = 0; key < task.length; ++key) {
        const float* values = task.slots[key] + task.offset + width + head * size + at;
#pragma GCC unroll 4
        for (int part = 0; part < parts; ++part) {
          sums[part] = hn::MulAdd(all(scores[head][key]), load(values + part * lanes), sums[part]);
        }
      }
#pragma GCC unroll 4
      for (int part = 0; part < parts; ++part) {
        const int from = at + part * lanes;
        store_first(size - from, sums[part] * share, task.output + head * size + from);
      }
    }
  }
}

void attend_path(const PathAttentionTask& task) {
  task.head_size == 64 ? attend_path_as<64>(task) : attend_path_as<0>(task);
}

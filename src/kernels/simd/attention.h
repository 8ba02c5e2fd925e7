// Attention, a few queries at a time, so that the n x n scores never exist.

/// Turns raw scores into softmax's numerators, and returns its denominator.
HWY_INLINE float weigh(float* scores, int size, float scale, const float* bias) {
  if (bias == nullptr) return exponentiate(scores, size, scale);
  for (int at = 0; at < size; at += lanes) {
    store(hn::MulAdd(load(scores + at), all(scale), load(bias + at)), scores + at);
  }
  return exponentiate(scores, size, 1);
}

/// The product with the first `columns` and `steps` of `matrix`.
template <typename Stored>
void multiply_panels(Strided<const float> input, int rows, const PackedMatrix& matrix, int columns,
                     int steps, Strided<float> output) {
  const auto* weights = reinterpret_cast<const Stored*>(matrix.data);
  for (std::ptrdiff_t column = 0; column < columns; column += panel_width) {
    multiply_tile<FloatStep<Stored>>(
        rows, {input, weights + column * matrix.depth, steps, output.from(0, column)});
  }
}

/// A tile holds a few of the task's queries, counted head by head and then row by row, so that
/// the heads of a group read their shared keys once.
template <typename Stored>
void attend_tile(const AttentionTask& task, int first, int count) {
  const int size = task.values.columns;
  const auto padded_size = static_cast<std::ptrdiff_t>(round_up(size, column_group));
  const Strided<float> scores{
      task.scratch, static_cast<std::ptrdiff_t>(round_up(task.keys.columns, column_group))};
  const Strided<float> mixed{scores[tile_rows], padded_size};
  const Strided<float> gathered{mixed[tile_rows], padded_size};
  const auto row_of = [&](int query) { return (first + query) / task.group; };
  const auto head_of = [&](int query) { return (first + query) % task.group; };
  const auto seen_by = [&](int query) {
    return std::min(task.visible + row_of(query), task.keys.columns);
  };

  Strided<const float> queries{gathered.first, gathered.stride};
  if (task.group == 1) queries = task.queries.from(first);
  for (int query = 0; task.group > 1 && query < count; ++query) {
    std::copy_n(task.queries[row_of(query)] + head_of(query) * size, size, gathered[query]);
  }
  const int keys = seen_by(count - 1);
  multiply_panels<Stored>(queries, count, task.keys, keys, size, scores);
  float totals[tile_rows];
  for (int query = 0; query < count; ++query) {
    const int seen = seen_by(query);
    const bool joint = task.joint_scores.first != nullptr;
    const float highest = joint ? pad_and_find_highest(scores[query], seen) : 0;
    const float* bias = task.bias != nullptr ? task.bias - row_of(query) : nullptr;
    // With any key at all, the total is 1 or more.
    totals[query] = std::max(weigh(scores[query], seen, task.scale, bias), 1.0F);
    if (task.dropout.rate > 0) {
      const std::uint32_t key = task.dropout.key(row_of(query), task.first_head + head_of(query));
      drop(scores[query], seen, task.dropout.rate, key, nullptr, scores[query]);
    }
    std::fill(scores[query] + seen, scores[query] + keys, 0.0F);
    if (!joint) continue;
    task.joint_scores[row_of(query)][head_of(query)] =
        highest + static_cast<float>(std::log(double{totals[query]})) / task.scale;
  }
  multiply_panels<Stored>({scores.first, scores.stride}, count, task.values, size, keys, mixed);
  for (int query = 0; query < count; ++query) {
    float* output = task.output[row_of(query)] + head_of(query) * size;
    for (int at = 0; at < size; at += lanes) {
      store_first(size - at, load(mixed[query] + at) * all(1 / totals[query]), output + at);
    }
  }
}

void attend(const AttentionTask& task) {
  with_stored_type(task.keys.format, [&]<typename Stored>(Stored) HWY_ATTR {
    const int queries = task.rows * task.group;
    for (int first = 0, tiles = divide_up(queries, tile_rows); tiles > 0; --tiles) {
      const int count = divide_up(queries - first, tiles);
      attend_tile<Stored>(task, first, count);
      first += count;
    }
  });
}

/// `Size` is the head size where it is known when compiling, and otherwise 0.
template <int Size>
void score_path(const PathAttentionTask& task, Strided<float> scores) {
  const int size = Size > 0 ? Size : task.heads.size;
  const std::ptrdiff_t key_width = task.heads.key_width();
  for (int key = 0; key < task.length; ++key) {
    const float* keys = task.slots[key] + task.offset;
    for (std::ptrdiff_t head = 0; head < task.heads.count; keys += size) {
      // The values are needed next, and lie in another page than any being read.
      for (int at = 0; at < size; at += 16) __builtin_prefetch(keys + key_width + at, 0, 2);
      for (const std::ptrdiff_t end = head + task.heads.group; head < end; ++head) {
        const float* query = task.query + head * size;
        scores[head][key] = accumulate(size, [&](int at, Floats sum) HWY_ATTR {
          return hn::MulAdd(keep_first(size - at, load(query + at)),
                            keep_first(size - at, load(keys + at)), sum);
        });
      }
    }
  }
}

template <int Size>
void attend_path_as(const PathAttentionTask& task) {
  const int size = Size > 0 ? Size : task.heads.size;
  const Strided<float> scores{task.scratch,
                              static_cast<std::ptrdiff_t>(round_up(task.length + 1, column_group))};
  score_path<Size>(task, scores);
  const bool prompted = task.prompt_scores != nullptr;
  for (std::ptrdiff_t head = 0; head < task.heads.count; ++head) {
    float* weights = scores[head];
    float* output = task.output + head * size;
    const std::size_t offset =
        task.offset + task.heads.key_width() + head / task.heads.group * size;
    if (prompted) weights[task.length] = task.prompt_scores[head];
    const float* bias = task.bias.first != nullptr ? task.bias[head] : nullptr;
    const Floats share =
        all(1 / weigh(weights, task.length + (prompted ? 1 : 0), task.heads.scale, bias));
    constexpr int parts = Size > 0 ? 4 : 1;
    for (int at = 0; at < size; at += parts * lanes) {
      Floats sums[parts];
#pragma GCC unroll 4
      for (int part = 0; part < parts; ++part) {
        sums[part] =
            prompted ? all(weights[task.length]) * load(output + at + part * lanes) : all(0);
      }
      for (int key = 0; key < task.length; ++key) {
        const float* values = task.slots[key] + offset + at;
#pragma GCC unroll 4
        for (int part = 0; part < parts; ++part) {
          sums[part] = hn::MulAdd(all(weights[key]), load(values + part * lanes), sums[part]);
        }
      }
#pragma GCC unroll 4
      for (int part = 0; part < parts; ++part) {
        const int from = at + part * lanes;
        store_first(size - from, sums[part] * share, output + from);
      }
    }
  }
}

void attend_path(const PathAttentionTask& task) {
  if (task.heads.size == 64) return attend_path_as<64>(task);
  if (task.heads.size == 128) return attend_path_as<128>(task);
  attend_path_as<0>(task);
}

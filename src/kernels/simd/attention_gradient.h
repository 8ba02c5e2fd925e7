// The backward pass of attention. It computes the weights again, for a block of queries at a time,
// so the n x n scores never exist.

class AttentionGradient {
 public:
  explicit AttentionGradient(const AttentionGradientTask& task)
      : task_(task), size_(task.heads.size), free_(task.scratch) {
    const auto tokens = static_cast<std::ptrdiff_t>(round_up(task.tokens, column_group));
    const auto size = static_cast<std::ptrdiff_t>(round_up(size_, column_group));
    keys_across_ = packed({task.keys.first, task.keys.stride, 1}, task.tokens, size_);
    values_across_ = packed({task.values.first, task.values.stride, 1}, task.tokens, size_);
    keys_ = packed({task.keys.first, 1, task.keys.stride}, size_, task.tokens);
    key_gradient_ = take(task.tokens, size);
    value_gradient_ = take(task.tokens, size);
    std::fill(key_gradient_.first, free_, 0.0F);
    // The odd cache line keeps a column's rows out of the same cache set.
    weights_ = take(block_rows + 1, tokens + 16);
    gradients_ = take(block_rows, tokens + 16);
    query_gradient_ = take(tile_rows, size);
  }

  void run() {
    for (int head = 0; head < task_.heads.group; ++head) {
      for (int first = 0, blocks = divide_up(task_.rows, block_rows); blocks > 0; --blocks) {
        const int rows = divide_up(task_.rows - first, blocks);
        run_block(head, first, rows);
        first += rows;
      }
    }
    for (int token = 0; token < task_.tokens; ++token) {
      std::copy_n(key_gradient_[token], size_, task_.key_gradient[token]);
      std::copy_n(value_gradient_[token], size_, task_.value_gradient[token]);
    }
  }

 private:
  static constexpr int block_rows = AttentionGradientTask::block_rows;

  Strided<float> take(std::ptrdiff_t rows, std::ptrdiff_t stride) {
    return {std::exchange(free_, free_ + rows * stride), stride};
  }

  PackedMatrix packed(const PackSource& source, int columns, int depth) {
    auto* bytes = reinterpret_cast<std::byte*>(
        take(depth, static_cast<std::ptrdiff_t>(round_up(columns, column_group))).first);
    const PackedMatrix matrix{bytes, Format::float32, columns, depth};
    pack(source, matrix, bytes);
    return matrix;
  }

  int seen_by(int row) const { return task_.causal ? row + 1 : task_.tokens; }

  void run_block(int head, int first, int count) {
    const Strided<const float> queries = task_.queries.from(first, head * size_);
    const Strided<const float> above = task_.output_gradient.from(first, head * size_);
    const int keys = seen_by(first + count - 1);
    for (int row = 0; row < count; row += tile_rows) {
      const int rows = std::min(tile_rows, count - row);
      const int seen = seen_by(first + row + rows - 1);
      multiply_panels<float>(queries.from(row), rows, keys_across_, seen, size_,
                             weights_.from(row));
      multiply_panels<float>(above.from(row), rows, values_across_, seen, size_,
                             gradients_.from(row));
      for (int at = row; at < row + rows; ++at) {
        through_softmax(head, first + at, keys, weights_[at], gradients_[at]);
      }
      multiply_panels<float>({gradients_[row], gradients_.stride}, rows, keys_, size_, seen,
                             query_gradient_);
      for (int at = 0; at < rows; ++at) {
        std::copy_n(query_gradient_[at], size_,
                    task_.query_gradient[first + row + at] + head * size_);
      }
    }
    add_transposed(gradients_, queries, count, keys, key_gradient_);
    add_transposed(weights_, above, count, keys, value_gradient_);
  }

  /// Turns a row's scores into its weights after dropout, and those weights' gradients into the
  /// scores' gradients. Both are zero from the last key that the row sees up to `keys`.
  void through_softmax(int head, int row, int keys, float* scores, float* gradients) const {
    const int seen = seen_by(row);
    const float* bias = task_.bias != nullptr ? task_.bias - row : nullptr;
    const Floats share = all(1 / std::max(weigh(scores, seen, task_.heads.scale, bias), 1.0F));
    const DropoutMask mask(task_.dropout.rate, task_.dropout.key(row, task_.first_head + head));
    float* undropped = weights_[block_rows];
    const Floats mean = all(accumulate(seen, [&](int at, Floats sum) HWY_ATTR {
      const Floats weight = load(scores + at) * share;
      const Floats kept = weight * mask.at(at);
      const Floats term = keep_first(seen - at, kept * load(gradients + at));
      store(weight, undropped + at);
      store(kept, scores + at);
      store(term, gradients + at);
      return sum + term;
    }));
    for (int at = 0; at < seen; at += lanes) {
      const Floats gradient = hn::NegMulAdd(load(undropped + at), mean, load(gradients + at));
      store(gradient * all(task_.heads.scale), gradients + at);
      if (task_.bias_gradient == nullptr) continue;
      float* sums = task_.bias_gradient - row + at;
      store(load(sums) + gradient, sums);
    }
    std::fill(scores + seen, scores + keys, 0.0F);
    std::fill(gradients + seen, gradients + keys, 0.0F);
  }

  /// sums += left' right, where `left` is [count x keys] and `right` is [count x head size].
  void add_transposed(Strided<float> left, Strided<const float> right, int count, int keys,
                      Strided<float> sums) {
    float* const mark = free_;
    const auto* panels =
        reinterpret_cast<const float*>(packed({right.first, 1, right.stride}, size_, count).data);
    for (int key = 0; key < keys; key += tile_rows) {
      for (std::ptrdiff_t column = 0; column < size_; column += panel_width) {
        multiply_transposed_tile<FloatStep<float>>(
            std::min(tile_rows, keys - key),
            {.input = {left.first + key, left.stride},
             .weights = panels + column * count,
             .steps = count,
             .sums = sums.from(key, column),
             .resume = true,
             .prefetch = {sums[key + tile_rows], sizeof(float) * column_group / 8}});
      }
    }
    free_ = mark;
  }

  const AttentionGradientTask& task_;
  int size_;
  float* free_;
  PackedMatrix keys_across_, values_across_;  // [head size x tokens]
  PackedMatrix keys_;                         // [tokens x head size]
  Strided<float> key_gradient_, value_gradient_, weights_, gradients_, query_gradient_;
};

void attention_gradient(const AttentionGradientTask& task) {
  AttentionGradient(task).run();
}

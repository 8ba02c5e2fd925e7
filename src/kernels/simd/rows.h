// Operations on one row: norms, rotation, softmax and top-k.

/// A norm subtracts the mean, and multiplies by the scale.
struct RowMoments {
  float mean, scale;
};

HWY_INLINE RowMoments moments_of(const float* row, int size, const Norm& norm) {
  const auto count = static_cast<float>(size);
  const auto add = [&](int at, Floats sum)
                       HWY_ATTR { return sum + keep_first(size - at, load(row + at)); };
  const float mean = norm.bias != nullptr ? accumulate(size, add) / count : 0;
  const float squares = accumulate(size, [&](int at, Floats sum) HWY_ATTR {
    const Floats deviation = keep_first(size - at, load(row + at) - all(mean));
    return hn::MulAdd(deviation, deviation, sum);
  });
  // An overflow must not pass for a row of zeros, so it becomes NaN.
  return {mean, 1 / std::sqrt(squares / count + norm.epsilon) + 0 * squares};
}

void normalize(const float* row, int size, const Norm& norm, float* output) {
  const RowMoments moments = moments_of(row, size, norm);
  const Floats mean = all(moments.mean);
  const Floats scale = all(moments.scale);
  for (int at = 0; at < size; at += lanes) {
    const Floats bias = norm.bias != nullptr ? load(norm.bias + at) : all(0);
    store_first(size - at,
                hn::MulAdd((load(row + at) - mean) * scale, load(norm.weight + at), bias),
                output + at);
  }
}

void rotate(float* head, int size, const float* waves) {
  const int half = size / 2;
  for (int at = 0; at < half; at += lanes) {
    const Floats sine = load(waves + at);
    const Floats cosine = load(waves + half + at);
    const Floats first = load(head + at);
    const Floats second = load(head + half + at);
    store_first(half - at, first * cosine - second * sine, head + at);
    store_first(half - at, second * cosine + first * sine, head + half + at);
  }
}

/// Pads the scores to a whole step of accumulate() with values that cannot win.
HWY_INLINE float pad_and_find_highest(float* scores, int size) {
  for (int at = size; at % 16 != 0; ++at) scores[at] = -infinity;
  Floats even = all(-infinity);
  Floats odd = even;
  int at = 0;
  for (; at + lanes < size; at += 2 * lanes) {
    even = hn::Max(even, load(scores + at));
    odd = hn::Max(odd, load(scores + at + lanes));
  }
  if (at < size) even = hn::Max(even, load(scores + at));
  return highest_lane(hn::Max(even, odd));
}

float exponentiate(float* scores, int size, float scale) {
  const Floats highest = all(pad_and_find_highest(scores, size));
  return accumulate(size, [&](int at, Floats sum) HWY_ATTR {
    const Floats weight = exp_of_negative((load(scores + at) - highest) * all(scale));
    store(weight, scores + at);
    return sum + weight;
  });
}

void log_softmax(float* scores, int size) {
  const Floats highest = all(pad_and_find_highest(scores, size));
  const Floats log_total = all(std::log(accumulate(size, [&](int at, Floats sum) HWY_ATTR {
    return sum + exp_of_negative(load(scores + at) - highest);
  })));
  for (int at = 0; at < size; at += lanes) {
    store(load(scores + at) - highest - log_total, scores + at);
  }
}

int top_k(const float* scores, int size, std::span<Scored> best) {
  // A heap with the worst on top. Few vectors hold a score that beats it.
  const auto better = [](const Scored& left, const Scored& right) {
    return left.score > right.score || (left.score == right.score && left.index < right.index);
  };
  auto end = best.begin();
  float threshold = -infinity;
  for (int at = 0; at < size; at += lanes) {
    if (HWY_LIKELY(hn::AllFalse(floats, load(scores + at) > all(threshold)))) continue;
    for (int index = at; index < std::min(at + lanes, size); ++index) {
      if (!(scores[index] > threshold)) continue;
      if (end == best.end()) std::pop_heap(best.begin(), end--, better);
      *end++ = {scores[index], index};
      std::push_heap(best.begin(), end, better);
      if (end == best.end()) threshold = best.front().score;
    }
  }
  std::sort_heap(best.begin(), end, better);
  return static_cast<int>(end - best.begin());
}

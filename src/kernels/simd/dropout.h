// Dropout masks. They are a hash of a key and a column, so the backward pass makes them again.

/// What one row's values are multiplied by: 0 where they are dropped, else 1 / (1 - rate).
class DropoutMask {
 public:
  DropoutMask(float rate, std::uint32_t key)
      : counters_(hn::Iota(words, 0) + hn::Set(words, key)),
        threshold_(static_cast<std::int32_t>(rate * (1 << 24))),
        kept_(1 / (1 - rate)) {}

  HWY_INLINE Floats at(int column) const {
    if (threshold_ == 0) return all(1);
    // The same mix as scramble().
    Words bits = counters_ + hn::Set(words, column);
    bits = hn::Xor(bits, hn::ShiftRight<16>(bits)) * hn::Set(words, scramble_factors[0]);
    bits = hn::Xor(bits, hn::ShiftRight<15>(bits)) * hn::Set(words, scramble_factors[1]);
    const auto dropped = hn::BitCast(ints, hn::ShiftRight<8>(bits)) < hn::Set(ints, threshold_);
    return hn::IfThenZeroElse(hn::RebindMask(floats, dropped), all(kept_));
  }

 private:
  Words counters_;
  std::int32_t threshold_;
  float kept_;
};

void drop(const float* row, int size, float rate, std::uint32_t key, const float* added,
          float* output) {
  const DropoutMask mask(rate, key);
  for (int at = 0; at < size; at += lanes) {
    const Floats kept = load(row + at) * mask.at(at);
    store_first(size - at, added != nullptr ? kept + load(added + at) : kept, output + at);
  }
}

// Quantizing rows to bytes, multiplying them, and turning the sums back into floats.

// Arm multiplies signed bytes by signed bytes, and x86 unsigned by signed.
constexpr int byte_offset = HWY_TARGET == HWY_NEON ? 128 : 0;

/// Byte `index` of each lane, as a signed number.
HWY_INLINE Ints signed_byte(Ints packed, int index) {
  return hn::ShiftRight<24>(hn::ShiftLeftSame(packed, 24 - 8 * index));
}

/// One step of an int8 product: in each lane, four activations times four weights.
template <bool ByteDot>
struct ByteStep {
  using Weight = std::int32_t;
  using Vector = Ints;

  static HWY_INLINE Ints weights(const Weight* from) { return hn::LoadU(ints, from); }

  static HWY_INLINE Ints input(const float* from) {
    std::int32_t bytes = 0;
    std::memcpy(&bytes, from, sizeof bytes);
    return hn::Set(ints, bytes);
  }

  // Highway 1.0 has no such operation. Assembly spares a whole target for one instruction.
  static HWY_INLINE Ints multiply_add(Ints input, Ints weights, Ints sum) {
#if HWY_TARGET == HWY_AVX3
    if constexpr (ByteDot) {
      asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(input.raw), "v"(weights.raw));
      return sum;
    }
    const __m512i pairs = _mm512_maddubs_epi16(input.raw, weights.raw);
    return sum + Ints{_mm512_madd_epi16(pairs, _mm512_set1_epi16(1))};
#elif HWY_TARGET == HWY_AVX2
    const __m256i pairs = _mm256_maddubs_epi16(input.raw, weights.raw);
    const __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
    // Left to itself, GCC reorders these sums and spills them.
    asm("vpaddd %1, %0, %0" : "+x"(sum.raw) : "x"(fours));
    return sum;
#elif HWY_TARGET == HWY_NEON
    if constexpr (ByteDot) {
      asm(".arch armv8.2-a+crypto+dotprod\n\tsdot %0.4s, %1.16b, %2.16b"
          : "+w"(sum.raw)
          : "w"(input.raw), "w"(weights.raw));
      return sum;
    }
    const int8x16_t left = vreinterpretq_s8_s32(input.raw);
    const int8x16_t right = vreinterpretq_s8_s32(weights.raw);
    const int16x8_t low = vmull_s8(vget_low_s8(left), vget_low_s8(right));
    return Ints(vpadalq_s16(sum.raw, vpaddq_s16(low, vmull_high_s8(left, right))));
#else
    for (int index = 0; index < 4; ++index) {
      const Ints activation = hn::And(hn::ShiftRightSame(input, 8 * index), hn::Set(ints, 255));
      sum = sum + activation * signed_byte(weights, index);
    }
    return sum;
#endif
  }
};

struct Spread {
  float lowest;
  float highest;
  /// Of the values that are not zero, since zeros are quantized exactly.
  float root_mean_square;
};

Spread measure(const float* values, int size) {
  Floats lowest = all(0);
  Floats highest = all(0);
  std::size_t nonzero = 0;
  const float squares = accumulate(size, [&](int at, Floats sum) HWY_ATTR {
    const Floats value = load(values + at);
    lowest = hn::Min(lowest, value);
    highest = hn::Max(highest, value);
    nonzero += hn::CountTrue(floats, value != all(0));
    return hn::MulAdd(value, value, sum);
  });
  return {-highest_lane(hn::Neg(lowest)), highest_lane(highest),
          std::sqrt(squares / static_cast<float>(std::max<std::size_t>(nonzero, 1)))};
}

void move_outliers(float* values, int size, float limit, QuantizedRow& row) {
  for (int at = 0; at < size; at += lanes) {
    while (row.outliers < QuantizedRow::max_outliers) {
      const auto lane = hn::FindFirstTrue(floats, hn::Abs(load(values + at)) > all(limit));
      if (lane < 0) break;
      row.outlier_index[row.outliers] = at + static_cast<int>(lane);
      row.outlier_value[row.outliers++] = values[at + lane];
      values[at + lane] = 0;
    }
  }
}

void quantize(const float* row, const float* scales, int size, float* scratch, std::uint8_t* bytes,
              QuantizedRow& meaning) {
  // Beyond this many typical values, rounding the row would cost more than rounding the weights.
  constexpr float outlier_ratio = 6;
  const int padded = static_cast<int>(round_up(size, 16));
  for (int at = 0; at < padded; at += lanes) {
    store(keep_first(size - at, load(row + at) * load(scales + at)), scratch + at);
  }
  meaning.outliers = 0;
  Spread spread = measure(scratch, size);
  // A giant hides the lesser outliers until it is gone.
  for (int round = 0; round < 3; ++round) {
    const float limit = outlier_ratio * spread.root_mean_square;
    if (spread.highest - spread.lowest <= 2 * limit) break;
    move_outliers(scratch, size, limit, meaning);
    spread = measure(scratch, size);
  }
  // The last term is zero, unless it passes on a NaN that rounding would hide.
  meaning.scale =
      std::max((spread.highest - spread.lowest) / 255, 1e-30F) + 0 * spread.root_mean_square;
  const float zero = std::nearbyint(-spread.lowest / meaning.scale);
  meaning.zero = zero - byte_offset;
  const hn::Rebind<std::uint8_t, FloatTag> narrow;
  for (int at = 0; at < padded; at += lanes) {
    const Floats level = hn::MulAdd(load(scratch + at), all(1 / meaning.scale), all(zero));
    const auto byte = hn::DemoteTo(narrow, hn::NearestInt(level));
    hn::StoreU(hn::Xor(byte, hn::Set(narrow, byte_offset)), narrow, bytes + at);
  }
}

/// An int8 matrix's numbers for one panel.
struct BytePanel {
  const std::int32_t* weights;
  const float* scales;
  const float* sums;
};

/// Turns one row's integer sums for a panel into its product, in place.
HWY_INLINE void dequantize(const QuantizedRow& row, const BytePanel& panel, Panel& values) {
  for_each_part([&](int part) HWY_ATTR {
    const Floats raw = hn::ConvertTo(floats, hn::BitCast(ints, values[part]));
    values[part] =
        hn::NegMulAdd(all(row.zero), load(panel.sums + part * lanes), raw) * all(row.scale);
  });
  for (int outlier = 0; outlier < row.outliers; ++outlier) {
    const int index = row.outlier_index[outlier];
    const std::int32_t* step = panel.weights + std::ptrdiff_t{index / 4} * panel_width;
    for_each_part([&](int part) HWY_ATTR {
      const Ints weights = signed_byte(hn::LoadU(ints, step + part * lanes), index % 4);
      values[part] =
          hn::MulAdd(all(row.outlier_value[outlier]), hn::ConvertTo(floats, weights), values[part]);
    });
  }
  for_each_part([&](int part)
                    HWY_ATTR { values[part] = values[part] * load(panel.scales + part * lanes); });
}

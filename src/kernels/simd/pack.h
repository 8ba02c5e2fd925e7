// Laying floats out in panels.

/// Fills one vector's worth of a panel's columns, of which `count` exist.
template <typename Stored>
void pack_lanes(const PackSource& source, int count, int depth, Stored* to) {
  const Ints offsets = hn::Min(hn::Iota(ints, 0), hn::Set(ints, count - 1)) *
                       hn::Set(ints, static_cast<std::int32_t>(source.column_stride));
  const bool adjacent = source.column_stride == 1 && count >= lanes;
  const float* from = source.first;
  for (int step = 0; step < depth; ++step, from += source.depth_stride, to += panel_width) {
    Floats values = adjacent ? load(from) : hn::GatherIndex(floats, from, offsets);
    if constexpr (std::is_same_v<Stored, hwy::float16_t>) {
      // Saturates, but unlike Clamp keeps NaN.
      values =
          hn::IfThenElse(hn::Abs(values) > all(65504), hn::CopySign(all(65504), values), values);
    }
    store(keep_first(count, values), to);
  }
}

/// Whole float32 panels from a source whose columns are neighbours. It reads row after row.
void copy_panels(const PackSource& source, int columns, std::ptrdiff_t depth, float* to) {
  constexpr int steps_ahead = 8;
  const float* from = source.first;
  for (int step = 0; step < depth; ++step, from += source.depth_stride, to += panel_width) {
    for (int column = 0; column < columns; column += panel_width) {
      for_each_part([&](int part) HWY_ATTR {
        const float* values = from + column + part * lanes;
        if (part * lanes % 16 == 0) __builtin_prefetch(values + steps_ahead * source.depth_stride);
        store(load(values), to + column * depth + part * lanes);
      });
    }
  }
}

HWY_INLINE void transpose_four_by_four(Strided<const float> from, float* to) {
#if HWY_TARGET == HWY_SCALAR
  for (int at = 0; at < 16; ++at) to[at / 4 * panel_width + at % 4] = from[at % 4][at / 4];
#else
  const hn::Full128<float> four;
  const auto zip = [&](auto left, auto right) HWY_ATTR {
    return std::pair(hn::InterleaveLower(four, left, right),
                     hn::InterleaveUpper(four, left, right));
  };
  const auto even = zip(hn::LoadU(four, from[0]), hn::LoadU(four, from[2]));
  const auto odd = zip(hn::LoadU(four, from[1]), hn::LoadU(four, from[3]));
  const auto lower = zip(even.first, odd.first);
  const auto upper = zip(even.second, odd.second);
  hn::StoreU(lower.first, four, to);
  hn::StoreU(lower.second, four, to + panel_width);
  hn::StoreU(upper.first, four, to + 2 * panel_width);
  hn::StoreU(upper.second, four, to + 3 * panel_width);
#endif
}

/// Whole float32 panels from a source whose steps are neighbours. It reads a cache line of each of
/// a panel's columns at a time.
void transpose_panels(const PackSource& source, int columns, std::ptrdiff_t depth, float* to) {
  const std::ptrdiff_t whole = depth / 16 * 16;
  for (int first = 0; first < columns; first += panel_width, to += depth * panel_width) {
    const auto from = Strided<const float>{source.first, source.column_stride}.from(first);
    for (std::ptrdiff_t step = 0; step < whole; step += 16) {
      for (int column = 0; column < panel_width; column += 4) {
#pragma GCC unroll 4
        for (int part = 0; part < 4; ++part) {
          __builtin_prefetch(from[panel_width + column + part] + step, 0, 2);
          const std::ptrdiff_t at = step + 4 * part;
          transpose_four_by_four(from.from(column, at), to + at * panel_width + column);
        }
      }
    }
    for (std::ptrdiff_t at = whole * panel_width; at < depth * panel_width; ++at) {
      to[at] = from[at % panel_width][at / panel_width];
    }
  }
}

/// One of the source's two strides must be 1.
void pack(const PackSource& source, const PackedMatrix& shape, std::byte* packed) {
  const int whole = shape.format == Format::float32 ? shape.columns / panel_width * panel_width : 0;
  if (whole > 0) {
    (source.column_stride == 1 ? copy_panels : transpose_panels)(source, whole, shape.depth,
                                                                 reinterpret_cast<float*>(packed));
  }
  with_stored_type(shape.format, [&]<typename Stored>(Stored) HWY_ATTR {
    for (std::ptrdiff_t column = whole; column < shape.columns; column += lanes) {
      const PackSource part{source.first + column * source.column_stride, source.column_stride,
                            source.depth_stride};
      const std::ptrdiff_t within = column % panel_width;
      pack_lanes(part, shape.columns - static_cast<int>(column), shape.depth,
                 reinterpret_cast<Stored*>(packed) + (column - within) * shape.depth + within);
    }
  });
}

bool holds_exactly(Format format, const float* values, std::size_t count) {
  return with_stored_type(format, [&]<typename Stored>(Stored) HWY_ATTR {
    const auto survives = [](Floats original) HWY_ATTR {
      Stored narrow[lanes];
      store(original, narrow);
      return hn::AllTrue(floats, load(narrow) == original);
    };
    std::size_t at = 0;
    for (; at + lanes <= count; at += lanes) {
      if (!survives(load(values + at))) return false;
    }
    for (; at < count; ++at) {
      if (!survives(all(values[at]))) return false;
    }
    return true;
  });
}

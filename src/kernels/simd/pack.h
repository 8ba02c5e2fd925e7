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

void pack(const PackSource& source, const PackedMatrix& shape, std::byte* packed) {
  with_stored_type(shape.format, [&]<typename Stored>(Stored) HWY_ATTR {
    for (std::ptrdiff_t column = 0; column < shape.columns; column += lanes) {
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

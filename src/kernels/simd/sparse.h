// Products whose rows are mostly zero, as a ReLU leaves them. Adding a zero changes no bit of a
// sum, so skipping it gives the dense product's very result.

int compress(const float* row, int size, float* values, std::int32_t* steps) {
  int count = 0;
#if HWY_TARGET == HWY_AVX3
  for (int at = 0; at < size; at += lanes) {
    const Floats value = keep_first(size - at, load(row + at));
    const auto nonzero = hn::Not(value == all(0));
    hn::StoreU(hn::Compress(value, nonzero), floats, values + count);
    hn::StoreU(hn::Compress(hn::Iota(ints, at), hn::RebindMask(ints, nonzero)), ints,
               steps + count);
    count += static_cast<int>(hn::CountTrue(floats, nonzero));
  }
#else
  // Without an instruction to compress a vector, it is quicker to visit the few values one by one.
  for (int first = 0; first < size; first += column_group) {
    std::uint64_t zeros = 0;
#pragma GCC unroll 16
    for (int at = 0; at < column_group; at += lanes) {
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(floats, load(row + first + at) == all(0), bits);
      zeros |= std::uint64_t{bits[0]} << at;
    }
    if (size - first < column_group) zeros |= ~std::uint64_t{0} << (size - first);
    for (std::uint64_t left = ~zeros; left != 0; left &= left - 1) {
      const int step = first + std::countr_zero(left);
      values[count] = row[step];
      steps[count++] = step;
    }
  }
#endif
  return count;
}

/// One row times a group of columns, whose panels lie `panel_size` values apart. With
/// `Streaming`, the next group follows in memory. With `resume`, it goes on from `result`.
template <bool Streaming, typename Weight>
HWY_NOINLINE void multiply_sparse(const SparseRow& row, const Weight* group,
                                  std::ptrdiff_t panel_size, bool resume, float* result) {
  constexpr int parts = column_group / lanes;
  constexpr int panels = column_group / panel_width;
  Floats sums[parts];
#pragma GCC unroll 16
  for (int part = 0; part < parts; ++part)
    sums[part] = resume ? load(result + part * lanes) : all(0);
  for (int index = 0; index < row.count; ++index) {
    const Weight* step = group + std::ptrdiff_t{row.steps[index]} * panel_width;
    const Floats value = all(row.values[index]);
#pragma GCC unroll 16
    for (int part = 0; part < parts; ++part) {
      const int within = part % tile_vectors * lanes;
      const Weight* weights = step + part / tile_vectors * panel_size + within;
      // The next group will want the same steps.
      if (Streaming && within * sizeof(Weight) % 64 == 0)
        __builtin_prefetch(weights + panels * panel_size, 0, 2);
      sums[part] = hn::MulAdd(value, load(weights), sums[part]);
    }
  }
#pragma GCC unroll 16
  for (int part = 0; part < parts; ++part) store(sums[part], result + part * lanes);
}

#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>

namespace pith::extract {

/// Two probabilities from one hidden layer of rectified units. The last row of each matrix is
/// its bias.
template <std::size_t Inputs, std::size_t Units>
struct Network {
  static_assert(Units % 4 == 0);
  static constexpr std::size_t inputs = Inputs;
  static constexpr std::size_t units = Units;
  using Input = std::array<float, Inputs>;
  using Output = std::array<float, 2>;

  std::array<std::array<float, Units>, Inputs + 1> hidden{};
  std::array<Output, Units + 1> output{};

  /// The additions have a fixed order, so equal inputs tie exactly on every processor.
  Output operator()(const Input& input) const {
    using Lanes = float __attribute__((vector_size(16)));
    constexpr std::size_t groups = Units / 4;
    const auto lanes_of = [](const float* values) {
      Lanes lanes;
      std::memcpy(&lanes, values, sizeof lanes);
      return lanes;
    };
    Lanes sums[groups];
    std::memcpy(sums, hidden[Inputs].data(), sizeof sums);
    for (std::size_t row = 0; row < Inputs; ++row) {
#pragma GCC unroll 8
      for (std::size_t group = 0; group < groups; ++group) {
        sums[group] += input[row] * lanes_of(&hidden[row][4 * group]);
      }
    }
    Output result = output[Units];
#pragma GCC unroll 8
    for (std::size_t group = 0; group < groups; ++group) {
      const Lanes active = sums[group] > 0 ? sums[group] : 0;
      const auto* rows = &output[4 * group];
      for (std::size_t side = 0; side < 2; ++side) {
        result[side] += (active[0] * rows[0][side] + active[1] * rows[1][side]) +
                        (active[2] * rows[2][side] + active[3] * rows[3][side]);
      }
    }
    for (float& value : result) value = 1 / (1 + std::exp(-std::clamp(value, -30.0F, 30.0F)));
    return result;
  }
};

}  // namespace pith::extract

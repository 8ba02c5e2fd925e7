#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace pith::extract {

/// Two probabilities from one hidden layer of rectified units. The last row of each matrix is
/// its bias.
template <std::size_t Inputs, std::size_t Units>
struct Network {
  static constexpr std::size_t inputs = Inputs;
  static constexpr std::size_t units = Units;
  using Input = std::array<float, Inputs>;
  using Output = std::array<float, 2>;

  std::array<std::array<float, Units>, Inputs + 1> hidden{};
  std::array<Output, Units + 1> output{};

  /// Plain loops in a fixed order, so equal inputs tie exactly on every processor.
  Output operator()(const Input& input) const {
    std::array<float, Units> sums = hidden[Inputs];
    for (std::size_t row = 0; row < Inputs; ++row) {
#pragma GCC unroll 32
      for (std::size_t unit = 0; unit < Units; ++unit) sums[unit] += input[row] * hidden[row][unit];
    }
    for (float& sum : sums) sum = (sum + std::abs(sum)) / 2;
    Output result = output[Units];
    for (std::size_t unit = 0; unit < Units; ++unit) {
      result[0] += sums[unit] * output[unit][0];
      result[1] += sums[unit] * output[unit][1];
    }
    for (float& value : result) value = 1 / (1 + std::exp(-std::clamp(value, -30.0F, 30.0F)));
    return result;
  }
};

}  // namespace pith::extract

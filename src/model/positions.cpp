#include "model/positions.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace pith::model {
namespace {

/// In double, so that the rounded values do not depend on the C library.
template <typename Angle>
void fill_waves(std::span<const int> positions, kernels::Rows rows, const Angle& angle_at) {
  const Eigen::Index sines = (rows.cols() + 1) / 2;
  for (Eigen::Index row = 0; row < rows.rows(); ++row) {
    for (Eigen::Index wave = 0; wave < sines; ++wave) {
      const double angle = angle_at(positions[row], wave);
      const double sine = std::sin(angle);
      const double cosine = std::cos(angle);
      rows(row, wave) = static_cast<float>(sine);
      if (sines + wave < rows.cols()) rows(row, sines + wave) = static_cast<float>(cosine);
    }
  }
}

}  // namespace

void fill_sinusoids(std::span<const int> positions, kernels::Rows rows) {
  std::vector<double> periods;
  for (int index = 0; index < rows.cols(); index += 2) {
    periods.push_back(std::pow(10000, index / static_cast<double>(rows.cols())));
  }
  fill_waves(positions, rows,
             [&](int position, Eigen::Index wave) { return position / periods[wave]; });
}

void fill_rotations(std::span<const int> positions, std::span<const float> angles,
                    kernels::Rows rows) {
  fill_waves(positions, rows, [&](int position, Eigen::Index wave) {
    return static_cast<float>(position) * angles[wave];
  });
}

kernels::PositionBias BiasTable::covering(std::span<const int> positions, const Stack& stack,
                                          const float* learned, std::uint64_t version,
                                          bool bidirectional) {
  const auto& relative = stack.shape.relative_positions;
  const int needed = std::ranges::max(positions) + 1;
  if (!relative || (needed <= reach_ && version_ == version)) return centre_;

  version_ = version;
  reach_ = static_cast<int>(kernels::round_up(needed, 512));
  const int heads = stack.shape.heads.count;
  kernels::Rows bias = memory_.shape(heads, 2 * reach_);
  const auto buckets = kernels::Matrix::Map(learned, relative->buckets, heads);
  for (int offset = -reach_; offset < reach_; ++offset) {
    bias.col(reach_ + offset) = buckets.row(relative->bucket(offset, bidirectional));
  }
  return centre_ = {bias.data() + reach_, bias.outerStride()};
}

}  // namespace pith::model

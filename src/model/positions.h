#pragma once

#include <span>

#include "kernels/kernels.h"
#include "model/parameters.h"

namespace pith::model {

/// PEGASUS's fixed embedding of each position: [sines | cosines].
void fill_sinusoids(std::span<const int> positions, kernels::Rows rows);

/// The [sines | cosines] of the angles by which a head turns at each position.
void fill_rotations(std::span<const int> positions, std::span<const float> angles,
                    kernels::Rows rows);

/// A stack's position bias for every offset that has been needed so far.
class BiasTable {
 public:
  /// Null for a stack without relative positions. `learned` is its [buckets x heads] parameter,
  /// whose `version` changes when the values do.
  kernels::PositionBias covering(std::span<const int> positions, const Stack& stack,
                                 const float* learned, std::uint64_t version, bool bidirectional);

 private:
  kernels::Workspace memory_;
  kernels::PositionBias centre_;
  int reach_ = 0;
  std::uint64_t version_ = 0;
};

}  // namespace pith::model

#pragma once

#include <Eigen/Core>

#include "kernels/buffer.h"
#include "kernels/tasks.h"

namespace pith::kernels {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A view with a row for each token. Kernels take only views of a Workspace, or slices of them.
using Rows = Eigen::Ref<Matrix, 0, Eigen::OuterStride<>>;

/// Reusable memory for rows, with the padding that kernels may read and write.
class Workspace {
 public:
  /// Its contents are unspecified.
  Rows shape(Eigen::Index rows, Eigen::Index columns) {
    // The odd cache line keeps neighbouring rows out of the same cache set.
    const auto stride = static_cast<Eigen::Index>(round_up(columns, column_group) + 16);
    auto* first = buffer_.at_least<float>(rows * stride + column_group);
    return Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(first, rows, columns,
                                                       Eigen::OuterStride<>(stride));
  }

 private:
  Buffer buffer_;
};

}  // namespace pith::kernels

#pragma once

#include <Eigen/Core>

#include "kernels/buffer.h"
#include "kernels/tasks.h"

namespace pith::kernels {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A view with a row for each token. Kernels take only padded rows, or slices of them.
using Rows = Eigen::Ref<Matrix, 0, Eigen::OuterStride<>>;

inline Eigen::Index padded_stride(Eigen::Index columns) {
  // The odd cache line keeps neighbouring rows out of the same cache set.
  return static_cast<Eigen::Index>(round_up(columns, column_group) + 16);
}

/// The floats that rows take, with the padding that kernels may read and write.
inline std::size_t padded_size(Eigen::Index rows, Eigen::Index columns) {
  return rows * padded_stride(columns) + column_group;
}

inline Rows padded_rows(float* first, Eigen::Index rows, Eigen::Index columns) {
  return Matrix::Map(first, rows, columns, Eigen::OuterStride<>(padded_stride(columns)));
}

/// Reusable memory for rows.
class Workspace {
 public:
  /// Its contents are unspecified.
  Rows shape(Eigen::Index rows, Eigen::Index columns) {
    return padded_rows(buffer_.at_least<float>(padded_size(rows, columns)), rows, columns);
  }

 private:
  Buffer buffer_;
};

}  // namespace pith::kernels

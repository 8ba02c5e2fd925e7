#pragma once

#include <cmath>
#include <deque>
#include <random>

#include <gmock/gmock.h>

#include "kernels/matrix.h"

namespace pith::kernels {

class MatrixTest : public testing::Test {
 protected:
  Matrix random(Eigen::Index rows, Eigen::Index columns) {
    return Matrix::NullaryExpr(rows, columns, [&] { return normal_(engine_); });
  }

  /// A copy in a workspace whose padding is NaN, so that no kernel can lean on it.
  Rows rows_of(const Matrix& values) {
    Rows rows = workspaces_.emplace_back().shape(values.rows(), values.cols());
    std::fill_n(rows.data(), rows.rows() * rows.outerStride(), std::nanf(""));
    return rows = values;
  }

 private:
  std::mt19937 engine_{7};
  std::normal_distribution<float> normal_;
  std::deque<Workspace> workspaces_;
};

inline float error(const Matrix& found, const Matrix& expected) {
  return (found - expected).norm() / expected.norm();
}

inline Matrix times_transposed(const Matrix& left, const Matrix& right) {
  return left.lazyProduct(right.transpose());
}

inline Matrix softmax(Matrix scores) {
  for (auto row : scores.rowwise()) {
    row = (row.array() - row.maxCoeff()).exp();
    row /= row.sum();
  }
  return scores;
}

}  // namespace pith::kernels

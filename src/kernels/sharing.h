#pragma once

#include <algorithm>

#include "base/thread_pool.h"
#include "kernels/matrix.h"

// How kernels share out rows among threads.

namespace pith::kernels {

inline Strided<const float> reading(const Rows& rows) {
  return {rows.data(), rows.outerStride()};
}

inline Strided<float> writing(Rows& rows) {
  return {rows.data(), rows.outerStride()};
}

/// Where the `part`th of `parts` even shares of `size` starts.
inline int share_start(int size, std::size_t part, int parts) {
  return static_cast<int>(size * part / parts);
}

/// Calls `action(row, thread)`, on several threads if the rows are worth it.
template <typename Action>
void for_each_row(ThreadPool& pool, const Rows& rows, const Action& action) {
  constexpr int values_worth_a_task = 8192;
  const auto count = static_cast<int>(rows.rows());
  const auto parts = static_cast<int>(
      std::clamp<Eigen::Index>(rows.size() / values_worth_a_task, 1, 2 * pool.size()));
  pool.run(parts, [&](std::size_t part, int thread) {
    const int end = share_start(count, part + 1, parts);
    for (int row = share_start(count, part, parts); row < end; ++row) action(row, thread);
  });
}

}  // namespace pith::kernels

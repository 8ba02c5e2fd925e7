#pragma once

#include <algorithm>
#include <chrono>

namespace pith::bench {

/// The shortest of `repeats` runs.
template <typename Action>
double best_seconds(const Action& action, int repeats = 3) {
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    action();
    best = std::min<std::chrono::duration<double>>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

}  // namespace pith::bench

#include "train/arena.h"

#include <algorithm>

namespace pith::training {

Array Arena::make(int rows, int columns) {
  const std::size_t size = kernels::padded_size(rows, columns);
  for (std::size_t chunk = 0;; ++chunk) {
    if (chunk == chunks_.size()) {
      // Pages that are never touched cost nothing, so chunks are roomy.
      const std::size_t floats = std::max<std::size_t>(4 * size, 1 << 25);
      chunks_.push_back({kernels::Buffer(floats * sizeof(float)), {{0, floats}}});
    }
    auto& free = chunks_[chunk].free;
    const auto fit = std::ranges::find_if(free, [&](auto& range) { return range.second >= size; });
    if (fit == free.end()) continue;
    const std::size_t start = fit->first;
    if (fit->second > size) free.emplace(start + size, fit->second - size);
    free.erase(fit);
    const auto give_back = [this, chunk, start, size](float*) { release(chunk, start, size); };
    return {{chunks_[chunk].buffer.data<float>() + start, give_back}, rows, columns};
  }
}

void Arena::release(std::size_t chunk, std::size_t start, std::size_t size) {
  auto& free = chunks_[chunk].free;
  if (const auto after = free.find(start + size); after != free.end()) {
    size += after->second;
    free.erase(after);
  }
  const auto next = free.lower_bound(start);
  if (next != free.begin() && std::prev(next)->first + std::prev(next)->second == start) {
    std::prev(next)->second += size;
  } else {
    free.emplace(start, size);
  }
}

}  // namespace pith::training

#pragma once

#include <cstdint>
#include <string_view>

#include "base/fingerprint.h"

namespace pith::training {

/// What a random number is for.
enum class Draw : std::uint64_t { order, dropout, sample, adapter };

/// All chance in training is a hash of the seed and of counters, so there is no state to save.
inline std::uint64_t draw(std::uint64_t seed, Draw purpose, std::uint64_t first,
                          std::uint64_t second = 0) {
  const std::uint64_t words[] = {static_cast<std::uint64_t>(purpose), first, second};
  return hash_of({reinterpret_cast<const char*>(words), sizeof words}, seed);
}

}  // namespace pith::training

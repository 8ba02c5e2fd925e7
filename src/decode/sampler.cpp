#include "decode/sampler.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/instruction_set.h"

namespace pith::decode {
namespace {

/// The first of `count` entries at which the weights add up to more than `target`.
template <typename Entry>
kernels::Scored entry_at(std::size_t count, double target, const Entry& entry) {
  kernels::Scored last{};
  for (std::size_t index = 0; index < count && target >= 0; ++index) {
    if (entry(index).score == 0) continue;
    last = entry(index);
    target -= last.score;
  }
  return last;
}

}  // namespace

kernels::Scored Sampler::draw(const Settings& settings, std::span<float> logits, double uniform) {
  const auto size = static_cast<int>(logits.size());
  if (settings.top_k > 0 && settings.top_k < size) keep_top_k(logits, settings.top_k);
  double total =
      kernels::instruction_set().exponentiate(logits.data(), size, 1 / settings.temperature);
  kernels::Scored drawn{};
  if (settings.top_p < 1) {
    total = keep_top_p(logits, total, settings.top_p);
    drawn = entry_at(kept_.size(), uniform * total, [&](std::size_t rank) { return kept_[rank]; });
  } else {
    drawn = entry_at(logits.size(), uniform * total, [&](std::size_t token) {
      return kernels::Scored{logits[token], static_cast<Token>(token)};
    });
  }
  return {static_cast<float>(std::log(drawn.score / total)), drawn.index};
}

void Sampler::keep_top_k(std::span<float> logits, int count) {
  kept_.resize(count);
  const int found =
      kernels::instruction_set().top_k(logits.data(), static_cast<int>(logits.size()), kept_);
  const float lowest = kept_[found - 1].score;  // Its ties stay too.
  for (float& logit : logits)
    logit = logit < lowest ? -std::numeric_limits<float>::infinity() : logit;
}

/// Keeps the fewest best tokens that reach `share` of the total, and returns their weight.
double Sampler::keep_top_p(std::span<const float> weights, double total, double share) {
  // A few tokens usually hold the mass, so most of the vocabulary is never sorted.
  for (std::size_t count = 32;; count *= 16) {
    kept_.resize(std::min(count, weights.size()));
    kernels::instruction_set().top_k(weights.data(), static_cast<int>(weights.size()), kept_);
    double sum = 0;
    for (std::size_t rank = 0; rank < kept_.size(); ++rank) {
      sum += kept_[rank].score;
      if (sum >= share * total || rank + 1 == weights.size()) {
        kept_.resize(rank + 1);
        return sum;
      }
    }
  }
}

}  // namespace pith::decode

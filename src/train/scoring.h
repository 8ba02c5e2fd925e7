#pragma once

#include <span>
#include <string>
#include <vector>

#include "pith/train.h"

namespace pith::training {

/// What one system writes for the development pairs.
struct Outputs {
  std::vector<std::string> summaries{};
  TrainScore score{};
  std::size_t at_limit = 0;
};

/// What `pith summarize -m` gives. A pair on which it fails gets an empty summary.
Outputs summarize_with(const ModelSource& source, std::span<const TrainPair> pairs, int threads,
                       Listener& listener);

/// The first sentences, as many as score best, and their number.
std::pair<Outputs, std::size_t> best_lead(std::span<const TrainPair> pairs);

}  // namespace pith::training

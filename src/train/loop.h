#pragma once

#include <functional>

#include "train/framing.h"
#include "train/run_folder.h"

namespace pith::training {

/// What the loop works with. All of it outlives the loop.
struct Workload {
  const TrainOptions& options;
  Dataset& data;
  const Framing& framing;
  const Weights& weights;
  PassOptions passes;
  const RunFolder& folder;
  /// Writes the weights as they are now.
  std::function<void()> keep_weights;
};

std::size_t batch_size_of(const TrainOptions& options);
/// The number of updates; 0 for a run that is given in minutes.
std::size_t total_steps(const TrainOptions& options, std::size_t pairs);

/// Makes the updates, from the start or from the folder's state. From time to time it measures the
/// development loss, keeps the best weights, and saves the state.
TrainResult run_loop(const Workload& work, ThreadPool& pool, Listener& listener);

}  // namespace pith::training

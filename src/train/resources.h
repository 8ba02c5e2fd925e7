#pragma once

#include <cstddef>
#include <filesystem>

#include "pith/train.h"
#include "train/likelihood.h"

// Whether a run fits the machine, worked out before it takes any memory.

namespace pith::training {

struct MemoryPlan {
  PassOptions passes;
  std::size_t bytes = 0;  ///< The estimated peak.
};

/// The size of a pass depends on the model alone, so the weights never depend on the machine. Only
/// recomputation does. Throws, with a remedy, if even that does not fit.
MemoryPlan plan_memory(const model::Parameters& parameters, const TrainOptions& options,
                       std::size_t batch_size, std::size_t longest_example);

/// Throws unless the folder's disk has room for the saved weights and the training state.
void require_disk_space(const std::filesystem::path& folder, const WeightCounts& counts);

/// Such as "1.3 GB".
std::string in_gigabytes(std::size_t bytes);

}  // namespace pith::training

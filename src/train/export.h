#pragma once

#include <filesystem>

#include "train/framing.h"
#include "train/weights.h"

namespace pith::training {

/// Writes the weights as an ordinary checkpoint, or as a PEFT adapter if they have one, with the
/// settings that `framing` chose. The weights come last, and replace the earlier ones at once.
void export_model(const std::filesystem::path& folder, hub::ModelFiles& files,
                  const Checkpoint& start, const Weights& weights, const Framing& framing);

}  // namespace pith::training

#pragma once

#include <span>
#include <string>

#include "train/run_folder.h"
#include "train/scoring.h"

namespace pith::training {

/// All that there is to say about a finished run.
struct Outcome {
  const TrainOptions& options;
  const TrainResult& result;
  std::span<const TrainPair> dev;
  const Outputs& before;  ///< With no summaries for a new model.
  const Outputs& after;
};

/// What makes the model less than its scores suggest.
std::vector<std::string> warnings_of(const TrainResult& result);

/// Writes README.md, the model card, which holds none of the pairs' text, and report.html, which
/// has the curves and some outputs.
void write_up(const RunFolder& folder, const Outcome& outcome);

}  // namespace pith::training

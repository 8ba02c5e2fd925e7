#pragma once

#include <cstddef>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "pith/train.h"

namespace pith::training {

/// All that the loop knows beside the weights and the moments. With them it is the training state.
struct Progress {
  TrainResult result;  ///< So far, and with no scores.
  std::size_t log_bytes = 0;
  std::size_t skipped_in_a_row = 0;
  /// The last step after which the development loss was measured, and the share of the run by then.
  std::size_t checked_step = 0;
  double checked_share = 0;
  /// The share of the run that a warm-up in steps has taken so far.
  double warmup_share = 0;
};

nlohmann::json as_json(const TrainResult& result);
nlohmann::json as_json(const Progress& progress);
/// These two throw nlohmann's exceptions.
TrainResult result_from(const nlohmann::json& json);
Progress progress_from(const nlohmann::json& json);

}  // namespace pith::training

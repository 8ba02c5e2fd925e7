#pragma once

#include "train/pairs.h"
#include "train/run_folder.h"

namespace pith::training {

/// `model` stands for the starting model's files.
RunIdentity identity_of(const TrainOptions& options, const Dataset& data, const std::string& model);

}  // namespace pith::training

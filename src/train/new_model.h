#pragma once

#include <filesystem>

#include "train/pairs.h"

namespace pith::training {

/// The shape of a new model: the width of its layers, and about how many weights it has.
int width_of(ModelSize size);
std::size_t weights_in(ModelSize size);

/// Writes an ordinary checkpoint with random weights, and a vocabulary that is learned from a
/// sample of `data`, unless `folder` holds it already.
void write_new_model(const std::filesystem::path& folder, ModelSize size, Dataset& data,
                     std::uint64_t seed);

}  // namespace pith::training

#pragma once

#include <span>
#include <string>

#include "pith/check.h"
#include "pith/extract.h"
#include "pith/fit.h"
#include "pith/hub.h"
#include "pith/summarize.h"
#include "pith/train.h"

// Each result as the JSON object that the command line gives for it, on one line.

namespace pith {

/// What a record's `pith` holds. With `sources`, a name for each document, the sentences name
/// theirs.
std::string to_json(const Extraction& extraction, const ExtractOptions& options = {},
                    std::span<const std::string> sources = {});
/// `sequence` is one of the generation's.
std::string to_json(const Generation& generation, const Sequence& sequence, const Model& model);
/// `model` may be null if it made no pass.
std::string to_json(const Summary& summary, const Model* model,
                    const SummarizeOptions& options = {});
/// `model` is Checker::model().
std::string to_json(const Assessment& assessment, const Model* model);

/// The scores, without the weights.
std::string to_json(const FitResult& result);
std::string to_json(const TrainResult& result);

std::string to_json(const hub::StoredModel& model);
std::string to_json(const hub::Suggestion& model);
std::string to_json(const hub::ModelInfo& model);

}  // namespace pith

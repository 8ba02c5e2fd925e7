#pragma once

#include <optional>
#include <vector>

#include "pith/extract.h"
#include "pith/summarize.h"

namespace pith::summarizing {

/// The key sentences of a source that is plainly in a language that the default model cannot read.
/// Nothing if the options or the source need the model. It takes no model, so that such text does
/// not cost a download.
std::optional<std::vector<Summary>> summarize_foreign(const Source& source, Extractor& extractor,
                                                      const SummarizeOptions& options);

}  // namespace pith::summarizing

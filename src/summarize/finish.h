#pragma once

#include <span>
#include <string>

#include "pith/summarize.h"

namespace pith::summarizing {

/// The last step for every summary, whatever made it: `sentences` become its text. `documents` are
/// the source as it was given.
Summary finish_summary(Summary summary, std::span<const std::string> sentences,
                       std::span<const Document> documents, const SummarizeOptions& options);

}  // namespace pith::summarizing

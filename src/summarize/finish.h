#pragma once

#include <span>
#include <string>

#include "pith/summarize.h"
#include "summarize/grounding.h"

namespace pith::summarizing {

/// The last step for every summary, whatever made it: `sentences` become its text. `documents` are
/// the source as it was given, and `grounding` may be null.
Summary finish_summary(Summary summary, std::span<const std::string> sentences,
                       std::span<const Document> documents, Grounding* grounding);

}  // namespace pith::summarizing

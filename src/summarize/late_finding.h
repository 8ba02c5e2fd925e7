#pragma once

#include "pith/extract.h"

namespace pith::summarizing {

/// The sentence scorer favours what a text brings up early, and so misses a finding that comes only
/// at the end. This is the sentence of `scored`, which lists them all, that looks most like one: it
/// calls itself a finding, or brings up what the ending then dwells on. Null if there is none.
ExtractedSentence* find_late_finding(Extraction& scored);

}  // namespace pith::summarizing

#pragma once

#include <vector>

#include "extract/corpus.h"

namespace pith::extract {

/// How well each sentence matches the corpus's query, with the best at 1. Empty if none does.
std::vector<float> query_relevance(const Corpus& corpus);

}  // namespace pith::extract

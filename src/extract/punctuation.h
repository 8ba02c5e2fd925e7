#pragma once

#include <string_view>
#include <vector>

#include "extract/corpus.h"

namespace pith::extract {

/// Also sets `capitals` to where capitalized words start, the sentence's first word aside.
Punctuation read_punctuation(std::string_view sentence, std::vector<std::size_t>& capitals);

}  // namespace pith::extract

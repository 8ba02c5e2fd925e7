#pragma once

#include <string_view>
#include <vector>

#include "check/facts/numbers.h"

namespace pith::check {

/// Reads what stands around a sentence's bare numbers: a sign, a comparison, a hedge, the other end
/// of a range. The parts of a time of day, and of a spoken amount, become one fact.
std::vector<Fact> qualified(const std::vector<Fact>& numbers, const Phrase& phrase,
                            std::string_view language);

}  // namespace pith::check

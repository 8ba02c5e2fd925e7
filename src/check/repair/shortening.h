#pragma once

#include <string>
#include <vector>

#include "check/facts/dictionary.h"

namespace pith::check {

/// An English sentence without its last clauses or phrases, in up to five ways, the longest first.
/// A model often starts a sentence truly and then makes up a reason or a setting.
std::vector<std::string> shortenings(const Phrase& sentence);

}  // namespace pith::check

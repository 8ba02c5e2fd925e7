#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "check/source_text.h"
#include "text/sentences.h"

namespace pith::check {

/// A name, number or date of the source, in the place of one in a sentence.
struct Swap {
  SentenceRange range;
  std::string text;
};

/// One way to repair a sentence.
struct Proposal {
  std::vector<Swap> swaps;  ///< In order.
  /// How much better the source's wording fits the sentence with them than without.
  double gain = 0;

  std::string applied_to(std::string_view sentence) const;
};

/// The few swaps that are worth putting to a model, the likeliest first. If the source lacks some
/// of the sentence's facts, each proposal swaps all of those; otherwise it swaps one.
std::vector<Proposal> propose_swaps(std::string_view sentence, SourceText& source);

}  // namespace pith::check

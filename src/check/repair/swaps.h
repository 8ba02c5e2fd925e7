#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "check/facts/source_text.h"
#include "check/repair/source_facts.h"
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
  /// The chance that it gives what was meant, by the candidate ranker alone.
  double chance = 1;

  std::string applied_to(std::string_view sentence) const;
};

/// What the candidate ranker says of a sentence's facts. The chance that is left over goes to
/// unlikely swaps, and to facts that the source does not give at all.
struct Diagnosis {
  /// The few swaps that are worth putting to a model, the likeliest first. If the source lacks some
  /// of the sentence's facts, each proposal swaps all of those; otherwise it swaps one.
  std::vector<Proposal> proposals{};
  double chance_as_it_is = 0;
};

Diagnosis diagnose(std::string_view sentence, bool is_title, SourceText& source,
                   const SourceFacts& source_facts);

}  // namespace pith::check

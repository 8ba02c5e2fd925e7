#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "check/claims.h"
#include "check/entailment/entailment.h"
#include "check/facts/source_text.h"
#include "pith/check.h"
#include "text/sentences.h"

namespace pith::check {

/// A claim on its way to a verdict. Its offsets are in the plain summary.
struct PendingClaim {
  Claim claim;
  /// For the first look. There is none for a verbatim copy, or if no model can read the claim.
  std::optional<Pair> pair{};
  std::string wide_premise{};  ///< For the second look.
  /// The second look is taken whatever the first says, since the source may take its words back.
  bool needs_second_look = false;
};

/// The names, numbers and dates that a claim asserts, in order. In a title, and in a label such as
/// "Root Cause:", a capital makes no name.
std::vector<Fact> find_facts(const Phrase& phrase, SourceText& source, bool is_title = false);
bool is_missing(const Phrase& phrase, const Fact& fact, SourceText& source);

/// Where a fact stands in its sentence, with its minus and its currency's sign.
SentenceRange range_of(const Phrase& phrase, const Fact& fact);

/// The source's sentence of which `text` is a copy, if that settles the matter. It does not for an
/// item under "We have ruled out:". With `doubts_items` it does not for any item under a lead-in.
std::optional<std::size_t> find_original(std::string_view text, SourceText& source,
                                         bool doubts_items);

/// Finds all that needs no model: the claim's evidence, spans and signals. `text` has words, and
/// stands at `place` or is to. With a `model`, it also prepares what that will read.
PendingClaim gather_signals(std::string_view text, const ClaimPlace& place, SourceText& source,
                            std::optional<Entailment::Kind> model);

}  // namespace pith::check

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/claims.h"
#include "check/overlap.h"

// What the entailment model is given to read.

namespace pith::check {

/// The sentences for a second look at a claim: a few hundred words, or all of a short source. They
/// are those most like the claim, their neighbours, and the source's first.
std::vector<std::size_t> wide_passage(const Overlap& overlap, const SourceText& source);

/// Sentences of the source as one text, in their order, each after the speaker and the heading or
/// lead-in that it needs. A very long one is cut to the part that has most of the claim's words.
std::string premise_of(std::vector<std::size_t> sentences, const Phrase& claim,
                       const SourceText& source);

/// A claim as a statement that can be read by itself, with its label or its table's header.
std::string hypothesis_of(std::string_view text, const ClaimPlace& place, SourceText& source);

}  // namespace pith::check

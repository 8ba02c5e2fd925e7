#pragma once

#include <cstddef>

#include "check/overlap.h"

namespace pith::check {

/// Whether a claim says plainly that something is so. It does not if it hedges, denies, or reports
/// a question or a wish.
bool is_plain_statement(const Phrase& claim);

/// Whether a sentence of the source stands under a lead-in such as "We have ruled out:".
bool is_under_doubt(std::size_t sentence, const SourceText& source);

/// From 0 to 1: how much of a claim the source says only under a hedge.
double hedged_share(const Phrase& claim, const Overlap& overlap, const SourceText& source);

}  // namespace pith::check

#pragma once

#include <span>

#include "check/claim_signals.h"
#include "check/repair/swaps.h"

namespace pith::check {

/// Whether a repaired claim is supported, with room to spare.
bool is_confirmed(const Claim& repaired);

/// The swap to make, if any. It must outweigh the other swaps, the sentence as it is, and the
/// chance that is left for swaps that were not tried. `forms` has a scored claim for each proposal.
const Proposal* confirmed_swap(const Claim& original, const Diagnosis& diagnosis,
                               std::span<const PendingClaim> forms);

}  // namespace pith::check

#pragma once

#include <cstddef>
#include <optional>

#include "check/entailment/entailment.h"
#include "pith/check.h"

// Scores and verdicts from signals. tools/bench/check/check_fit.py fits all the weights.

namespace pith::check {

/// A logistic regression over the claim's signals. `model` is the kind that was asked about it.
double score_of(const Signals& signals, std::optional<Entailment::Kind> model);

/// The score under which a claim is flagged, so that `false_alarms` of the faithful summaries with
/// this many `claims` have a flagged one. It is 0.5 for one claim at the default share.
double flag_limit(Entailment::Kind model, std::size_t claims, double false_alarms);

/// With no answer from a model, a claim is flagged if the source lacks one of its facts.
Verdict verdict_of(const Claim& claim, double limit);

/// Fills in `faithfulness` and `supported` from the claims.
void sum_up(Assessment& assessment, std::optional<Entailment::Kind> model);

}  // namespace pith::check

#include "check/repair/confirmation.h"

#include <algorithm>
#include <cmath>

#include "check/linear_model.h"
#include "check/verdict.h"

namespace pith::check {
namespace {

/// A swap is made only if it has this chance, by the ranker and the entailment model together.
constexpr double sure_swap = 0.9;

/// The likelihood ratio by which the model's answer favours one form of a sentence; 1 for a form
/// that the model did not read.
double backing(const Signals& signals) {
  constexpr double highest_odds = 150;
  constexpr double lowest_odds = 3e-4;
  constexpr double usual = 7;
  if (!signals.entailment && !signals.verbatim) return 1;
  const auto odds = [](double chance) { return chance / std::max(1 - chance, 1e-9); };
  return std::sqrt(std::min(odds(signals.entailment.value_or(1)), highest_odds) /
                   std::max(odds(signals.contradiction.value_or(0)), lowest_odds)) /
         usual;
}

/// A model that believes both forms of a sentence has confirmed neither.
bool is_preferred(const Claim& swapped, const Claim& original) {
  constexpr double least_gain = 2;  // In log-odds.
  return log_odds(swapped.signals.entailment.value_or(1)) >=
         log_odds(original.signals.entailment.value_or(0)) + least_gain;
}

}  // namespace

bool is_confirmed(const Claim& repaired) {
  constexpr double least_score = 0.7;
  return verdict_of(repaired, least_score) == Verdict::supported;
}

const Proposal* confirmed_swap(const Claim& original, const Diagnosis& diagnosis,
                               std::span<const PendingClaim> forms) {
  const auto& [proposals, chance_as_it_is] = diagnosis;
  double untried = 1 - chance_as_it_is;
  double total = chance_as_it_is * backing(original.signals);
  const Proposal* best = nullptr;
  double best_merit = 0;
  for (std::size_t index = 0; index < proposals.size(); ++index) {
    const Claim& swapped = forms[index].claim;
    const double merit = proposals[index].chance * backing(swapped.signals);
    untried -= proposals[index].chance;
    total += merit;
    // Where the source lacks the true fact, a model still accepts one of its others quite often.
    const bool fits = proposals[index].chance >= 0.5 || swapped.signals.verbatim;
    if (!fits || !is_confirmed(swapped) || !is_preferred(swapped, original) || merit <= best_merit)
      continue;
    best = &proposals[index];
    best_merit = merit;
  }
  return best_merit >= sure_swap * (total + untried) ? best : nullptr;
}

}  // namespace pith::check

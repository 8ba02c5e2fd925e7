#include "check/verdict.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "check/linear_model.h"

namespace pith::check {
namespace {

constexpr double least_supported = 0.6;

double logistic(double log_odds) {
  return 1 / (1 + std::exp(-log_odds));
}

}  // namespace

double score_of(const Signals& signals, std::optional<Entailment::Kind> model) {
  constexpr double verbatim_score = 0.99;
  if (signals.verbatim) return verbatim_score;
  const Feature features[] = {
      {"bias", 1},
      {"first_entailment", log_odds(signals.first_entailment.value_or(0.5))},
      {"entailment", log_odds(signals.entailment.value_or(0.5))},
      {"contradiction", log_odds(signals.contradiction.value_or(0.5))},
      {"copied", signals.copied},
      {"excerpt", signals.copied == 1},
      {"new_words", std::log1p(signals.new_words)},
      {"missing_name", signals.missing_facts > signals.missing_numbers},
      {"missing_number", signals.missing_numbers > 0},
      {"misplacement", signals.misplacement},
      {"hedged", signals.hedged * signals.hedged}};
  static const LinearModel without_model("score_without_model", features);
  // In the order of Entailment::Kind.
  static const std::array with_model{LinearModel("score_with_classifier", features),
                                     LinearModel("score_with_question", features),
                                     LinearModel("score_with_minicheck", features)};
  return logistic(
      (model ? with_model.at(static_cast<std::size_t>(*model)) : without_model)(features));
}

double flag_limit(Entailment::Kind model, std::size_t claims, double false_alarms) {
  const Feature features[] = {{"log_share", std::log(false_alarms / CheckOptions().false_alarms)},
                              {"log_claims", std::log(static_cast<double>(claims))}};
  static const std::array limits{LinearModel("limit_with_classifier", features),
                                 LinearModel("limit_with_question", features),
                                 LinearModel("limit_with_minicheck", features)};
  return logistic(limits.at(static_cast<std::size_t>(model))(features));
}

Verdict verdict_of(const Claim& claim, double limit) {
  const Signals& signals = claim.signals;
  if (signals.verbatim) return Verdict::supported;
  if (!signals.entailment) {
    return signals.missing_facts > 0 ? Verdict::unsupported : Verdict::unverified;
  }
  if (claim.score >= limit)
    return claim.score >= least_supported ? Verdict::supported : Verdict::doubtful;
  const double contradiction = signals.contradiction.value_or(0);
  const bool distorts =
      signals.misplaced || contradiction > 1 - *signals.entailment - contradiction;
  return distorts ? Verdict::contradicted : Verdict::unsupported;
}

void sum_up(Assessment& assessment, std::optional<Entailment::Kind> model) {
  const std::vector<Claim>& claims = assessment.claims;
  assessment.supported = true;
  if (std::ranges::count(claims, Verdict::unverified, &Claim::verdict) > 0) {
    assessment.supported.reset();
  }
  if (std::ranges::any_of(claims, &Claim::is_flagged)) assessment.supported = false;
  const double limit = model ? flag_limit(*model, claims.size(), CheckOptions().false_alarms) : 0.5;
  assessment.faithfulness = 1;
  for (const Claim& claim : claims) {
    // What no model read has no calibrated limit.
    const bool is_read = claim.signals.entailment || claim.signals.verbatim;
    const double score = is_read ? logistic(log_odds(claim.score) - log_odds(limit)) : claim.score;
    assessment.faithfulness = std::min(assessment.faithfulness, score);
  }
}

}  // namespace pith::check

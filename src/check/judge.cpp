#include "check/judge.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace pith::check {
namespace {

/// A logistic regression over a claim's signals. tools/bench/check_quality.py fits them.
struct Calibration {
  double bias, log_odds, copied, new_words, missing_fact;

  double score(const Signals& signals, double entailment_log_odds) const {
    const double sum = bias + log_odds * entailment_log_odds + copied * signals.copied +
                       new_words * std::log1p(signals.new_words) +
                       (signals.missing_facts > 0 ? missing_fact : 0);
    return 1 / (1 + std::exp(-sum));
  }
};

constexpr Calibration without_model{0.25, 0, 3.1, -0.43, -1.1};
constexpr Calibration with_question{-0.4, 0.45, 2.4, -0.1, -1.0};
constexpr Calibration with_classifier{-0.55, 0.32, 2.65, 0, -1.1};
constexpr double verbatim_score = 0.99;

bool is_number_or_date(const Span& span) {
  return span.kind == SpanKind::number || span.kind == SpanKind::date;
}

}  // namespace

std::optional<Entailment::Kind> Judge::kind() const {
  return model_ != nullptr ? std::optional(model_->kind()) : std::nullopt;
}

void Judge::ask(std::span<Inquiry* const> inquiries) {
  constexpr std::size_t most_answers = 4096;
  if (answers_.size() > most_answers) answers_.clear();
  std::vector<Pair> pairs;
  for (const Inquiry* inquiry : inquiries) {
    const std::optional<Pair>& pair = inquiry->question;
    if (pair && !answers_.contains(*pair)) pairs.push_back(*pair);
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  const std::vector<std::optional<Inference>> inferences = model_->infer(pairs);
  for (std::size_t index = 0; index < pairs.size(); ++index)
    answers_[pairs[index]] = inferences[index];
}

void Judge::decide(std::span<Inquiry* const> inquiries) {
  const auto has_question = [](const Inquiry* inquiry) { return inquiry->question.has_value(); };
  if (std::ranges::any_of(inquiries, has_question)) ask(inquiries);
  for (Inquiry* inquiry : inquiries) {
    score(inquiry->claim, inquiry->question ? answers_.at(*inquiry->question) : std::nullopt);
  }
}

void Judge::score(Claim& claim, const std::optional<Inference>& inference) const {
  Signals& signals = claim.signals;
  if (signals.verbatim) {
    claim.score = verbatim_score;
    claim.verdict = Verdict::supported;
  } else if (!inference) {
    claim.score = without_model.score(signals, 0);
    claim.verdict = signals.missing_facts > 0 ? Verdict::unsupported : Verdict::unverified;
  } else {
    signals.entailment = inference->entailment;
    signals.contradiction = inference->contradiction;
    const bool asked = model_->kind() == Entailment::Kind::question;
    claim.score = (asked ? with_question : with_classifier).score(signals, inference->log_odds());
    // Models read numbers carelessly, and overlook a date that is merely added.
    const bool passes =
        claim.score >= threshold_ && std::ranges::none_of(claim.spans, is_number_or_date);
    claim.verdict = passes                                          ? Verdict::supported
                    : inference->contradiction > inference->neutral ? Verdict::contradicted
                                                                    : Verdict::unsupported;
    if (passes) claim.spans.clear();
  }
  // However much else is copied, a sentence with a false number is more likely false than true.
  constexpr double highest_with_missing_fact = 0.49;
  if (claim.is_flagged() && signals.missing_facts > 0) {
    claim.score = std::min(claim.score, highest_with_missing_fact);
  }
}

void sum_up(Assessment& assessment) {
  // With every score in the product, a long summary could never pass.
  constexpr std::size_t counted = 3;
  std::vector<double> scores;
  assessment.supported = true;
  for (const Claim& claim : assessment.claims) {
    scores.push_back(claim.score);
    if (claim.verdict == Verdict::unverified) assessment.supported.reset();
  }
  if (std::ranges::any_of(assessment.claims, &Claim::is_flagged)) assessment.supported = false;
  std::ranges::sort(scores);
  scores.resize(std::min(scores.size(), counted));
  assessment.faithfulness = 1;
  for (const double score : scores) assessment.faithfulness *= score;
}

}  // namespace pith::check

#include "check/judge.h"

#include <algorithm>
#include <array>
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

constexpr Calibration without_model{0.13, 0, 2.59, -0.4, -1.15};
constexpr Calibration with_question{-0.45, 0.43, 2.2, 0, -1.0};
constexpr Calibration with_classifier{-0.34, 0.3, 2.15, 0, -0.6};
constexpr double verbatim_score = 0.99;
constexpr double highest_if_refuted = 0.49;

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
  std::sort(pairs.begin(), pairs.end());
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
  bool is_refuted = signals.missing_facts > 0;
  if (signals.verbatim) {
    claim.score = verbatim_score;
    claim.verdict = Verdict::supported;
  } else if (!inference) {
    claim.score = without_model.score(signals, 0);
    claim.verdict = is_refuted ? Verdict::unsupported : Verdict::unverified;
  } else {
    signals.entailment = inference->entailment;
    signals.contradiction = inference->contradiction;
    const bool asked = model_->kind() == Entailment::Kind::question;
    claim.score = (asked ? with_question : with_classifier).score(signals, inference->log_odds());
    // Models overlook a date that is merely added, and one word can reverse a near copy.
    is_refuted = std::ranges::any_of(claim.spans, is_number_or_date) ||
                 inference->contradiction > sure_contradiction;
    const bool passes = claim.score >= threshold_ && !is_refuted;
    claim.verdict = passes                                          ? Verdict::supported
                    : inference->contradiction > inference->neutral ? Verdict::contradicted
                                                                    : Verdict::unsupported;
    if (passes) claim.spans.clear();
  }
  if (is_refuted) claim.score = std::min(claim.score, highest_if_refuted);
}

void sum_up(Assessment& assessment) {
  // A plain product would fail every long summary, and the lowest alone ranks them worse.
  constexpr std::array powers{1.0, 0.5, 0.5};
  std::vector<double> scores;
  assessment.supported = true;
  for (const Claim& claim : assessment.claims) {
    scores.push_back(claim.score);
    if (claim.verdict == Verdict::unverified) assessment.supported.reset();
  }
  if (std::ranges::any_of(assessment.claims, &Claim::is_flagged)) assessment.supported = false;
  std::ranges::sort(scores);
  assessment.faithfulness = 1;
  for (std::size_t rank = 0; rank < std::min(scores.size(), powers.size()); ++rank) {
    assessment.faithfulness *= std::pow(scores[rank], powers.at(rank));
  }
}

}  // namespace pith::check

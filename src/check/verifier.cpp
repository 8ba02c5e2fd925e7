#include "check/verifier.h"

#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "check/linear_model.h"
#include "check/verdict.h"

namespace pith::check {
namespace {

/// With more entailment at the first look, a claim is seldom flagged after a second.
constexpr double beyond_doubt = 0.85;
constexpr std::size_t most_suspects = 4;

void take_answer(Claim& claim, const Inference& answer, Entailment::Kind model) {
  Signals& signals = claim.signals;
  signals.first_entailment = signals.first_entailment.value_or(answer.entailment);
  signals.entailment = answer.entailment;
  signals.contradiction = answer.contradiction;
  claim.score = score_of(signals, model);
}

/// The claim's longest runs of new words, each with the hypothesis that is left without it.
std::vector<std::pair<Span, Pair>> suspects_of(const PendingClaim& pending) {
  std::vector<std::pair<Span, Pair>> suspects;
  for (const Span& span : pending.claim.spans) {
    Pair pair = pending.pair.value_or(Pair());
    const std::size_t at = to_lower(pair.hypothesis).rfind(to_lower(span.text));
    if (at == npos) continue;
    pair.hypothesis.erase(at, span.text.size());
    suspects.emplace_back(span, std::move(pair));
  }
  std::ranges::stable_sort(suspects, std::greater(),
                           [](const auto& suspect) { return suspect.first.text.size(); });
  suspects.resize(suspects.size() < 2 ? 0 : std::min(suspects.size(), most_suspects));
  return suspects;
}

}  // namespace

std::optional<Entailment::Kind> Verifier::model_kind() const {
  return model_ != nullptr ? std::optional(model_->kind()) : std::nullopt;
}

std::vector<std::optional<Inference>> Verifier::ask(const std::vector<Pair>& pairs) {
  constexpr std::size_t most_answers = 4096;
  if (answers_.size() > most_answers) answers_.clear();
  std::vector<Pair> fresh = pairs;
  std::erase_if(fresh, [&](const Pair& pair) { return answers_.contains(pair); });
  std::sort(fresh.begin(), fresh.end());
  fresh.erase(std::unique(fresh.begin(), fresh.end()), fresh.end());
  if (!fresh.empty()) {
    for (std::size_t index = 0; const std::optional<Inference>& answer : model_->infer(fresh)) {
      answers_[fresh[index++]] = answer;
    }
  }
  std::vector<std::optional<Inference>> answers;
  answers.reserve(pairs.size());
  for (const Pair& pair : pairs) answers.push_back(answers_.at(pair));
  return answers;
}

void Verifier::verify(std::span<PendingClaim* const> claims) {
  for (PendingClaim* pending : claims) {
    pending->claim.score = score_of(pending->claim.signals, std::nullopt);
  }
  for (const bool is_second_look : {false, true}) {
    std::vector<Claim*> asked;
    std::vector<Pair> pairs;
    for (PendingClaim* pending : claims) {
      const bool is_settled =
          pending->claim.signals.entailment >= beyond_doubt && !pending->needs_second_look;
      if (!pending->pair || (is_second_look && is_settled)) continue;
      asked.push_back(&pending->claim);
      pairs.push_back(*pending->pair);
      if (is_second_look) pairs.back().premise = pending->wide_premise;
    }
    for (std::size_t row = 0; const std::optional<Inference>& answer : ask(pairs)) {
      if (answer) take_answer(*asked[row], *answer, model_->kind());
      ++row;
    }
  }
}

void Verifier::locate_errors(std::span<PendingClaim* const> claims) {
  std::vector<Pair> pairs;
  std::vector<std::vector<Span>> suspects;  // By claim.
  suspects.reserve(claims.size());
  for (const PendingClaim* pending : claims) {
    std::vector<Span>& spans = suspects.emplace_back();
    for (auto& [span, pair] : suspects_of(*pending)) {
      spans.push_back(std::move(span));
      pairs.push_back(std::move(pair));
    }
  }
  const std::vector<std::optional<Inference>> answers = ask(pairs);
  auto answer = answers.begin();
  for (std::size_t index = 0; index < claims.size(); ++index) {
    Claim& claim = claims[index]->claim;
    std::vector<std::pair<double, Span>> gains;
    for (Span& span : suspects[index]) {
      const double belief = (answer++)->value_or(Inference()).entailment;
      gains.emplace_back(log_odds(belief) - log_odds(claim.signals.first_entailment.value_or(0)),
                         std::move(span));
    }
    if (gains.empty()) continue;
    const double best = std::ranges::max(gains, {}, &std::pair<double, Span>::first).first;
    claim.spans.clear();
    for (auto& [gain, span] : gains) {
      if (gain > 0 && gain >= best / 2) claim.spans.push_back(std::move(span));
    }
    std::ranges::sort(claim.spans, {}, &Span::begin);
  }
}

}  // namespace pith::check

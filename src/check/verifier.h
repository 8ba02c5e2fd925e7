#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "check/claim_signals.h"
#include "check/entailment/entailment.h"

namespace pith::check {

/// Puts claims to the entailment model, many at once.
class Verifier {
 public:
  /// `model` may be null.
  explicit Verifier(Entailment* model) : model_(model) {}

  std::optional<Entailment::Kind> model_kind() const;

  /// Gives each claim its score. One that the first look leaves in doubt gets a second.
  void verify(std::span<PendingClaim* const> claims);

  /// Of each claim's new words, keeps as spans those without which the model believes it more.
  void locate_errors(std::span<PendingClaim* const> claims);

 private:
  std::vector<std::optional<Inference>> ask(const std::vector<Pair>& pairs);

  Entailment* model_;
  /// Recent answers, since the candidates for one summary share most of their sentences.
  std::map<Pair, std::optional<Inference>> answers_;
};

}  // namespace pith::check

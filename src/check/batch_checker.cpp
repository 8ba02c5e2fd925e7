#include "check/batch_checker.h"

#include "base/failure.h"
#include "text/language.h"

namespace pith::check {

BatchChecker::BatchChecker(Entailment* model, ThreadPool& pool, const CheckOptions& options)
    : verifier_(model),
      options_(options),
      pool_(pool),
      language_(options.language.empty() ? "" : language_code(options.language)),
      dictionaries_(pool.size()) {}

std::vector<BatchChecker::Outcome> BatchChecker::check(std::span<const CheckInput> inputs,
                                                       Fix fix) {
  try {
    return check_together(inputs, fix);
  } catch (const std::bad_alloc&) {
    dictionaries_ = std::vector<Dictionaries>(pool_.size());  // A dictionary may be half filled.
  }
  if (inputs.size() == 1) return {{.error = out_of_memory()}};
  std::vector<Outcome> outcomes;
  outcomes.reserve(inputs.size());
  for (const CheckInput& input : inputs) outcomes.push_back(check({&input, 1}, fix).front());
  return outcomes;
}

std::vector<BatchChecker::Outcome> BatchChecker::check_together(std::span<const CheckInput> inputs,
                                                                Fix fix) {
  for (Dictionaries& dictionaries : dictionaries_) {
    std::erase_if(dictionaries, [](const auto& entry) { return entry.second.is_large(); });
  }
  std::vector<Outcome> outcomes(inputs.size());
  std::vector<std::optional<SummaryCheck>> checks(inputs.size());
  pool_.run(inputs.size(), [&](std::size_t index, int thread) {
    try {
      checks[index].emplace(inputs[index], language_, dictionaries_[thread],
                            verifier_.model_kind());
    } catch (const Error& error) {
      outcomes[index].error = error;
    }
  });
  const auto gather = [&](const auto& step) {
    std::vector<PendingClaim*> claims;
    for (std::optional<SummaryCheck>& check : checks) {
      if (!check) continue;
      for (PendingClaim* pending : step(*check)) claims.push_back(pending);
    }
    return claims;
  };
  verifier_.verify(gather([](SummaryCheck& check) { return check.claims(); }));
  const auto unlocated = gather([&](SummaryCheck& check) { return check.judge(options_); });
  if (locates_errors) verifier_.locate_errors(unlocated);
  if (fix != Fix::none)
    verifier_.verify(gather([fix](SummaryCheck& check) { return check.repairs(fix); }));
  pool_.run(inputs.size(), [&](std::size_t index, int /*thread*/) {
    if (checks[index]) outcomes[index].assessment = checks[index]->conclude(fix);
    checks[index].reset();
  });
  return outcomes;
}

Assessment BatchChecker::check(const CheckInput& input, Fix fix) {
  Outcome outcome = std::move(check(std::span(&input, 1), fix).front());
  if (outcome.error) throw Error(*outcome.error);
  return std::move(outcome.assessment);
}

}  // namespace pith::check

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "check/summary_check.h"
#include "check/verifier.h"

namespace pith::check {

/// Takes many summaries through the steps of SummaryCheck together, so that their claims share
/// the model's batches.
class BatchChecker {
 public:
  struct Outcome {
    Assessment assessment{};
    std::optional<Error> error{};
  };

  /// It refers to `model`, which may be null, and to `pool`.
  BatchChecker(Entailment* model, ThreadPool& pool, const CheckOptions& options);

  std::vector<Outcome> check(std::span<const CheckInput> inputs, Fix fix);
  /// Throws the input's error.
  Assessment check(const CheckInput& input, Fix fix);

  /// Without it, a flagged claim's spans are all its new words, and the model has less to read.
  bool locates_errors = true;

 private:
  std::vector<Outcome> check_together(std::span<const CheckInput> inputs, Fix fix);

  Verifier verifier_;
  CheckOptions options_;
  ThreadPool& pool_;
  std::string language_;
  std::vector<Dictionaries> dictionaries_;  // By thread.
};

}  // namespace pith::check

#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "check/batch_checker.h"
#include "pith/summarize.h"

namespace pith::summarizing {

/// One of the sequences that the model wrote from an excerpt.
struct Candidate {
  Sequence sequence;
  std::vector<std::string> sentences;  ///< Those that are fit to print, which may be none.
};

/// Ties summaries to their sources, for `cite` and `faithful`.
class Grounding {
 public:
  /// With `faithful`, it loads the entailment model, with the threads of `engine`, which
  /// keeps it for later calls.
  Grounding(Engine& engine, const SummarizeOptions& options);

  /// Puts the first `wanted` candidates that `text` supports in front. If there are too few, the
  /// most faithful of the others follow.
  void rank(const std::string& text, std::vector<Candidate>& candidates, std::size_t wanted);

  /// Gives the summary its assessment, and with `faithful` repairs it first.
  void finish(Summary& summary, std::span<const Document> documents);

 private:
  Model* model_;
  std::unique_ptr<check::Entailment> entailment_;
  ThreadPool pool_{1};
  check::BatchChecker checker_;
};

}  // namespace pith::summarizing

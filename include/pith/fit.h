#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "pith/extract.h"

namespace pith {

/// A document, or a cluster, with one or more summaries of it.
struct FitExample {
  std::vector<Document> documents;
  std::vector<std::string> references;
};

struct FitOptions {
  /// For cross-validation only. With no limit, a summary may be as long as its references.
  ExtractBudget budget;
  std::size_t folds = 5;      ///< 0: no cross-validation.
  bool from_scratch = false;  ///< Starts from random weights instead of the built-in ones.
  std::string language;       ///< By default it is detected in each document.
  int threads = 0;            ///< 0: every core. The weights do not depend on it.
};

/// Mean stemmed F1 over the examples.
struct FitScore {
  double rouge1 = 0;
  double rouge2 = 0;
};

struct FitResult {
  std::string weights;       ///< JSON, for a file that ExtractOptions::weights names.
  std::size_t examples = 0;  ///< Those with words in both document and summary.
  std::size_t folds = 0;
  FitScore lead;
  FitScore built_in;
  FitScore fitted;  ///< Each example is scored by weights that were fitted without its document.
};

/// Learns the weights of the `learned` method.
FitResult fit_weights(std::span<const FitExample> examples, const FitOptions& options = {});

}  // namespace pith

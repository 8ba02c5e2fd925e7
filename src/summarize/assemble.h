#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "extract/analyzer.h"
#include "extract/weights.h"
#include "pith/summarize.h"
#include "summarize/passages.h"

namespace pith::summarizing {

/// A sentence that may go into a summary.
struct Line {
  std::string text;
  Place origin;         ///< The passage that it draws on most.
  bool copied = false;  ///< The model did not write it.
};

std::size_t words_in(std::span<const Line> lines);

/// Makes a summary of a given length out of more sentences than it needs.
class Assembler {
 public:
  explicit Assembler(const SummarizeOptions& options);

  /// The lines that together say most about the documents and the query in about `words` words,
  /// with no repeats, in the order of their origins. `scored` lists all the documents' sentences.
  std::vector<Line> assemble(std::span<const Line> lines, std::span<const Document> documents,
                             const Extraction& scored, std::size_t words);

 private:
  std::string query_;
  extract::Weights weights_;
  extract::Analyzer analyzer_{"", true};
};

}  // namespace pith::summarizing

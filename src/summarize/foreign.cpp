#include "summarize/foreign.h"

#include <algorithm>

#include "base/strings.h"
#include "summarize/legibility.h"
#include "summarize/plan.h"

namespace pith::summarizing {

std::optional<std::vector<Summary>> summarize_foreign(const Source& source, Extractor& extractor,
                                                      const SummarizeOptions& options) {
  // The default model writes 52 words, and at least 55 tokens, which are 20 words of German.
  constexpr std::size_t usual = 52;
  constexpr std::size_t shortest = 20;
  if (!options.extract_unreadable || options.cite || options.faithful) return std::nullopt;
  Summary summary;
  summary.unreadable = why_unreadable(nullptr, source.documents);
  if (summary.unreadable.empty()) return std::nullopt;

  const Outline outline(source.documents);
  summary.source_words = words_in(outline.passages());
  summary.target_words = target_words(options, outline, usual);
  const bool is_short = !limits_tokens(options) &&
                        summary.source_words <= (options.words > 0 ? options.words : shortest);
  ExtractBudget budget;
  budget.words = summary.target_words;
  const Extraction extraction = extractor.extract_within(source.documents, budget);
  for (const ExtractedSentence& sentence : extraction.sentences) {
    if (sentence.selected || is_short) append_part(summary.text, "\n", sentence.text);
  }
  summary.method = is_short ? SummaryMethod::copy : SummaryMethod::extract;
  summary.query_found = is_short || extraction.query_found;
  if (is_short) summary.unreadable.clear();
  return std::vector(std::max(options.decoding.num_return_sequences.value_or(1), 1), summary);
}

}  // namespace pith::summarizing

#include "summarize/policy/policy.h"

#include <algorithm>

#include "summarize/extractive_fallback.h"
#include "summarize/language_guard.h"
#include "text/words.h"

namespace pith::summarizing {
namespace {

/// Left alone, a small chat model retells the text. The user's own summaries show what they want.
std::size_t words_to_ask_for(const Manuscript& manuscript) {
  const Summary& summary = manuscript.summary;
  std::size_t words = 0;
  for (const std::size_t example : summary.examples) {
    words += count_words(manuscript.options.examples[example].summary);
  }
  words = words > 0 ? words / summary.examples.size()
                    : std::max(summary.target_words, manuscript.abstractor().usual_words());
  return std::min(words, summary.source_words / 2);
}

}  // namespace

Routine write_summaries(Manuscript& manuscript) {
  const SummarizeOptions& options = manuscript.options;
  const Abstractor& abstractor = manuscript.abstractor();
  const Outline& source = manuscript.source;
  Summary& summary = manuscript.summary;
  manuscript.pools.resize(abstractor.settings().results);
  if (std::optional<WholeText> as_trained = text_as_trained(manuscript)) {
    if (fall_back(manuscript, false, why_unreadable(&abstractor.engine(), source))) co_return;
    if (abstractor.text_tokens(as_trained->ids) > abstractor.room()) manuscript.measure();
    summary.examples = abstractor.examples_for(source.documents());
    co_await read_truncated(manuscript, *as_trained);
    co_await fit_to_length(manuscript);
    co_return;
  }
  summary.target_words = target_words(options, source, abstractor.usual_words());
  WholeText whole(manuscript);
  const bool fits = !whole.text.empty() && abstractor.text_tokens(whole.ids) <= abstractor.room();
  // Most texts fit, and are then tokenized just once.
  if (!fits) manuscript.measure();

  const std::size_t tokens =
      fits ? abstractor.text_tokens(whole.ids) : tokens_in(source.passages());
  const bool too_short =
      std::cmp_less_equal(std::max(tokens, summary.source_words),
                          abstractor.settings().min_new_tokens) ||
      (abstractor.is_chat() && summary.source_words <= abstractor.usual_words() / 2);
  if (fall_back(manuscript, too_short, why_unreadable(&abstractor.engine(), source))) co_return;

  summary.examples = abstractor.examples_for(source.documents());
  if (abstractor.is_chat() && is_length_open(options)) {
    summary.target_words = words_to_ask_for(manuscript);
  }
  if (fits) {
    co_await read_whole(manuscript, whole);
  } else if (options.long_text == LongText::truncate) {
    co_await read_truncated(manuscript, whole);
  } else if (options.long_text == LongText::chunk) {
    co_await read_in_chunks(manuscript);
  } else {
    co_await read_selection(manuscript);
  }
  co_await fit_to_length(manuscript);
}

}  // namespace pith::summarizing

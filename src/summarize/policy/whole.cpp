// The source fits the window, and the model reads it in one piece.

#include "summarize/policy/policy.h"

namespace pith::summarizing {

WholeText::WholeText(const Manuscript& manuscript) {
  const Abstractor& abstractor = manuscript.abstractor();
  const Outline& source = manuscript.source;
  // No vocabulary puts two words in the average token.
  if (manuscript.summary.source_words >= 2 * abstractor.room()) return;
  const bool truncates = manuscript.options.long_text == LongText::truncate;
  const std::size_t target = manuscript.summary.target_words;
  // Only a chat model can be told to cover a cluster, to write more, or to follow a query.
  const bool plain =
      truncates ? target == 0 : target <= abstractor.usual_words() && !source.is_cluster();
  if (!abstractor.is_chat() && !(plain && manuscript.options.query.empty())) return;
  // A model would run a heading or a list's item into the next sentence.
  text =
      truncates || source.is_all_prose() ? source.whole_text() : source.prose_of(source.passages());
  // Few words may still be many bytes.
  if (text.size() > most_bytes_in(abstractor.room())) text.clear();
  if (!text.empty()) ids = abstractor.encode(text);
}

Routine read_whole(Manuscript& manuscript, WholeText& whole) {
  const Passages all = manuscript.source.passages();
  manuscript.count_as_read(all);
  co_await write_at_once(manuscript, std::move(whole.text), std::move(whole.ids), all);
}

}  // namespace pith::summarizing

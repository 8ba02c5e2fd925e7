// A model from `pith train` reads the source as it read its training documents: whole, or from the
// start as far as its window goes.

#include "summarize/policy/policy.h"

namespace pith::summarizing {

std::optional<WholeText> text_as_trained(const Manuscript& manuscript) {
  const Abstractor& abstractor = manuscript.abstractor();
  const SummarizeOptions& options = manuscript.options;
  if (!abstractor.tuning() || options.words > 0 || !options.query.empty()) return std::nullopt;
  WholeText whole;
  whole.text = tuned_input(manuscript.source.documents(), most_bytes_in(abstractor.room()));
  whole.ids = abstractor.encode(whole.text);
  const bool in_parts =
      options.long_text == LongText::select || options.long_text == LongText::chunk;
  if (in_parts && abstractor.text_tokens(whole.ids) > abstractor.room()) return std::nullopt;
  return whole;
}

}  // namespace pith::summarizing

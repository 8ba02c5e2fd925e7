#pragma once

#include "summarize/candidate_pool.h"
#include "summarize/plan.h"

// A policy decides what the model reads of one source, and fills the pools with what it writes.

namespace pith::summarizing {

/// Chooses a policy, runs it, and leaves the lines of each summary in its pool.
Routine write_summaries(Manuscript& manuscript);

/// The source as the model would read it in one piece. It is empty if the source is far too long,
/// or if the options call for a choice of passages.
struct WholeText {
  WholeText() = default;
  explicit WholeText(const Manuscript& manuscript);

  std::string text;
  Ids ids;
};

/// For a model from `pith train`, unless the options call for a choice of passages.
std::optional<WholeText> text_as_trained(const Manuscript& manuscript);

Routine read_whole(Manuscript& manuscript, WholeText& whole);
Routine read_selection(Manuscript& manuscript);
Routine read_in_chunks(Manuscript& manuscript);
Routine read_truncated(Manuscript& manuscript, WholeText& whole);

/// Writes from the best passages that are not used yet, for a summary that has `written` words so
/// far. `first` says that the pools have not been written to.
Routine write_from_selection(Manuscript& manuscript, std::size_t written, bool first);

/// Follows every policy. It has the model write more while the summary is too short, and then
/// cuts each pool down to its best lines.
Routine fit_to_length(Manuscript& manuscript);

}  // namespace pith::summarizing

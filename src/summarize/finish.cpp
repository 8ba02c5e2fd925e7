#include "summarize/finish.h"

namespace pith::summarizing {

Summary finish_summary(Summary summary, std::span<const std::string> sentences,
                       std::span<const Document> /*documents*/,
                       const SummarizeOptions& /*options*/) {
  for (const std::string& sentence : sentences) {
    summary.text += (summary.text.empty() ? "" : "\n") + sentence;
  }
  return summary;
}

}  // namespace pith::summarizing

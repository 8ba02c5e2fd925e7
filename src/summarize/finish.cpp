#include "summarize/finish.h"

namespace pith::summarizing {

Summary finish_summary(Summary summary, std::span<const std::string> sentences,
                       std::span<const Document> documents, Grounding* grounding) {
  for (const std::string& sentence : sentences) {
    summary.text += (summary.text.empty() ? "" : "\n") + sentence;
  }
  if (grounding != nullptr) grounding->finish(summary, documents);
  return summary;
}

}  // namespace pith::summarizing

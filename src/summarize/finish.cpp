#include "summarize/finish.h"

#include "base/strings.h"

namespace pith::summarizing {

Summary finish_summary(Summary summary, std::span<const std::string> sentences,
                       std::span<const Document> documents, Grounding* grounding) {
  for (const std::string& sentence : sentences) {
    append_part(summary.text, "\n", sentence);
  }
  if (grounding != nullptr) grounding->finish(summary, documents);
  return summary;
}

}  // namespace pith::summarizing

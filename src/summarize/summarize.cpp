#include "pith/summarize.h"

#include "summarize/task.h"

namespace pith {

std::string_view name_of(SummaryMethod method) {
  constexpr std::string_view names[] = {"model", "select", "chunk", "truncate", "extract", "copy"};
  return names[static_cast<int>(method)];
}

void summarize(Model& model, const Batch<Source, std::vector<Summary>>& batch,
               const SummarizeOptions& options) {
  summarizing::Workshop workshop(model.engine(), options);
  run_in_order(model.engine().scheduler, batch,
               [&](Source source, Answer<std::vector<Summary>>& answer) {
                 std::make_shared<summarizing::Task>(workshop, std::move(source), answer)->start();
               });
}

Summary summarize(Model& model, std::string_view text, const SummarizeOptions& options) {
  std::vector<Summary> summaries;
  summarize(model, batch_of_one(Source{{parse_document(std::string(text))}}, summaries), options);
  return std::move(summaries.front());
}

}  // namespace pith

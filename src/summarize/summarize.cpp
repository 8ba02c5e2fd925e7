#include "pith/summarize.h"

#include <utility>

#include "summarize/foreign.h"
#include "summarize/plan.h"
#include "summarize/task.h"

namespace pith {

std::string_view name_of(SummaryMethod method) {
  constexpr std::string_view names[] = {"model", "select", "chunk", "truncate", "extract", "copy"};
  return names[static_cast<int>(method)];
}

void summarize(Model& model, const Batch<Source, std::vector<Summary>>& batch,
               const SummarizeOptions& options) {
  summarizing::Workshop workshop(model.engine(), options);
  const auto start = [&](Source source, Answer<std::vector<Summary>>& answer) {
    if (model.name() == ModelSource().name) {
      answer.result = summarizing::summarize_foreign(source, workshop.extractor, options);
    }
    if (answer.result) return workshop.advance(1);
    std::make_shared<summarizing::Task>(workshop, std::move(source), answer)->start();
  };
  run_in_order(model.engine().scheduler, batch, start);
}

void summarize(const std::function<Model&()>& load,
               const Batch<Source, std::vector<Summary>>& batch, const SummarizeOptions& options) {
  options.decoding.check();
  if (!options.instruction.empty())
    throw summarizing::cannot_follow_instruction(ModelSource().name);
  if (!options.examples.empty()) throw summarizing::cannot_use_examples(ModelSource().name);
  Extractor extractor(summarizing::extract_options(options));
  std::optional<Source> waiting;
  double done = 0;
  while ((waiting = batch.next())) {
    std::optional<std::vector<Summary>> summaries;
    try {
      summaries = summarizing::summarize_foreign(*waiting, extractor, options);
    } catch (const Error&) {
      break;  // It comes up again below, where it fails this source alone.
    }
    if (!summaries) break;
    batch.on_result(std::move(*summaries));
    if (options.on_progress) options.on_progress(++done);
  }
  if (!waiting) return;

  Batch<Source, std::vector<Summary>> rest = batch;
  rest.next = [&] { return waiting ? std::exchange(waiting, std::nullopt) : batch.next(); };
  SummarizeOptions later = options;
  if (options.on_progress)
    later.on_progress = [&](double more) { options.on_progress(done + more); };
  summarize(load(), rest, later);
}

Summary summarize(Model& model, std::string_view text, const SummarizeOptions& options) {
  std::vector<Summary> summaries;
  summarize(model, batch_of_one(Source{{parse_document(std::string(text))}}, summaries), options);
  return std::move(summaries.front());
}

}  // namespace pith

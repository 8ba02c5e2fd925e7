#include "summarize/grounding.h"

#include <algorithm>
#include <utility>

#include "generate/engine.h"

namespace pith::summarizing {
namespace {

Model* load_model(Engine& engine, const SummarizeOptions& options) {
  if (!options.faithful) return nullptr;
  const ModelSource& wanted = options.check_model;
  auto& kept = engine.checker;
  if (!kept || kept->first.name != wanted.name || kept->first.revision != wanted.revision) {
    check::require_entailment_model(wanted);
    kept.reset();  // So that two checkers are never in memory at once.
    kept.emplace(wanted, Model({wanted, CheckOptions().model.precision, engine.pool.size()}));
  }
  return &kept->second;
}

}  // namespace

Grounding::Grounding(Engine& engine, const SummarizeOptions& options)
    : model_(load_model(engine, options)),
      entailment_(model_ != nullptr ? check::make_entailment(*model_) : nullptr),
      checker_(entailment_.get(), pool_, {}) {}

void Grounding::rank(const std::string& text, std::vector<Candidate>& candidates,
                     std::size_t wanted) {
  constexpr double supported = 2;  // Above any faithfulness.
  CheckInput input{{parse_document(text)}, {}};
  checker_.locates_errors = false;
  std::vector<std::pair<double, Candidate>> ranked;
  for (Candidate& candidate : candidates) {
    input.summary.clear();
    for (const std::string& sentence : candidate.sentences) input.summary += sentence + "\n\n";
    // One with nothing to check comes last, with a faithfulness of 0.
    const Assessment assessment =
        checker_.check(std::span(&input, 1), check::Fix::none).front().assessment;
    const bool holds = assessment.supported == true;
    ranked.emplace_back(holds ? supported : assessment.faithfulness, std::move(candidate));
    if (holds && --wanted == 0) break;
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Candidate>::first);
  candidates.clear();
  for (auto& [merit, candidate] : ranked) candidates.push_back(std::move(candidate));
}

void Grounding::finish(Summary& summary, std::span<const Document> documents) {
  CheckInput input{{documents.begin(), documents.end()}, summary.text};
  checker_.locates_errors = true;
  summary.assessment =
      checker_.check(input, model_ != nullptr ? check::Fix::all : check::Fix::none);
  if (model_ != nullptr) summary.checked_by = {model_->name(), model_->commit()};
  if (summary.assessment.edits.empty()) return;
  summary.edits = std::move(summary.assessment.edits);
  summary.text = input.summary = summary.assessment.fixed;
  summary.assessment = checker_.check(input, check::Fix::none);
}

}  // namespace pith::summarizing

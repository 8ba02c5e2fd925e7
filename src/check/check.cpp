#include "pith/check.h"

#include <array>

#include <fmt/format.h>

#include "base/in_order.h"
#include "check/batch_checker.h"

namespace pith {
namespace {

std::optional<Model> load_model(const CheckOptions& options) {
  const double threshold = options.threshold.value_or(0.5);
  if (!(threshold > 0 && threshold < 1)) {
    throw Error(fmt::format("the threshold is {}", threshold), "set `threshold` between 0 and 1");
  }
  if (!(options.false_alarms > 0 && options.false_alarms <= 0.5)) {
    throw Error(fmt::format("the share of false alarms is {}", options.false_alarms),
                "set `false_alarms` above 0, and to 0.5 at most");
  }
  if (!options.use_model) return std::nullopt;
  check::require_entailment_model(options.model.source);
  return Model(options.model);
}

std::size_t bytes_of(const CheckInput& input) {
  std::size_t bytes = input.summary.size();
  for (const Document& document : input.documents) bytes += document.text.size();
  return bytes;
}

}  // namespace

struct Checker::State {
  explicit State(const CheckOptions& options)
      : model(load_model(options)),
        entailment(model ? check::make_entailment(*model) : nullptr),
        pool(model ? 1 : options.model.threads),
        checker(entailment.get(), pool, options),
        fix(!options.fix      ? check::Fix::none
            : options.replace ? check::Fix::replace
                              : check::Fix::swap) {}

  std::optional<Model> model;
  std::unique_ptr<check::Entailment> entailment;
  ThreadPool pool;  // With a model, the other work is too little to need threads.
  check::BatchChecker checker;
  check::Fix fix;
};

Checker::Checker(const CheckOptions& options) : state_(std::make_unique<State>(options)) {}
Checker::Checker(Checker&&) noexcept = default;
Checker::~Checker() = default;

const Model* Checker::model() const {
  return state_->model ? &*state_->model : nullptr;
}

Assessment Checker::check(std::string_view source, std::string_view summary) {
  const CheckInput input{{parse_document(std::string(source))}, std::string(summary)};
  return state_->checker.check(input, state_->fix);
}

void Checker::check(const Batch<CheckInput, Assessment>& batch) {
  // With a model, enough inputs to fill its batches while answers still come every few seconds.
  const std::size_t most_inputs = state_->model ? 12 : 64 * state_->pool.size();
  const auto answer_all = [this](std::span<CheckInput> inputs,
                                 std::span<Answer<Assessment>*> answers) {
    for (std::size_t index = 0; auto& outcome : state_->checker.check(inputs, state_->fix)) {
      *answers[index++] = {std::move(outcome.assessment), outcome.error};
    }
  };
  run_in_order(batch,
               GroupWorker<CheckInput, Assessment>{most_inputs, 4 << 20, bytes_of, answer_all});
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"supported", "contradicted", "unsupported", "unverified", "doubtful"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(SpanKind kind) {
  constexpr std::array names{"name", "number", "date", "words"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(EditKind kind) {
  constexpr std::array names{"swap", "replace", "remove"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace pith

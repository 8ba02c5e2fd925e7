#include "model_job.h"

#include <utility>

#include <fmt/core.h>

namespace pith::cli {
namespace {

const DecodingOptions& checked(const DecodingOptions& options) {
  options.check();
  return options;
}

}  // namespace

void write_model(io::JsonWriter& json, const Model& model) {
  json.field("model", model.name()).key("commit");
  model.commit().empty() ? json.raw("null") : json.value(model.commit());
  json.field("precision", model.precision() == Precision::int8 ? "int8" : "exact");
  json.field("version", PITH_VERSION);
}

ModelJob::ModelJob(const JobOptions& job, ModelOptions model, const DecodingOptions& decoding,
                   Console& console)
    : console_(console),
      decoding_(checked(decoding)),
      job_(job, console),
      model_({std::move(model.source), model.precision, job_.threads()}) {}

void ModelJob::warn(const std::string& message) {
  console_.warn(open_.front()->record.place() + ": " + message);
}

void ModelJob::review(const Generation& generation) {
  if (generation.unknown_tokens * 20 > generation.input_tokens) {
    warn(fmt::format("{} cannot spell {}% of the input's tokens; it may not know this language",
                     model_.name(), 100 * generation.unknown_tokens / generation.input_tokens));
  }
  const bool held_back = !generation.sequences.empty() && generation.sequences[0].end_held_back;
  if (held_back && decoding_.min_new_tokens && !open_.front()->wants_details()) {
    warn("the model tried to end sooner, and --min-new-tokens held it back");
  }
  if (generation.seed && !decoding_.seed && !std::exchange(seed_shown_, true)) {
    console_.note(fmt::format("sampling with --seed {}", *generation.seed));
  }
}

void ModelJob::describe(const Generation& generation, const Sequence* sequence,
                        io::JsonWriter& json) const {
  write_model(json, model_);
  json.field("input_tokens", generation.input_tokens);
  if (generation.dropped_tokens > 0) json.field("dropped_tokens", generation.dropped_tokens);
  if (generation.unknown_tokens > 0) json.field("unknown_tokens", generation.unknown_tokens);
  json.field("max_new_tokens", generation.max_new_tokens);
  if (generation.seed) json.field("seed", *generation.seed);
  if (sequence == nullptr) return;
  json.key("token_ids").values(sequence->token_ids).field("score", sequence->score);
  json.field("finish_reason", sequence->finish_reason == FinishReason::stop ? "stop" : "length");
  if (sequence->end_held_back) json.field("end_held_back", true);
}

}  // namespace pith::cli

#include "train/options.h"

#include <fmt/format.h>

#include "base/check_range.h"
#include "base/fingerprint.h"

namespace pith {

void TrainOptions::check() const {
  if (output.empty() || output == "-") {
    throw Error("the model needs a folder", "set `output` to a new or empty one");
  }
  if (int{epochs.has_value()} + int{steps.has_value()} + int{minutes.has_value()} > 1) {
    throw Error("the run has more than one length", "keep one of `epochs`, `steps` and `minutes`");
  }
  if (new_model && lora > 0) {
    throw Error("random weights leave an adapter nothing to adapt", "drop `lora` or `new`");
  }
  check_range("lora", {lora}, 0, 1024);
  check_range("epochs", epochs, 1e-6, 1e6);
  check_range("steps", steps, 1, 1'000'000'000);
  check_range("minutes", minutes, 1e-3, 1e6);
  check_range("batch_size", batch_size, 1, 65536);
  check_range("learning_rate", learning_rate, 0.0, 1e6);
  check_range("warmup", {warmup}, 0.0, 1e9);
  check_range("weight_decay", {weight_decay}, 0.0, 10.0);
  check_range("dropout", dropout, 0.0, 0.9);
  check_range("label_smoothing", label_smoothing, 0.0, 0.9);
  check_range("max_target_tokens", max_target_tokens, 2, 65536);
  check_range("dev_size", dev_size, 1, 100'000);
  check_range("save_every", save_every, 0.0, 1e9);
  check_range("max_memory", max_memory, 1e-3, 1e6);
}

namespace training {

RunIdentity identity_of(const TrainOptions& options, const Dataset& data,
                        const std::string& model) {
  const auto text = [](const auto& value) { return value ? fmt::format("{}", *value) : "default"; };
  const auto name = [](auto choice, std::initializer_list<const char*> names) {
    return std::data(names)[static_cast<int>(choice)];
  };
  return {
      {"data", fmt::format("{:016x}", data.fingerprint())},
      {"model", options.new_model ? name(*options.new_model, {"tiny", "small", "base"}) : model},
      {"lora", fmt::to_string(options.lora)},
      {"epochs", text(options.epochs)},
      {"steps", text(options.steps)},
      {"minutes", text(options.minutes)},
      {"batch_size", text(options.batch_size)},
      {"learning_rate", text(options.learning_rate)},
      {"warmup", fmt::to_string(options.warmup)},
      {"schedule", name(options.schedule, {"linear", "cosine", "constant", "inverse-sqrt"})},
      {"weight_decay", fmt::to_string(options.weight_decay)},
      {"dropout", text(options.dropout)},
      {"label_smoothing", text(options.label_smoothing)},
      {"precision", name(options.precision, {"exact", "bf16"})},
      {"seed", fmt::to_string(options.seed)},
      {"max_input_tokens", text(options.max_input_tokens)},
      {"max_target_tokens", text(options.max_target_tokens)},
      {"prefix", options.prefix ? fmt::format("{:016x}", hash_of(*options.prefix)) : "default"},
      {"dev_size", text(options.dev_size)},
  };
}

}  // namespace training
}  // namespace pith

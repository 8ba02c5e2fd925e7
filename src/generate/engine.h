#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/thread_pool.h"
#include "decode/scheduler.h"
#include "generate/checkpoint.h"
#include "model/runner.h"
#include "pith/generate.h"

namespace pith {

/// Token ids to write from, without the start and end tokens that frame them.
struct Request {
  std::span<const tokenizer::Token> ids;
  /// The framed input is cut to this many tokens.
  std::size_t window;
  const decode::Settings* settings;
  std::string id;
  std::function<void(Generation)> on_result;
  std::function<void(const Error&)> on_error;
  std::function<void(std::span<const tokenizer::Token>)> on_progress{};
  /// The ids are the model's whole input already, as a chat format's are.
  bool framed = false;
};

/// What a Model holds: a checkpoint, its packed weights, and the scheduler that runs them.
struct Engine {
  explicit Engine(const ModelOptions& options);

  void submit(Request request);

  Precision precision;
  ThreadPool pool;
  hub::ModelFiles files;
  Checkpoint checkpoint;
  model::Parameters parameters;
  model::PackedWeights weights;
  model::Runner runner;
  decode::Scheduler scheduler;
  /// The entailment model that last checked this one's summaries, kept for the next call.
  std::optional<std::pair<ModelSource, Model>> checker;
};

}  // namespace pith

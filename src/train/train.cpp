#include "pith/train.h"

#include <algorithm>

#include <fmt/format.h>

#include "report/numbers.h"
#include "train/export.h"
#include "train/loop.h"
#include "train/new_model.h"
#include "train/options.h"
#include "train/resources.h"
#include "train/write_up.h"

namespace pith {
namespace training {
namespace {

/// The model that training starts from.
struct Start {
  Start(const ModelSource& source, const TrainOptions& options)
      : files(source), checkpoint(files), parameters(with_dropout(options), checkpoint.weights) {
    if (options.lora > 0 && files.adapter_config()) {
      throw Error(source.name + " is an adapter itself",
                  "drop `lora` to train it whole, or set `model` to its base");
    }
  }

  model::Architecture with_dropout(const TrainOptions& options) const {
    model::Architecture model = checkpoint.architecture;
    if (!options.dropout) return model;
    const auto rate = static_cast<float>(*options.dropout);
    for (model::StackShape* stack : {&model.encoder, &model.decoder}) {
      stack->dropout = {rate, rate, rate, rate, stack->dropout.output > 0 ? rate : 0};
    }
    return model;
  }

  std::string fingerprint() {
    const auto of = [](const hub::ModelFiles& some) {
      return some.commit().empty() ? some.fingerprint() : some.commit();
    };
    return &files.base() == &files ? of(files) : of(files) + "+" + of(files.base());
  }

  hub::ModelFiles files;
  Checkpoint checkpoint;
  model::Parameters parameters;
};

/// Scoring takes about as long for a large model as for a small one.
std::size_t dev_size_for(const TrainOptions& options, std::size_t weights) {
  return options.dev_size.value_or(std::clamp<std::size_t>(20'000'000'000 / weights, 32, 200));
}

Dataset read_data(const PairReader& pairs, const PairReader& dev, const TrainOptions& options,
                  std::size_t weights, Listener& listener) {
  // The smaller set goes first, so that a fault in it is found at once.
  std::optional<PairFile> dev_file;
  if (dev) dev_file.emplace(dev, options.output);
  Dataset data(PairFile(pairs, options.output), dev_file ? &*dev_file : nullptr,
               dev_size_for(options, weights), options.seed);
  if (data.leaked() > 0) {
    listener.warn(fmt::format("{} of the {} development documents are among the training pairs",
                              data.leaked(), data.dev().size()));
  }
  return data;
}

void announce(const TrainOptions& options, const Dataset& data, const MemoryPlan& plan,
              Listener& listener) {
  if (options.precision == TrainPrecision::bf16 && !kernels::instruction_set().pair_dot) {
    listener.note("this processor has no bfloat16 products, so float32 is used");
  }
  const std::size_t steps = total_steps(options, data.size());
  listener.note(fmt::format(
      "training on {} for {}, with {} to score on; it needs about {} of memory{}",
      report::counted(data.size(), "pair"),
      steps > 0 ? report::counted(steps, "update") : report::duration(60 * options.minutes.value()),
      report::with_commas(data.dev().size()), in_gigabytes(plan.bytes),
      plan.passes.recomputes ? ", and computes each layer twice to fit" : ""));
}

TrainResult fit(Start& start, Dataset& data, const RunFolder& folder, const TrainOptions& options,
                Listener& listener) {
  const Framing framing(start.checkpoint, options, data, listener);
  MemoryPlan plan =
      plan_memory(start.parameters, options, batch_size_of(options), framing.longest());
  plan.passes.label_smoothing =
      static_cast<float>(options.label_smoothing.value_or(options.new_model ? 0.1 : 0));
  require_disk_space(folder.path(), Weights::count(start.parameters, options.lora));
  announce(options, data, plan, listener);

  ThreadPool pool(options.threads);
  const Weights weights(start.parameters, options.lora, options.seed, pool);
  const auto keep = [&] {
    export_model(folder.path(), start.files, start.checkpoint, weights, framing);
  };
  return run_loop({options, data, framing, weights, plan.passes, folder, keep}, pool, listener);
}

/// The scores come last, when the memory of training is free again.
TrainResult score(RunFolder& folder, const Dataset& data, const TrainOptions& options,
                  Listener& listener) {
  TrainResult result = folder.result().value();
  ModelSource trained = options.model;
  // With a slash in front, a folder is never taken for a name on the hub.
  trained.name = std::filesystem::absolute(folder.path());
  const Outputs after = summarize_with(trained, data.dev(), options.threads, listener);
  Outputs before;
  if (!options.new_model) {
    before = summarize_with(options.model, data.dev(), options.threads, listener);
    result.scores["before"] = before.score;
  }
  const auto [lead, sentences] = best_lead(data.dev());
  result.scores["after"] = after.score;
  result.scores["lead"] = lead.score;
  result.lead_sentences = sentences;
  result.outputs_at_limit = after.at_limit;
  write_up(folder, {options, result, data.dev(), before, after});
  return result;
}

PairReader reader_of(std::span<const TrainPair> pairs) {
  return [pairs, next = std::size_t{0}]() mutable {
    return next < pairs.size() ? std::optional(pairs[next++]) : std::nullopt;
  };
}

TrainResult run(const PairReader& pairs, const TrainOptions& options, const PairReader& dev,
                Listener& listener) {
  RunFolder folder(options.output, options.resume);
  std::optional<Start> start;
  if (!options.new_model) start.emplace(options.model, options);
  const std::size_t weights =
      start ? Weights::count(start->parameters, 0).trained : weights_in(*options.new_model);
  Dataset data = read_data(pairs, dev, options, weights, listener);
  folder.claim(identity_of(options, data, start ? start->fingerprint() : ""));

  if (!folder.result()) {
    if (options.new_model) {
      listener.progress("learning a vocabulary");
      write_new_model(folder.start_path(), *options.new_model, data, options.seed);
      start.emplace(ModelSource{std::filesystem::absolute(folder.start_path())}, options);
    }
    folder.set_result(fit(*start, data, folder, options, listener));
  }
  start.reset();
  const bool scored = !folder.result()->scores.empty();
  folder.set_result(scored ? *folder.result() : score(folder, data, options, listener));
  listener.progress("");
  for (const std::string& warning : warnings_of(*folder.result())) listener.warn(warning);
  return *folder.result();
}

}  // namespace
}  // namespace training

TrainResult train(const PairReader& pairs, const TrainOptions& options, const PairReader& dev,
                  Listener& listener) {
  options.check();
  try {
    return training::run(pairs, options, dev, listener);
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(fmt::format("{}: {}", error.path1().string(), error.code().message()));
  }
}

TrainResult train(std::span<const TrainPair> pairs, const TrainOptions& options,
                  std::span<const TrainPair> dev, Listener& listener) {
  return train(training::reader_of(pairs), options,
               dev.empty() ? PairReader() : training::reader_of(dev), listener);
}

}  // namespace pith

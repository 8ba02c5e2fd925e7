#include "generate/engine.h"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "generate/settings.h"
#include "hub/fingerprint.h"

namespace pith {
namespace {

bool is_private(const std::filesystem::path& path) {
  using std::filesystem::perms;
  return (std::filesystem::status(path).permissions() & perms::others_read) == perms::none;
}

model::PackedCache packed_cache(const hub::ModelFiles& files, const checkpoint::Weights& weights) {
  model::PackedCache cache;
  try {
    cache.folder = files.packed_folder();
  } catch (const Error&) {
    return {};  // With no home folder, the start is only slower.
  }
  for (const FileDescriptor& file : weights.files()) {
    cache.fingerprint += fmt::format("{:016x}", hub::fingerprint(file));
    cache.is_private = cache.is_private || is_private(file.path()) || is_private(files.folder());
  }
  return cache;
}

Sequence sequence_of(const decode::Hypothesis& result, const decode::Settings& settings,
                     const tokenizer::Tokenizer& tokenizer) {
  std::vector<tokenizer::Token> ids(result.tokens.begin() + 1, result.tokens.end());
  const bool forced = !settings.forced_last.empty() && std::ssize(ids) == settings.max_new_tokens;
  const bool stopped = settings.is_end(ids.back()) && !forced;
  return {tokenizer.decode(ids), ids, result.score,
          stopped ? FinishReason::stop : FinishReason::length, result.end_held_back};
}

}  // namespace

Engine::Engine(const ModelOptions& options)
    : precision(options.precision),
      pool(options.threads),
      files(options.source),
      checkpoint(files, {options.source_language, options.target_language}),
      parameters(checkpoint.architecture, checkpoint.weights),
      weights(parameters, precision == Precision::int8, packed_cache(files, checkpoint.weights),
              pool),
      runner(weights, pool),
      scheduler(runner, pool) {}

void Engine::submit(Request request) {
  const tokenizer::Tokenizer& tokenizer = *checkpoint.tokenizer;
  const auto kept = request.ids.first(std::min(request.ids.size(), request.window));
  std::vector<tokenizer::Token> input = request.framed
                                            ? std::vector(kept.begin(), kept.end())
                                            : tokenizer.frame(request.ids, request.window);
  if (input.empty()) throw Error("the tokenizer leaves nothing of the prompt");
  checkpoint.require_embeddings(input);
  std::shared_ptr<const decode::Settings> own;
  if (request.settings->continues_input) {
    own = std::make_shared<decode::Settings>(settings_for_prompt(
        *request.settings, input, checkpoint.architecture.decoder.max_positions.value_or(0)));
  }
  const decode::Settings& settings = own ? *own : *request.settings;
  const std::size_t offered = request.ids.size() + (request.framed ? 0 : checkpoint.frame_size());
  Generation generation{
      .sequences = {},
      .input_tokens = static_cast<int>(input.size()),
      .dropped_tokens = static_cast<int>(offered - input.size()),
      .unknown_tokens =
          static_cast<int>(std::count(input.begin(), input.end(), tokenizer.unknown())),
      .max_new_tokens = settings.max_new_tokens,
      .seed = settings.sample ? std::optional(settings.seed) : std::nullopt,
  };
  auto finish = [&, own, generation, on_result = std::move(request.on_result)](
                    const std::vector<decode::Hypothesis>& results) mutable {
    for (const decode::Hypothesis& result : results) {
      generation.sequences.push_back(sequence_of(result, settings, tokenizer));
    }
    on_result(std::move(generation));
  };
  scheduler.submit({std::move(input), &settings, std::move(request.id), std::move(finish),
                    std::move(request.on_error), std::move(request.on_progress)});
}

Model::Model(const ModelOptions& options) : engine_(std::make_unique<Engine>(options)) {}
Model::Model(Model&&) noexcept = default;
Model::~Model() = default;

const std::string& Model::name() const {
  return engine_->files.name();
}

const std::string& Model::commit() const {
  return engine_->files.commit();
}

Precision Model::precision() const {
  return engine_->precision;
}

std::string_view vector_instructions() {
  return kernels::instruction_set().name;
}

}  // namespace pith

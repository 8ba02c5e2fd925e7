#include "generate/checkpoint.h"

#include <algorithm>
#include <string>

#include <fmt/format.h>

namespace pith {
namespace {

/// Attention's time grows with the square of an input's length, though its memory does not.
constexpr int longest_input = 65536;

checkpoint::Config generation_config(hub::ModelFiles& files, const checkpoint::Config& config) {
  if (const auto file = files.find("generation_config.json")) return checkpoint::Config(*file);
  const auto decoder = config.section("decoder");
  if (!decoder) return config;
  const bool chosen = decoder->spelling("max_length") != std::to_string(saved_default_length);
  return config.filled_from(chosen ? *decoder : decoder->without("max_length"));
}

}  // namespace

Checkpoint::Checkpoint(hub::ModelFiles& files, const tokenizer::Languages& languages)
    : name(files.name()),
      config(files.require("config.json")),
      architecture(model::read_architecture(config)),
      generation(generation_config(files, config)),
      languages(languages),
      tokenizer(tokenizer::Tokenizer::load(files, languages)),
      weights(files) {
  // Tokens that were added for an adapter's training are not in its base model's config.json.
  if (const auto rows = weights.adapted_vocabulary()) {
    architecture.vocabulary = static_cast<int>(std::clamp<std::uint64_t>(*rows, 1, 1 << 24));
  }
}

std::size_t Checkpoint::window(std::optional<int> asked) const {
  const auto least = static_cast<int>(frame_size()) + 1;
  const int most =
      std::min(architecture.reader().max_positions.value_or(longest_input), longest_input);
  if (!asked) {
    const std::size_t trained =
        architecture.window ? *architecture.window : tokenizer->window().value_or(512);
    return std::min<std::size_t>(std::max<std::size_t>(trained, least), most);
  }
  if (*asked < least || *asked > most) {
    throw Error(fmt::format("{} cannot read {} tokens at once", name, *asked),
                fmt::format("`max_input_tokens` must be from {} to {}", least, most));
  }
  return *asked;
}

void Checkpoint::require_embeddings(std::span<const tokenizer::Token> tokens) const {
  for (const tokenizer::Token token : tokens) {
    if (token < architecture.vocabulary) continue;
    throw Error(fmt::format("the text holds token {}, but {} has embeddings for only {} tokens",
                            token, name, architecture.vocabulary));
  }
}

}  // namespace pith

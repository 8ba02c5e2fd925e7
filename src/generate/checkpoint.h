#pragma once

#include <memory>

#include "checkpoint/config.h"
#include "checkpoint/weights.h"
#include "hub/model_files.h"
#include "model/architecture.h"
#include "tokenizer/tokenizer.h"

namespace pith {

/// Older versions of transformers saved their own default max_length as if it had been chosen.
constexpr int saved_default_length = 20;

/// Every file that running a model takes, fetched if need be. The weights come last, so that an
/// unsupported model is refused before the large download.
struct Checkpoint {
  explicit Checkpoint(hub::ModelFiles& files, const tokenizer::Languages& languages = {});

  /// The longest input: `asked` if the model can read that much, or else what it was trained on.
  /// What a decoder-only model writes must fit in the window too.
  std::size_t window(std::optional<int> asked) const;
  /// How many start and end tokens frame an input.
  std::size_t frame_size() const { return tokenizer->frame({}).size(); }
  /// Throws if the tokenizer gave a token that the model lacks.
  void require_embeddings(std::span<const tokenizer::Token> tokens) const;

  std::string name;
  checkpoint::Config config;
  model::Architecture architecture;
  /// generation_config.json, or without that file config.json over its "decoder" section. The two
  /// files are never merged.
  checkpoint::Config generation;
  tokenizer::Languages languages;
  std::unique_ptr<tokenizer::Tokenizer> tokenizer;
  checkpoint::Weights weights;
};

}  // namespace pith

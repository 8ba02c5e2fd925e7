#include "generate/checkpoint.h"

namespace pith {
namespace {

checkpoint::Config generation_config(hub::ModelFiles& files, const checkpoint::Config& config) {
  const auto file = files.find("generation_config.json");
  return file ? checkpoint::Config(*file) : config;
}

}  // namespace

Checkpoint::Checkpoint(hub::ModelFiles& files)
    : config(files.require("config.json")),
      architecture(model::read_architecture(config)),
      generation(generation_config(files, config)),
      tokenizer(tokenizer::Tokenizer::load(files)),
      weights(files) {}

}  // namespace pith

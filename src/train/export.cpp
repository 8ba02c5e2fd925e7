#include "train/export.h"

#include <algorithm>
#include <set>

#include "base/ascii.h"
#include "checkpoint/json.h"
#include "checkpoint/safetensors.h"

namespace pith::training {
namespace {

namespace fs = std::filesystem;
using checkpoint::TensorToWrite;
using nlohmann::json;

void write_json(const fs::path& path, const json& value) {
  write_file(path, value.dump(2, ' ', false, json::error_handler_t::replace) + '\n');
}

TensorToWrite to_write(const NamedTensor& tensor) {
  return {tensor.name, tensor.shape, [tensor](std::vector<float>& scratch) {
            scratch.resize(checkpoint::count_values(tensor.shape));
            tensor.read(scratch.data());
            return checkpoint::bytes_of(scratch);
          }};
}

/// What is off is spelt out, since under an adapter transformers fills gaps from the base model.
json search_settings(const decode::Settings& search) {
  return {{"do_sample", false},        {"min_length", 0},
          {"length_penalty", 1.0},     {"repetition_penalty", 1.0},
          {"early_stopping", false},   {"max_new_tokens", search.max_new_tokens},
          {"num_beams", search.beams}, {"no_repeat_ngram_size", search.no_repeat_ngram_size}};
}

json generation_config(const Checkpoint& start, const Framing& framing) {
  const decode::Settings& search = framing.search();
  json config = search_settings(search);
  for (const char* key : {"bos_token_id", "pad_token_id"}) {
    if (const auto id = start.generation.filled_from(start.config).find<int>(key))
      config[key] = *id;
  }
  const std::vector<int>& ends = search.end_tokens;
  config["eos_token_id"] = ends.size() == 1 ? json(ends.front()) : json(ends);
  if (!search.continues_input) config["decoder_start_token_id"] = search.start_token;
  if (search.forced_first) config["forced_bos_token_id"] = *search.forced_first;
  if (!search.forced_last.empty()) config["forced_eos_token_id"] = search.forced_last.front();
  const summarizing::Tuning& tuning = framing.tuning();
  config["pith"] = {{"prefix", tuning.prefix},
                    {"max_input_tokens", tuning.max_input_tokens},
                    {"usual_words", tuning.usual_words},
                    {"language", tuning.language}};
  return config;
}

/// Takes out the search settings that older configs hold, which were made for other data.
void renew(json& config) {
  for (const char* key : {"max_length", "min_length", "num_beams", "length_penalty", "do_sample",
                          "early_stopping", "no_repeat_ngram_size", "_name_or_path"}) {
    config.erase(key);
  }
  for (const char* key : {"dtype", "torch_dtype"}) {
    if (config.contains(key)) config[key] = "float32";
  }
  for (const char* half : {"encoder", "decoder"}) {
    if (config.contains(half) && config[half].is_object()) renew(config[half]);
  }
}

json model_config(hub::ModelFiles& files, const Checkpoint& start, const Framing& framing) {
  const fs::path path = files.require("config.json");
  json config = checkpoint::parse_object(read_file(path), path.string());
  renew(config);
  // An adapter may have added tokens.
  if (config.contains("vocab_size")) config["vocab_size"] = start.architecture.vocabulary;
  // transformers' pipelines look here.
  json task = search_settings(framing.search());
  task["prefix"] = framing.tuning().prefix;
  config["task_specific_params"] = {{"summarization", task}};
  return config;
}

void copy_tokenizer(hub::ModelFiles& files, const fs::path& folder) {
  const bool has_own = fs::exists(files.folder() / "tokenizer_config.json");
  for (const auto& entry : fs::directory_iterator((has_own ? files : files.base()).folder())) {
    const fs::path name = entry.path().filename();
    if (name.extension() == ".model" ||
        is_listed(name.string(),
                  "tokenizer.json tokenizer_config.json special_tokens_map.json added_tokens.json "
                  "vocab.json vocab.txt merges.txt chat_template.jinja")) {
      write_file(folder / name, read_file(entry.path()));
    }
  }
}

/// Every tensor that the starting checkpoint had, so that whatever loaded that loads this.
std::vector<TensorToWrite> all_tensors(const Checkpoint& start, const Weights& weights) {
  const model::Parameters& parameters = weights.parameters();
  const std::vector<NamedTensor> trained = weights.model_tensors();
  std::vector<TensorToWrite> tensors;
  std::set<std::string> names;
  for (const NamedTensor& tensor : trained) {
    if (names.insert(tensor.name).second) tensors.push_back(to_write(tensor));
  }
  // The embedding and the head's bias may be stored under more names than the network reads.
  const model::ParameterId tied[] = {
      (start.architecture.decoder_only() ? parameters.decoder : parameters.encoder).embedding,
      parameters.output_heads.front().output.bias};
  for (const auto& entry : start.weights.others_than(names)) {
    const auto twin = std::ranges::find_if(trained, [&](const NamedTensor& tensor) {
      return tensor.shape == entry.second &&
             std::ranges::any_of(tied, [&](auto id) { return tensor.weight == &weights[id]; });
    });
    tensors.push_back(twin != trained.end()
                          ? to_write(*twin)
                          : checkpoint::copied_from(start.weights, entry.first, entry.second));
    tensors.back().name = entry.first;
  }
  return tensors;
}

json adapter_config(const hub::ModelFiles& files, const Weights& weights) {
  const model::Parameters& parameters = weights.parameters();
  json modules;
  int rank = 0;
  for (model::ParameterId id = 0; id < std::ssize(parameters.list); ++id) {
    for (const LowRank& change : weights.low_ranks(id)) {
      modules.push_back(change.module);
      rank = change.down.outputs;
    }
  }
  const bool from_hub = !files.commit().empty();
  return {
      {"peft_type", "LORA"},
      {"task_type", parameters.architecture.decoder_only() ? "CAUSAL_LM" : "SEQ_2_SEQ_LM"},
      {"base_model_name_or_path", from_hub ? files.name() : fs::canonical(files.folder()).string()},
      {"revision", from_hub ? json(files.commit()) : json()},
      {"r", rank},
      {"lora_alpha", rank},
      {"lora_dropout", 0.0},
      {"bias", "none"},
      {"fan_in_fan_out", parameters.decoder.shape.transposed},
      {"inference_mode", true},
      {"target_modules", modules}};
}

}  // namespace

void export_model(const fs::path& folder, hub::ModelFiles& files, const Checkpoint& start,
                  const Weights& weights, const Framing& framing) {
  write_json(folder / "generation_config.json", generation_config(start, framing));
  std::vector<TensorToWrite> adapter;
  for (const NamedTensor& tensor : weights.adapter_tensors()) adapter.push_back(to_write(tensor));
  if (!adapter.empty()) {
    write_json(folder / "adapter_config.json", adapter_config(files, weights));
    return checkpoint::write_safetensors(folder / "adapter_model.safetensors", adapter);
  }
  write_json(folder / "config.json", model_config(files, start, framing));
  copy_tokenizer(files, folder);
  checkpoint::write_safetensors(folder / "model.safetensors", all_tensors(start, weights));
}

}  // namespace pith::training

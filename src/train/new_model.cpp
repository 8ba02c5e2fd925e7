#include "train/new_model.h"

#include <array>
#include <unordered_map>

#include <nlohmann/json.hpp>
#include <sentencepiece_processor.h>
#include <sentencepiece_trainer.h>

#include "checkpoint/safetensors.h"
#include "model/parameters.h"

namespace pith::training {
namespace {

struct Shape {
  int layers, width, heads, pieces;
};

const Shape& shape_of(ModelSize size) {
  static constexpr std::array<Shape, 3> shapes{
      {{3, 256, 4, 8000}, {6, 512, 8, 16000}, {12, 768, 12, 32000}}};
  return shapes.at(static_cast<std::size_t>(size));
}

constexpr int longest_line = 2000;

class Lines : public sentencepiece::SentenceIterator {
 public:
  /// Up to about `bytes` of the pairs' text.
  Lines(Dataset& data, std::size_t bytes) {
    std::size_t taken = 0;
    data.sample([&](const TrainPair& pair) {
      for (const auto* texts : {&pair.references, &pair.documents}) {
        for (const std::string& text : *texts) taken += add(text);
      }
      return taken < bytes;
    });
  }

  bool done() const override { return next_ == lines_.size(); }
  void Next() override { ++next_; }  // NOLINT(readability-identifier-naming)
  const std::string& value() const override { return lines_[next_]; }
  sentencepiece::util::Status status() const override { return {}; }

 private:
  /// SentencePiece passes over long lines, so a text gives its start alone.
  std::size_t add(std::string_view text) {
    std::size_t end = std::min<std::size_t>(text.size(), longest_line);
    while (end < text.size() && (text[end] & 0xC0) == 0x80) --end;
    lines_.emplace_back(text.substr(0, end));
    return end;
  }

  std::vector<std::string> lines_;
  std::size_t next_ = 0;
};

/// A Unigram model (Kudo, 2018), with T5's special tokens.
std::string learn_vocabulary(Dataset& data, int pieces) {
  Lines lines(data, std::size_t{400} * pieces);
  std::string model;
  // Its sums depend on the number of threads, so that is fixed.
  const std::unordered_map<std::string, std::string> arguments{
      {"model_type", "unigram"},
      {"vocab_size", std::to_string(pieces)},
      {"hard_vocab_limit", "false"},
      {"character_coverage", "0.9999"},
      {"pad_id", "0"},
      {"eos_id", "1"},
      {"unk_id", "2"},
      {"bos_id", "-1"},
      {"num_threads", "4"},
      {"minloglevel", "2"}};
  const auto status = sentencepiece::SentencePieceTrainer::Train(arguments, &lines, &model);
  if (!status.ok()) throw Error("cannot learn a vocabulary from the pairs: " + status.ToString());
  return model;
}

/// PEGASUS's network has its norms first and fixed positions, so it learns well from scratch.
nlohmann::json config_of(const Shape& shape, int pieces) {
  nlohmann::json config{{"architectures", {"PegasusForConditionalGeneration"}},
                        {"model_type", "pegasus"},
                        {"is_encoder_decoder", true},
                        {"vocab_size", pieces},
                        {"d_model", shape.width},
                        {"activation_function", "relu"},
                        {"scale_embedding", true},
                        {"max_position_embeddings", 1024},
                        {"dropout", 0.1},
                        {"pad_token_id", 0},
                        {"eos_token_id", 1},
                        {"decoder_start_token_id", 0}};
  for (const std::string stack : {"encoder", "decoder"}) {
    config[stack + "_layers"] = shape.layers;
    config[stack + "_attention_heads"] = shape.heads;
    config[stack + "_ffn_dim"] = 4 * shape.width;
  }
  return config;
}

}  // namespace

int width_of(ModelSize size) {
  return shape_of(size).width;
}

std::size_t weights_in(ModelSize size) {
  const auto [layers, width, heads, pieces] = shape_of(size);
  // An encoder's layer has 12 squares of the width, and a decoder's 16.
  return std::size_t{1} * width * (28 * layers * width + pieces);
}

void write_new_model(const std::filesystem::path& folder, ModelSize size, Dataset& data,
                     std::uint64_t seed) {
  const std::filesystem::path weights = folder / "model.safetensors";  // It comes last.
  if (std::filesystem::exists(weights)) return;
  std::filesystem::create_directories(folder);
  const std::string vocabulary = learn_vocabulary(data, shape_of(size).pieces);
  sentencepiece::SentencePieceProcessor processor;
  if (!processor.LoadFromSerializedProto(vocabulary).ok()) throw Error("the vocabulary is damaged");
  write_file(folder / "spiece.model", vocabulary);
  write_file(folder / "tokenizer_config.json",
             R"({"tokenizer_class": "T5Tokenizer", "extra_ids": 0, "model_max_length": 1024})");
  write_file(folder / "config.json", config_of(shape_of(size), processor.GetPieceSize()).dump(2));

  const checkpoint::MemoryTensors tensors = model::random_tensors(
      model::read_architecture(checkpoint::Config(folder / "config.json")), seed);
  std::vector<checkpoint::TensorToWrite> all;
  for (const auto& [name, shape] : tensors.shapes()) {
    all.push_back(checkpoint::copied_from(tensors, name, shape));
  }
  checkpoint::write_safetensors(weights, all);
}

}  // namespace pith::training

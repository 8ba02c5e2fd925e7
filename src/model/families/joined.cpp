// transformers' EncoderDecoderModel: two models that were trained apart, one reading for the other.

#include <string>

#include "model/families/families.h"

namespace pith::model::families {
namespace {

constexpr TensorNames bert_names{
    .embedding = "embeddings.word_embeddings",
    .positions = "embeddings.position_embeddings",
    .token_types = "embeddings.token_type_embeddings",
    .embedding_norm = "embeddings.LayerNorm",
    .self_attention = {"encoder.layer.{layer}.attention.", "self.query", "self.key", "self.value",
                       "output.dense", "output.LayerNorm"},
    .cross_attention = {"encoder.layer.{layer}.crossattention.", "self.query", "self.key",
                        "self.value", "output.dense", "output.LayerNorm"},
    .feed_forward = {"encoder.layer.{layer}.", "intermediate.dense", "", "output.dense",
                     "output.LayerNorm"},
};

/// As a decoder with its head. The same stack serves as an encoder.
Architecture bert(const Config& config) {
  config.allow_only("position_embedding_type", {"\"absolute\""});
  const int width = config.size("hidden_size", most_width, 768);
  const float dropout = read_dropout(config, "hidden_dropout_prob", 0.1);
  const StackShape stack{
      .layers = config.size("num_hidden_layers", most_layers, 12),
      .width = width,
      .heads = read_heads(config, "num_attention_heads", 12, width),
      .feed_forward = config.size("intermediate_size", most_width, 3072),
      .biases = all_biases,
      .epsilon = static_cast<float>(config.get("layer_norm_eps", 1e-12)),
      .activation = read_activation(config, "hidden_act", "gelu"),
      .token_types = config.size("type_vocab_size", 1024, 2),
      .max_positions = config.size("max_position_embeddings", most_entries, 512),
      .root = "bert.",
      .names = bert_names,
      .dropout = {.embedding = dropout,
                  .attention = read_dropout(config, "attention_probs_dropout_prob", 0.1),
                  .residual = dropout},
      .fixed_token = config.find<int>("pad_token_id"),
  };
  return {
      .vocabulary = config.size("vocab_size", most_entries, 30522),
      .decoder = stack,
      .output_heads = {{.weights = "cls.predictions.decoder",
                        .bias = "cls.predictions.decoder.bias",
                        .tied = config.get("tie_word_embeddings", true),
                        .transform = "cls.predictions.transform.dense",
                        .transform_norm = "cls.predictions.transform.LayerNorm",
                        .transform_activation = stack.activation}},
  };
}

Architecture roberta(const Config& config) {
  Architecture model = bert(config);
  model.vocabulary = config.size("vocab_size", most_entries, 50265);
  StackShape& stack = model.decoder;
  const int rows = stack.max_positions.value_or(0);
  const int padding = config.get("pad_token_id", 1);
  if (padding < 0 || padding >= rows - 1) {
    throw config.refuse("pad_token_id", "must leave room in max_position_embeddings");
  }
  stack.padding_token = padding;
  stack.first_position_row = padding + 1;
  stack.max_positions = rows - stack.first_position_row;
  stack.root = "roberta.";
  HeadShape& head = model.output_heads.front();
  head.weights = "lm_head.decoder";
  head.bias = "lm_head.decoder.bias";
  head.transform = "lm_head.dense";
  head.transform_norm = "lm_head.layer_norm";
  head.transform_activation = kernels::Activation::gelu;
  return model;
}

Config half(const Config& config, std::string_view name) {
  const std::optional<Config> section = config.section(name);
  if (!section) throw config.refuse(name, "an encoder-decoder needs it");
  return *section;
}

/// Tensors that are tied are stored under just one of their names.
std::vector<Alias> aliases_of(const Architecture& model) {
  std::vector<Alias> aliases{{"LayerNorm.weight", "LayerNorm.gamma"},
                             {"LayerNorm.bias", "LayerNorm.beta"},
                             {".decoder.bias", ".bias"}};
  if (model.shares_layers) {
    aliases.push_back({model.decoder.root, model.encoder.root});
    aliases.push_back({model.encoder.root, model.decoder.root});
  }
  return aliases;
}

}  // namespace

Architecture joined(const Config& config) {
  constexpr Family encoders[] = {{"bert", bert}, {"roberta", roberta}};
  constexpr Family decoders[] = {{"bert", bert}, {"gpt2", gpt2}, {"roberta", roberta}};
  const Config encoder = half(config, "encoder");
  const Config decoder = half(config, "decoder");
  encoder.allow_only("is_decoder", {"false"});
  decoder.allow_only("add_cross_attention", {"true"});
  decoder.allow_only("cross_attention_hidden_size", {});

  const Architecture reader = read_family(encoder, encoders, "encoders");
  Architecture model = read_family(decoder, decoders, "decoders");
  if (model.vocabulary != reader.vocabulary) {
    throw decoder.refuse("vocab_size", "pith needs one vocabulary for the encoder and the decoder");
  }
  model.encoder = reader.decoder;
  model.encoder.root = "encoder.";
  HeadShape& head = model.output_heads.front();
  for (std::string* name :
       {&model.decoder.root, &head.weights, &head.bias, &head.transform, &head.transform_norm}) {
    if (!name->empty()) name->insert(0, "decoder.");
  }
  if (model.encoder.width != model.decoder.width) model.bridge = "enc_to_dec_proj";
  model.shares_layers = config.get("tie_encoder_decoder", false);
  model.aliases = aliases_of(model);
  model.window = model.encoder.max_positions;
  return model;
}

}  // namespace pith::model::families

// BART, and the two families that differ from it only in norms and positions.

#include <cmath>
#include <string>

#include "model/families/families.h"

namespace pith::model::families {
namespace {

constexpr TensorNames names{
    .embedding = "embed_tokens",
    .positions = "embed_positions",
    .embedding_norm = "layernorm_embedding",
    .self_attention = {"layers.{layer}.self_attn", ".q_proj", ".k_proj", ".v_proj", ".out_proj",
                       "_layer_norm"},
    .cross_attention = {"layers.{layer}.encoder_attn", ".q_proj", ".k_proj", ".v_proj", ".out_proj",
                        "_layer_norm"},
    .feed_forward = {"layers.{layer}.", "fc1", "", "fc2", "final_layer_norm"},
};

StackShape read_stack(const Config& config, const std::string& name) {
  const int width = config.size("d_model", most_width, 1024);
  const float dropout = read_dropout(config, "dropout", 0.1);
  return {
      .layers = config.size(name + "_layers", most_layers, 12),
      .width = width,
      .heads = read_heads(config, name + "_attention_heads", 16, width),
      .feed_forward = config.size(name + "_ffn_dim", most_width, 4096),
      .biases = all_biases,
      .epsilon = 1e-5F,
      .activation = read_activation(config, "activation_function", "gelu"),
      .embedding_scale =
          config.get("scale_embedding", false) ? static_cast<float>(std::sqrt(width)) : 1,
      .max_positions = config.size("max_position_embeddings", most_entries, 1024),
      .first_position_row = 2,
      .root = "model." + name + ".",
      .names = names,
      .dropout = {.embedding = dropout,
                  .attention = read_dropout(config, "attention_dropout", 0),
                  .activation = read_dropout(config, "activation_dropout", 0),
                  .residual = dropout},
      .fixed_token = config.find<int>("pad_token_id"),
  };
}

std::vector<HeadShape> read_output_heads(const Config& config) {
  const HeadShape language{"lm_head", "final_logits_bias"};
  HeadShape classifier{.weights = "classification_head.out_proj",
                       .transform = "classification_head.dense"};
  const std::optional<Config> labels = config.section("id2label");
  while (labels && labels->spelling(std::to_string(classifier.labels))) ++classifier.labels;
  return classifier.labels > 0 ? std::vector{language, classifier} : std::vector{language};
}

}  // namespace

Architecture bart(const Config& config) {
  const StackShape encoder = read_stack(config, "encoder");
  return {
      .vocabulary = config.size("vocab_size", most_entries, 50265),
      .encoder = encoder,
      .decoder = read_stack(config, "decoder"),
      .output_heads = read_output_heads(config),
      .shared_embedding = "model.shared",
      .window = encoder.max_positions,
  };
}

Architecture mbart(const Config& config) {
  Architecture model = bart(config);
  for (StackShape* stack : {&model.encoder, &model.decoder}) {
    stack->norm_first = true;
    stack->names.final_norm = "layer_norm";
  }
  return model;
}

Architecture pegasus(const Config& config) {
  Architecture model = mbart(config);
  for (StackShape* stack : {&model.encoder, &model.decoder}) {
    stack->names.embedding_norm = "";
    stack->first_position_row = 0;
    stack->sinusoids = true;
  }
  return model;
}

}  // namespace pith::model::families

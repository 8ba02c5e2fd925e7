#include <cmath>
#include <string>

#include "model/families/families.h"

namespace pith::model::families {
namespace {

constexpr TensorNames names{
    .embedding = "embed_tokens",
    .position_bias = "block.0.layer.0.SelfAttention.relative_attention_bias",
    .final_norm = "final_layer_norm",
    .self_attention = {"block.{layer}.layer.0.", "SelfAttention.q", "SelfAttention.k",
                       "SelfAttention.v", "SelfAttention.o", "layer_norm"},
    .cross_attention = {"block.{layer}.layer.1.", "EncDecAttention.q", "EncDecAttention.k",
                        "EncDecAttention.v", "EncDecAttention.o", "layer_norm"},
    .feed_forward = {"block.{layer}.layer.1.", "DenseReluDense.wi", "", "DenseReluDense.wo",
                     "layer_norm"},
};

/// What transformers assumes where config.json is silent.
struct Defaults {
  int vocabulary, layers, heads, feed_forward;
  const char* activation;
};

RelativePositions read_positions(const Config& config) {
  const RelativePositions positions{
      config.size("relative_attention_num_buckets", 1024, 32),
      config.size("relative_attention_max_distance", most_entries, 128)};
  if (positions.buckets < 4 || positions.buckets / 2 >= positions.max_distance) {
    throw config.refuse("relative_attention_num_buckets",
                        "must be 4 or more, and under twice the maximum distance");
  }
  return positions;
}

Architecture read(const Config& config, const Defaults& usual) {
  const float dropout = read_dropout(config, "dropout_rate", 0.1);
  StackShape encoder{
      .layers = config.size("num_layers", most_layers, usual.layers),
      .width = config.size("d_model", most_width, 512),
      .heads = {config.size("num_heads", most_heads, usual.heads),
                config.size("d_kv", most_head_size, 64)},
      .feed_forward = config.size("d_ff", most_width, usual.feed_forward),
      .norm_first = true,
      .epsilon = static_cast<float>(config.get("layer_norm_epsilon", 1e-6)),
      .relative_positions = read_positions(config),
      .root = "encoder.",
      .names = names,
      .dropout = {dropout, dropout, dropout, dropout, dropout},
  };
  auto activation = config.get<std::string>("feed_forward_proj", usual.activation);
  if (activation.starts_with("gated-")) {
    activation = activation == "gated-gelu" ? "gelu_new" : activation.substr(6);
    encoder.names.feed_forward.up = "DenseReluDense.wi_0";
    encoder.names.feed_forward.gate = "DenseReluDense.wi_1";
  }
  encoder.activation =
      activation_named(config.get("dense_act_fn", activation), config, "feed_forward_proj");

  StackShape decoder = encoder;
  decoder.layers = config.size("num_decoder_layers", most_layers, encoder.layers);
  decoder.root = "decoder.";
  decoder.names.feed_forward.prefix = "block.{layer}.layer.2.";
  return {
      .vocabulary = config.size("vocab_size", most_entries, usual.vocabulary),
      .encoder = encoder,
      .decoder = decoder,
      .output_heads = {{"lm_head"}},
      .shared_embedding = "shared",
      .window = config.find<int>("n_positions"),
  };
}

}  // namespace

Architecture t5(const Config& config) {
  Architecture model = read(config, {32128, 6, 8, 2048, "relu"});
  if (config.get("scale_decoder_outputs", config.get("tie_word_embeddings", true))) {
    model.output_heads.front().scale = static_cast<float>(1 / std::sqrt(model.decoder.width));
  }
  return model;
}

Architecture mt5(const Config& config) {
  return read(config, {250112, 8, 6, 1024, "gated-gelu"});
}

}  // namespace pith::model::families

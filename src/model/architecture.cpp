#include "model/architecture.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace pith::model {
namespace {

using checkpoint::Config;
using kernels::Activation;

// Far above any real model, and low enough that no product of sizes overflows.
constexpr int most_layers = 1024;
constexpr int most_heads = 1024;
constexpr int most_width = 1 << 18;
constexpr int most_entries = 1 << 22;

Activation activation_named(std::string_view name, const Config& config, std::string_view key) {
  if (name == "relu") return Activation::relu;
  if (name == "gelu") return Activation::gelu;
  if (name == "gelu_new" || name == "gelu_pytorch_tanh") return Activation::gelu_tanh;
  if (name == "silu" || name == "swish") return Activation::silu;
  throw config.refuse(key, "pith implements relu, gelu, gelu_new and silu");
}

constexpr TensorNames t5_names{
    .shared_embedding = "shared",
    .embedding = "{stack}.embed_tokens",
    .positions = "",
    .position_bias = "{stack}.block.0.layer.0.SelfAttention.relative_attention_bias",
    .embedding_norm = "",
    .final_norm = "{stack}.final_layer_norm",
    .self_attention = {"{stack}.block.{layer}.layer.0.", "SelfAttention.q", "SelfAttention.k",
                       "SelfAttention.v", "SelfAttention.o", "layer_norm"},
    .cross_attention = {"decoder.block.{layer}.layer.1.", "EncDecAttention.q", "EncDecAttention.k",
                        "EncDecAttention.v", "EncDecAttention.o", "layer_norm"},
    .feed_forward = {"encoder.block.{layer}.layer.1.", "decoder.block.{layer}.layer.2.",
                     "DenseReluDense.wi", "", "DenseReluDense.wo", "layer_norm"},
    .head = "lm_head",
    .head_bias = "",
};

Architecture t5(const Config& config) {
  const StackShape encoder{config.size("num_layers", most_layers, 6),
                           config.size("num_heads", most_heads, 8), config.size("d_kv", 1024, 64),
                           config.size("d_ff", most_width, 2048)};
  Architecture model{
      .vocabulary = config.size("vocab_size", most_entries, 32128),
      .width = config.size("d_model", most_width, 512),
      .encoder = encoder,
      .decoder = encoder,
      .norm_first = true,
      .epsilon = static_cast<float>(config.get("layer_norm_epsilon", 1e-6)),
      .relative_positions = {{config.size("relative_attention_num_buckets", 1024, 32),
                              config.size("relative_attention_max_distance", most_entries, 128)}},
      .window = config.find<int>("n_positions"),
      .names = t5_names,
  };
  model.decoder.layers = config.size("num_decoder_layers", most_layers, encoder.layers);
  const auto [buckets, max_distance] = *model.relative_positions;
  if (buckets < 4 || buckets / 2 >= max_distance) {
    throw config.refuse("relative_attention_num_buckets",
                        "must be 4 or more, and under twice the maximum distance");
  }
  std::string activation = config.get<std::string>("feed_forward_proj", "relu");
  if (activation.starts_with("gated-")) {
    activation = activation == "gated-gelu" ? "gelu_new" : activation.substr(6);
    model.names.feed_forward.up = "DenseReluDense.wi_0";
    model.names.feed_forward.gate = "DenseReluDense.wi_1";
  }
  model.activation =
      activation_named(config.get("dense_act_fn", activation), config, "feed_forward_proj");
  if (config.get("scale_decoder_outputs", config.get("tie_word_embeddings", true))) {
    model.output_scale = static_cast<float>(1 / std::sqrt(model.width));
  }
  return model;
}

constexpr TensorNames bart_names{
    .shared_embedding = "model.shared",
    .embedding = "model.{stack}.embed_tokens",
    .positions = "model.{stack}.embed_positions",
    .position_bias = "",
    .embedding_norm = "model.{stack}.layernorm_embedding",
    .final_norm = "",
    .self_attention = {"model.{stack}.layers.{layer}.self_attn", ".q_proj", ".k_proj", ".v_proj",
                       ".out_proj", "_layer_norm"},
    .cross_attention = {"model.decoder.layers.{layer}.encoder_attn", ".q_proj", ".k_proj",
                        ".v_proj", ".out_proj", "_layer_norm"},
    .feed_forward = {"model.encoder.layers.{layer}.", "model.decoder.layers.{layer}.", "fc1", "",
                     "fc2", "final_layer_norm"},
    .head = "lm_head",
    .head_bias = "final_logits_bias",
};

Architecture bart(const Config& config) {
  const int width = config.size("d_model", most_width, 1024);
  const auto stack = [&](const std::string& name) {
    const int heads = config.size(name + "_attention_heads", most_heads, 16);
    if (width % heads != 0) throw config.refuse(name + "_attention_heads", "must divide d_model");
    return StackShape{config.size(name + "_layers", most_layers, 12), heads, width / heads,
                      config.size(name + "_ffn_dim", most_width, 4096)};
  };
  const int positions = config.size("max_position_embeddings", most_entries, 1024);
  return {
      .vocabulary = config.size("vocab_size", most_entries, 50265),
      .width = width,
      .encoder = stack("encoder"),
      .decoder = stack("decoder"),
      .biases = true,
      .scaled_attention = true,
      .epsilon = 1e-5F,
      .activation = activation_named(config.get<std::string>("activation_function", "gelu"), config,
                                     "activation_function"),
      .embedding_scale =
          config.get("scale_embedding", false) ? static_cast<float>(std::sqrt(width)) : 1,
      .max_positions = positions,
      .first_position_row = 2,
      .window = positions,
      .names = bart_names,
  };
}

struct Family {
  std::string_view model_type;
  Architecture (*read)(const Config&);
};

constexpr Family families[] = {{"bart", bart}, {"t5", t5}};

}  // namespace

int RelativePositions::bucket(int offset, bool bidirectional) const {
  const int count = bidirectional ? buckets / 2 : buckets;
  const int first = bidirectional && offset > 0 ? count : 0;
  const int distance = bidirectional ? std::abs(offset) : std::max(-offset, 0);
  const int exact = count / 2;
  if (distance < exact) return first + distance;
  // In float32, as transformers does it, since some distances lie exactly on a boundary.
  const float share = std::log(static_cast<float>(distance) / static_cast<float>(exact)) /
                      static_cast<float>(std::log(static_cast<double>(max_distance) / exact));
  return first +
         std::min(count - 1, exact + static_cast<int>(share * static_cast<float>(count - exact)));
}

Architecture read_architecture(const Config& config) {
  if (config.spelling("quantization_config")) {
    throw config.refuse("quantization_config", "pith reads only unquantized checkpoints");
  }
  const auto model_type = config.get<std::string>("model_type", "");
  std::string known;
  for (const Family& family : families) {
    if (family.model_type == model_type) return family.read(config);
    known += (known.empty() ? "" : ", ") + std::string(family.model_type);
  }
  throw config.refuse("model_type", "pith supports only these architectures: " + known);
}

}  // namespace pith::model

// Llama, SmolLM2 and Qwen: one shape, with rotary positions and grouped keys.

#include <cmath>
#include <numbers>
#include <string>

#include "model/families/families.h"

namespace pith::model::families {
namespace {

constexpr TensorNames names{
    .embedding = "embed_tokens",
    .final_norm = "norm",
    .self_attention = {"layers.{layer}.", "self_attn.q_proj", "self_attn.k_proj",
                       "self_attn.v_proj", "self_attn.o_proj", "input_layernorm"},
    .feed_forward = {"layers.{layer}.", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj",
                     "post_attention_layernorm"},
};

float positive(const Config& config, std::string_view key, double fallback = 0) {
  const auto value = static_cast<float>(config.get(key, fallback));
  if (!(value > 0) || !std::isfinite(value)) throw config.refuse(key, "must be above 0");
  return value;
}

/// Llama 3.1 slows the waves that are longer than its first training texts, leaves the short ones,
/// and blends those between.
void slow_long_waves(const Config& rope, std::vector<float>& angles) {
  const float factor = positive(rope, "factor");
  const float low = positive(rope, "low_freq_factor");
  const float high = positive(rope, "high_freq_factor");
  const float trained = positive(rope, "original_max_position_embeddings");
  if (high <= low) throw rope.refuse("high_freq_factor", "must be above low_freq_factor");
  for (float& angle : angles) {
    const float turns = trained / (2 * std::numbers::pi_v<float> / angle);
    const float kept = std::fmin(std::fmax((turns - low) / (high - low), 0.0F), 1.0F);
    angle = (1 - kept) * angle / factor + kept * angle;
  }
}

/// Each step is rounded to float32, as in transformers.
std::vector<float> read_rotation(const Config& config, int head_size) {
  const Config rope =
      config.section("rope_scaling").value_or(config.section("rope_parameters").value_or(config));
  for (const Config* place : {&config, &rope}) {
    place->allow_only("partial_rotary_factor", {"1", "1.0"});
    place->allow_only("rope_interleaved", {"false"});
  }
  const double base = positive(rope, "rope_theta", config.get("rope_theta", 10000.0));
  std::vector<float> angles;
  for (int index = 0; index < head_size; index += 2) {
    const float power = static_cast<float>(index) / static_cast<float>(head_size);
    angles.push_back(1 / static_cast<float>(std::pow(base, power)));
  }
  const char* key = rope.spelling("rope_type") ? "rope_type" : "type";
  const auto type = rope.get<std::string>(key, "default");
  if (type == "llama3") {
    slow_long_waves(rope, angles);
  } else if (type == "linear") {
    for (float& angle : angles) angle /= positive(rope, "factor");
  } else if (type != "default") {
    throw rope.refuse(key, "pith implements only default, linear and llama3 rope_scaling");
  }
  return angles;
}

kernels::Heads read_grouped_heads(const Config& config, int width, std::optional<int> usual_size) {
  const int count = config.size("num_attention_heads", most_heads, 32);
  kernels::Heads heads = scaled_heads(
      count, config.size("head_dim", most_head_size, usual_size.value_or(width / count)));
  if (heads.size % 2 != 0) throw config.refuse("head_dim", "must be even");
  const int key_count = config.size("num_key_value_heads", most_heads, count);
  if (count % key_count != 0) {
    throw config.refuse("num_key_value_heads", "must divide num_attention_heads");
  }
  heads.group = count / key_count;
  return heads;
}

/// What transformers assumes where config.json is silent.
struct Defaults {
  int vocabulary, feed_forward, positions;
  std::optional<int> head_size{};
};

Architecture read(const Config& config, const Defaults& usual, const Biases& biases) {
  config.allow_only("use_sliding_window", {"false"});
  if (config.spelling("layer_types").value_or("").find("sliding") != std::string::npos) {
    throw config.refuse("layer_types", "pith implements only full_attention");
  }
  const int width = config.size("hidden_size", most_width, 4096);
  const kernels::Heads heads = read_grouped_heads(config, width, usual.head_size);
  const StackShape decoder{
      .layers = config.size("num_hidden_layers", most_layers, 32),
      .width = width,
      .heads = heads,
      .feed_forward = config.size("intermediate_size", most_width, usual.feed_forward),
      .norm_first = true,
      .biases = biases,
      .epsilon = static_cast<float>(config.get("rms_norm_eps", 1e-6)),
      .activation = read_activation(config, "hidden_act", "silu"),
      .max_positions = config.size("max_position_embeddings", most_entries, usual.positions),
      .rotation = read_rotation(config, heads.size),
      .root = "model.",
      .names = names,
      .dropout = {.attention = read_dropout(config, "attention_dropout", 0)},
      .fixed_token = config.find<int>("pad_token_id"),
  };
  return {
      .vocabulary = config.size("vocab_size", most_entries, usual.vocabulary),
      .decoder = decoder,
      .output_heads = {{.weights = "lm_head", .tied = config.get("tie_word_embeddings", false)}},
      .window = decoder.max_positions,
  };
}

Biases attention_biases(const Config& config) {
  const bool biased = config.get("attention_bias", false);
  return {.attention_input = biased, .attention_output = biased};
}

}  // namespace

Architecture llama(const Config& config) {
  Biases biases = attention_biases(config);
  biases.feed_forward = config.get("mlp_bias", false);
  return read(config, {32000, 11008, 2048}, biases);
}

Architecture qwen2(const Config& config) {
  return read(config, {151936, 22016, 32768}, {.attention_input = true});
}

Architecture qwen3(const Config& config) {
  Architecture model = read(config, {151936, 22016, 32768, 128}, attention_biases(config));
  model.decoder.names.self_attention.query_norm = "self_attn.q_norm";
  model.decoder.names.self_attention.key_norm = "self_attn.k_norm";
  return model;
}

}  // namespace pith::model::families

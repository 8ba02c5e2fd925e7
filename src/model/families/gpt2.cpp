#include "model/families/families.h"

namespace pith::model::families {
namespace {

constexpr TensorNames names{
    .embedding = "wte",
    .positions = "wpe",
    .final_norm = "ln_f",
    .self_attention = {"h.{layer}.", "attn.c_attn", "", "", "attn.c_proj", "ln_1"},
    .cross_attention = {"h.{layer}.", "crossattention.q_attn", "crossattention.c_attn", "",
                        "crossattention.c_proj", "ln_cross_attn"},
    .feed_forward = {"h.{layer}.", "mlp.c_fc", "", "mlp.c_proj", "ln_2"},
};

}  // namespace

Architecture gpt2(const Config& config) {
  config.allow_only("scale_attn_by_inverse_layer_idx", {"false"});
  const int width = config.size("n_embd", most_width, 768);
  StackShape decoder{
      .layers = config.size("n_layer", most_layers, 12),
      .width = width,
      .heads = read_heads(config, "n_head", 12, width),
      .feed_forward = config.size("n_inner", 4 * most_width, 4 * width),
      .norm_first = true,
      .biases = all_biases,
      .epsilon = static_cast<float>(config.get("layer_norm_epsilon", 1e-5)),
      .activation = read_activation(config, "activation_function", "gelu_new"),
      .max_positions = config.size("n_positions", most_entries, 1024),
      .root = "transformer.",
      .names = names,
      .transposed = true,
      .dropout = {.embedding = read_dropout(config, "embd_pdrop", 0.1),
                  .attention = read_dropout(config, "attn_pdrop", 0.1),
                  .residual = read_dropout(config, "resid_pdrop", 0.1)},
  };
  if (!config.get("scale_attn_weights", true)) decoder.heads.scale = 1;
  return {
      .vocabulary = config.size("vocab_size", most_entries, 50257),
      .decoder = decoder,
      // A few of the head's inputs are hundreds of times the rest, and would magnify rounding.
      .output_heads = {{.weights = "lm_head",
                        .tied = config.get("tie_word_embeddings", true),
                        .coarsest_format = kernels::Format::float16}},
      .aliases = {{"transformer.", ""}},
      .window = decoder.max_positions,
  };
}

}  // namespace pith::model::families

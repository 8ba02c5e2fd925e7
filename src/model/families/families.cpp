#include "model/families/families.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/strings.h"

namespace pith::model::families {

using kernels::Activation;

Architecture read_family(const Config& config, std::span<const Family> known,
                         std::string_view kind) {
  if (config.spelling("quantization_config")) {
    throw config.refuse("quantization_config", "pith reads only unquantized checkpoints");
  }
  config.allow_only("pruned_heads", {"{}"});
  config.allow_only("is_causal", {"true"});
  const auto model_type = config.get<std::string>("model_type", "");
  std::string names;
  for (const Family& family : known) {
    if (family.model_type == model_type) return family.read(config);
    append_part(names, ", ", family.model_type);
  }
  throw config.refuse("model_type", "pith supports only these " + std::string(kind) + ": " + names);
}

Activation activation_named(std::string_view name, const Config& config, std::string_view key) {
  if (name == "relu") return Activation::relu;
  if (name == "gelu") return Activation::gelu;
  if (name == "gelu_new" || name == "gelu_pytorch_tanh") return Activation::gelu_tanh;
  if (name == "silu" || name == "swish") return Activation::silu;
  throw config.refuse(key, "pith implements relu, gelu, gelu_new and silu");
}

Activation read_activation(const Config& config, std::string_view key, const char* usual) {
  return activation_named(config.get<std::string>(key, usual), config, key);
}

float read_dropout(const Config& config, std::string_view key, double usual) {
  // A rate that makes no sense must not keep a model from running.
  return static_cast<float>(std::clamp(config.get(key, usual), 0.0, 0.99));
}

kernels::Heads scaled_heads(int count, int size) {
  return {count, size, static_cast<float>(1 / std::sqrt(size))};
}

kernels::Heads read_heads(const Config& config, std::string_view key, int usual, int width) {
  const int count = config.size(key, most_heads, usual);
  if (width % count != 0) {
    throw config.refuse(key, "must divide the model's width, " + std::to_string(width));
  }
  return scaled_heads(count, width / count);
}

}  // namespace pith::model::families

#pragma once

#include <span>
#include <string_view>

#include "model/architecture.h"

namespace pith::model::families {

using checkpoint::Config;

Architecture t5(const Config& config);
Architecture mt5(const Config& config);
Architecture bart(const Config& config);
Architecture mbart(const Config& config);
Architecture pegasus(const Config& config);
Architecture gpt2(const Config& config);
Architecture llama(const Config& config);
Architecture qwen2(const Config& config);
Architecture qwen3(const Config& config);
/// transformers' EncoderDecoderModel.
Architecture joined(const Config& config);

struct Family {
  std::string_view model_type;
  Architecture (*read)(const Config&);
};

/// Reads the one that the config's model_type names. `kind` is what an error calls them.
Architecture read_family(const Config& config, std::span<const Family> known,
                         std::string_view kind);

// Far above any real model, and low enough that no product of sizes overflows.
constexpr int most_layers = 1024;
constexpr int most_heads = 1024;
constexpr int most_head_size = 1024;
constexpr int most_width = 1 << 18;
constexpr int most_entries = 1 << 22;

constexpr Biases all_biases{true, true, true, true};

kernels::Activation activation_named(std::string_view name, const Config& config,
                                     std::string_view key);
kernels::Activation read_activation(const Config& config, std::string_view key, const char* usual);

float read_dropout(const Config& config, std::string_view key, double usual);

/// Heads whose dot products are divided by the root of their size.
kernels::Heads scaled_heads(int count, int size);
/// As many as `key` says, which share out `width`.
kernels::Heads read_heads(const Config& config, std::string_view key, int usual, int width);

}  // namespace pith::model::families

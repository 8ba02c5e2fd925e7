#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/thread_pool.h"
#include "checkpoint/weights.h"
#include "kernels/kernels.h"
#include "model/architecture.h"
#include "model/packed_weights.h"

namespace pith::model {

/// Vectors are padded as kernels need, and empty where a family has none.
using Vector = std::vector<float>;

struct Linear {
  kernels::PackedMatrix weights;
  Vector bias;
};

struct Norm {
  Vector weight;
  Vector bias;
  float epsilon = 0;
};

struct Attention {
  Norm norm;
  /// [queries | keys | values]; in cross-attention, the queries alone.
  Linear input;
  /// [keys | values] of the encoder's output; cross-attention only.
  Linear memory;
  Linear output;
  /// For each head, before it is rotated.
  Norm query_norm, key_norm;
};

struct FeedForward {
  Norm norm;
  Linear up;
  std::optional<Linear> gate;
  Linear down;
};

struct Layer {
  Attention self_attention;
  Attention cross_attention;  // Only in a decoder that has an encoder.
  FeedForward feed_forward;
};

struct Stack {
  StackShape shape;
  kernels::PackedMatrix embedding;  // A column for each token.
  kernels::PackedMatrix positions;  // A column for each position, if they are learned.
  Vector position_bias;             // [buckets x heads], if they are relative.
  Vector token_types;               // Every token is of the first.
  Norm embedding_norm;
  std::vector<Layer> layers;
  Norm final_norm;
};

struct Head {
  std::optional<Linear> transform;
  Norm norm;
  Linear output;
};

/// A model's weights, ready to run. Nothing here changes after loading.
struct Transformer {
  /// `cache_folder` keeps packed weights between runs; empty for none.
  Transformer(const Architecture& shape, const checkpoint::Weights& weights, bool int8,
              const std::filesystem::path& cache_folder, ThreadPool& pool);

  /// The keys and values that each written token adds.
  std::size_t token_floats() const {
    return decoder.layers.size() * 2 * decoder.shape.heads.key_width();
  }

  Architecture architecture;
  Stack encoder;
  Stack decoder;
  std::optional<Linear> bridge;
  Head head;
  /// How a document's keys and values are kept while it is decoded.
  kernels::Format memory_format;
  /// What one decoding pass reads of the weights.
  std::size_t decoder_bytes = 0;

 private:
  std::optional<PackedWeights> storage_;
};

}  // namespace pith::model

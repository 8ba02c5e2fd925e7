#pragma once

#include <optional>
#include <string_view>

#include "checkpoint/config.h"
#include "kernels/tasks.h"

namespace pith::model {

/// Where a family keeps its tensors, less ".weight" and ".bias". {stack} is "encoder" or
/// "decoder", and {layer} a number. An empty name is a part that the family lacks.
struct TensorNames {
  struct Attention {
    std::string_view prefix, query, key, value, output, norm;
  };
  struct FeedForward {
    std::string_view encoder_prefix, decoder_prefix, up, gate, down, norm;
  };

  std::string_view shared_embedding, embedding, positions, position_bias;
  std::string_view embedding_norm, final_norm;
  Attention self_attention, cross_attention;
  FeedForward feed_forward;
  std::string_view head, head_bias;
};

struct StackShape {
  int layers = 0;
  int heads = 0;
  int head_size = 0;
  int feed_forward = 0;
};

/// T5's positions: a learned bias for each bucket of distances.
struct RelativePositions {
  int buckets = 0;
  int max_distance = 0;

  /// `offset` is the key's position minus the query's.
  int bucket(int offset, bool bidirectional) const;
};

/// All that the one forward pass needs to know about a model. A family is a function that fills
/// this in from config.json.
struct Architecture {
  int vocabulary = 0;
  int width = 0;
  StackShape encoder{};
  StackShape decoder{};

  bool norm_first = false;
  /// Without them, norms also leave the mean alone.
  bool biases = false;
  bool scaled_attention = false;
  float epsilon = 0;
  kernels::Activation activation = kernels::Activation::relu;
  float embedding_scale = 1;
  float output_scale = 1;

  std::optional<RelativePositions> relative_positions{};
  /// Learned positions end here, for input and output alike.
  std::optional<int> max_positions{};
  int first_position_row = 0;
  /// The input length that the model was trained on, if config.json says.
  std::optional<int> window{};

  TensorNames names{};
};

/// Refuses a family or setting that pith does not implement.
Architecture read_architecture(const checkpoint::Config& config);

}  // namespace pith::model

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint/config.h"
#include "kernels/tasks.h"

namespace pith::model {

/// Where a family keeps a stack's tensors, less the stack's root and ".weight" or ".bias". {layer}
/// is a number. An empty name is a part that the family lacks.
struct TensorNames {
  /// Without a name of their own, keys and values are in the tensor named before them.
  struct Attention {
    std::string_view prefix{}, query{}, key{}, value{}, output{}, norm{}, query_norm{}, key_norm{};
  };
  /// The activation is applied to `up`, and `gate` multiplies the result.
  struct FeedForward {
    std::string_view prefix{}, up{}, gate{}, down{}, norm{};
  };

  std::string_view embedding{}, positions{}, position_bias{}, token_types{};
  std::string_view embedding_norm{}, final_norm{};
  Attention self_attention{}, cross_attention{};
  FeedForward feed_forward{};
};

/// T5's positions: a learned bias for each bucket of distances.
struct RelativePositions {
  int buckets = 0;
  int max_distance = 0;

  /// `offset` is the key's position minus the query's.
  int bucket(int offset, bool bidirectional) const;
};

struct Biases {
  /// A norm without a bias is an RMS norm, which leaves the mean alone.
  bool norms = false;
  bool attention_input = false;
  bool attention_output = false;
  bool feed_forward = false;
};

/// The share of values that training drops at each place.
struct DropoutRates {
  float embedding = 0;
  float attention = 0;   ///< Of its weights.
  float activation = 0;  ///< Inside the feed-forward block.
  float residual = 0;    ///< Of each block's result.
  float output = 0;
};

/// An encoder or a decoder.
struct StackShape {
  int layers = 0;
  int width = 0;
  kernels::Heads heads{};
  int feed_forward = 0;

  bool norm_first = false;
  Biases biases{};
  float epsilon = 0;
  kernels::Activation activation = kernels::Activation::relu;
  float embedding_scale = 1;
  int token_types = 0;

  std::optional<int> max_positions{};
  int first_position_row = 0;
  /// RoBERTa's padding token gets the row before `first_position_row`, and uses up no position.
  std::optional<int> padding_token{};
  /// Positions are fixed sines and cosines, which a checkpoint may leave out.
  bool sinusoids = false;
  std::optional<RelativePositions> relative_positions{};
  /// The angle by which each pair of a head's values turns from one position to the next.
  std::vector<float> rotation{};

  std::string root{};
  TensorNames names{};
  /// The layers' matrices are stored as [inputs x outputs].
  bool transposed = false;

  DropoutRates dropout{};
  /// Reading this token gives its embedding no gradient: PyTorch's padding_idx.
  std::optional<int> fixed_token{};
};

/// What turns the decoder's output into logits. Names are whole, less ".weight" but for `bias`.
struct HeadShape {
  std::string weights{};
  std::string bias{};
  /// Whether the embedding serves where the checkpoint has no head.
  bool tied = true;
  float scale = 1;
  /// What the head and the embeddings become when the layers are rounded to int8.
  kernels::Format coarsest_format = kernels::Format::int8;
  /// A layer before `weights`: BERT's, which has a norm, or a classifier's.
  std::string transform{}, transform_norm{};
  kernels::Activation transform_activation = kernels::Activation::none;
  /// A classifier's outputs; 0 for a language model's head.
  int labels = 0;
};

/// Another spelling to try for a tensor that a checkpoint lacks.
struct Alias {
  std::string usual, other;
};

/// All that the network needs to know about a model. A family is a function that fills
/// this in from config.json.
struct Architecture {
  /// The decoder reads the input too, as a prompt.
  bool decoder_only() const { return encoder.layers == 0; }
  const StackShape& reader() const { return decoder_only() ? decoder : encoder; }

  int vocabulary = 0;
  StackShape encoder{};
  StackShape decoder{};
  /// The language model's head comes first. A checkpoint need not have the others.
  std::vector<HeadShape> output_heads{};
  std::string shared_embedding{};
  /// The decoder's tensors are tied to the encoder's of the same name.
  bool shares_layers = false;
  /// The layer between stacks of different widths.
  std::string bridge{};
  std::vector<Alias> aliases{};
  /// The input length that the model was trained on, if config.json says.
  std::optional<int> window{};
};

/// Refuses a family or setting that pith does not implement.
Architecture read_architecture(const checkpoint::Config& config);

}  // namespace pith::model

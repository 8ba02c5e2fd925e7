#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint/tensors.h"
#include "model/architecture.h"

namespace pith::model {

/// An index into Parameters::list. Parts of the network that are tied hold the same one.
using ParameterId = int;
/// Stands for a part that a family lacks.
constexpr ParameterId absent = -1;

/// A matrix or vector as the network uses it: one named tensor, or several fused into one.
struct Parameter {
  /// The first three are packed for the kernels, and the rest stay plain float32.
  enum class Role { linear, vocabulary, positions, plain, norm_weight, bias };

  /// A tensor that holds the next `outputs` of the parameter.
  struct Slice {
    std::string tensor;
    int outputs;
    checkpoint::Shape stored_shape;
  };

  int outputs() const;
  std::size_t size() const { return static_cast<std::size_t>(outputs()) * inputs; }
  bool is_packed() const { return role <= Role::positions; }

  Role role;
  std::vector<Slice> slices;
  /// 1 for a vector.
  int inputs = 1;
  /// The tensors are stored as [inputs x outputs].
  bool transposed = false;
  /// The family ties it to this earlier parameter, but the checkpoint stores both. As in
  /// transformers, the tie then holds only if their values are equal.
  ParameterId copy_of = absent;
  /// Training leaves it as it is.
  bool fixed = false;
};

struct Linear {
  ParameterId weight = absent, bias = absent;
};

struct Norm {
  ParameterId weight = absent, bias = absent;
  float epsilon = 0;
};

struct Attention {
  Norm norm;
  /// [queries | keys | values]; in cross-attention, the queries alone.
  Linear input;
  /// [keys | values] of the encoder's output; cross-attention only.
  Linear keys_values;
  Linear output;
  /// For each head, before it is rotated.
  Norm query_norm, key_norm;
};

struct FeedForward {
  Norm norm;
  Linear up, gate, down;
};

struct Layer {
  Attention self_attention;
  std::optional<Attention> cross_attention;
  FeedForward feed_forward;
};

struct Stack {
  StackShape shape;
  ParameterId embedding = absent;      // [vocabulary x width]
  ParameterId positions = absent;      // [positions x width], if they are learned.
  ParameterId position_bias = absent;  // [buckets x heads], if positions are relative.
  ParameterId token_types = absent;    // [types x width]. Every token has the first type.
  Norm embedding_norm{};
  std::vector<Layer> layers{};
  Norm final_norm{};
};

struct OutputHead {
  HeadShape shape;
  Linear transform{};
  Norm norm{};
  Linear output{};
};

/// A model's parameters, and the place of each in the network. Their values stay in `tensors`, in
/// files or in memory, which must outlive this.
struct Parameters {
  Parameters(const Architecture& architecture, const checkpoint::Tensors& tensors);

  /// Reads a parameter as [outputs x inputs].
  void read(ParameterId id, float* values) const;
  /// Changes whenever a value does. Whatever is computed from values and kept must check it.
  std::uint64_t version() const { return tensors.version(); }

  Architecture architecture;
  const checkpoint::Tensors& tensors;
  std::vector<Parameter> list;

  Stack encoder, decoder;
  Linear bridge;
  /// The language model's head, and then those of the others that the checkpoint has.
  std::vector<OutputHead> output_heads;
};

/// The tensors of a new model: norms of one, biases of zero, and matrices drawn uniformly with a
/// variance of 1 / inputs (LeCun et al., 1998).
checkpoint::MemoryTensors random_tensors(const Architecture& architecture, std::uint64_t seed);

}  // namespace pith::model

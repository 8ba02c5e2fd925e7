#include "model/transformer.h"

#include <cmath>
#include <string>

#include <fmt/format.h>

namespace pith::model {
namespace {

/// Walks an architecture's tensor names: reads the vectors, and lists the matrices to pack.
class Loader {
 public:
  Loader(const Architecture& architecture, const checkpoint::Weights& weights, bool int8)
      : model_(architecture), names_(architecture.names), weights_(weights), int8_(int8) {}

  /// The head is the embedding, unless the checkpoint has one of its own.
  void load_vocabulary(Stack& encoder, Stack& decoder, Linear& head) {
    const std::string shared = weight_name(names_.shared_embedding);
    const std::string output = weight_name(names_.head);
    const std::string source = weight_name(names_.embedding);
    stack_ = "decoder";
    const std::string target = weight_name(names_.embedding);
    const auto request = [&](std::initializer_list<std::string> choices,
                             kernels::PackedMatrix& matrix) {
      const auto* found = std::find_if(choices.begin(), choices.end(),
                                       [&](const std::string& name) { return weights_.has(name); });
      add({{found != choices.end() ? *found : shared},
           model_.vocabulary,
           model_.width,
           int8_,
           &matrix});
    };
    request({source, shared, target, output}, encoder.embedding);
    request({target, shared, source, output}, decoder.embedding);
    request({output, shared, target, source}, head.weights);
    if (!names_.head_bias.empty() && weights_.has(names_.head_bias)) {
      append(head.bias, names_.head_bias, {1, std::uint64_t(model_.vocabulary)});
      pad(head.bias);
    }
  }

  void load_stack(std::string_view name, const StackShape& shape, Stack& stack) {
    stack_ = name;
    stack.heads = {
        shape.heads, shape.head_size,
        model_.scaled_attention ? static_cast<float>(1 / std::sqrt(shape.head_size)) : 1};
    if (model_.max_positions) {
      add({{weight_name(names_.positions)},
           *model_.max_positions + model_.first_position_row,
           model_.width,
           false,
           &stack.positions});
    }
    if (model_.relative_positions) {
      append(stack.position_bias, weight_name(names_.position_bias),
             {std::uint64_t(model_.relative_positions->buckets), std::uint64_t(shape.heads)});
    }
    if (!names_.embedding_norm.empty()) stack.embedding_norm = norm(names_.embedding_norm);
    if (!names_.final_norm.empty()) stack.final_norm = norm(names_.final_norm);
    stack.layers.resize(shape.layers);
    for (layer_ = 0; layer_ < shape.layers; ++layer_) {
      Layer& layer = stack.layers[layer_];
      load_attention(names_.self_attention, stack.heads.width(), false, layer.self_attention);
      if (name == "decoder") {
        load_attention(names_.cross_attention, stack.heads.width(), true, layer.cross_attention);
      }
      load_feed_forward(shape.feed_forward, layer.feed_forward);
    }
    prefix_ = "";
  }

  std::span<const MatrixRequest> requests() const { return requests_; }

 private:
  void load_attention(const TensorNames::Attention& names, int inner, bool cross,
                      Attention& attention) {
    prefix_ = names.prefix;
    attention.norm = norm(names.norm);
    if (cross) {
      linear({names.query}, inner, model_.width, attention.input);
      linear({names.key, names.value}, inner, model_.width, attention.memory);
    } else {
      linear({names.query, names.key, names.value}, inner, model_.width, attention.input);
    }
    linear({names.output}, model_.width, inner, attention.output);
  }

  void load_feed_forward(int inner, FeedForward& block) {
    const TensorNames::FeedForward& names = names_.feed_forward;
    prefix_ = stack_ == "decoder" ? names.decoder_prefix : names.encoder_prefix;
    block.norm = norm(names.norm);
    linear({names.up}, inner, model_.width, block.up);
    if (!names.gate.empty()) linear({names.gate}, inner, model_.width, block.gate.emplace());
    linear({names.down}, model_.width, inner, block.down);
  }

  void linear(std::initializer_list<std::string_view> parts, int columns, int depth,
              Linear& linear) {
    MatrixRequest request{{}, columns, depth, int8_, &linear.weights};
    for (const std::string_view part : parts) {
      request.tensors.push_back(weight_name(part));
      if (model_.biases) append(linear.bias, name(part) + ".bias", {std::uint64_t(columns)});
    }
    pad(linear.bias);
    add(std::move(request));
  }

  Norm norm(std::string_view part) const {
    Norm norm;
    append(norm.weight, weight_name(part), {std::uint64_t(model_.width)});
    if (model_.biases) append(norm.bias, name(part) + ".bias", {std::uint64_t(model_.width)});
    pad(norm.weight);
    pad(norm.bias);
    return norm;
  }

  /// Checks shapes now, so that a config that lies is refused before any large allocation.
  void add(MatrixRequest request) {
    for (const std::string& tensor : request.tensors) {
      weights_.require(tensor, {std::uint64_t(request.columns), std::uint64_t(request.depth)});
    }
    requests_.push_back(std::move(request));
  }

  void append(Vector& vector, std::string_view tensor, const checkpoint::Shape& shape) const {
    const std::size_t start = vector.size();
    weights_.require(tensor, shape);
    vector.resize(start + shape.back() * (shape.size() > 1 ? shape.front() : 1));
    weights_.read(tensor, shape, &vector[start]);
  }

  static void pad(Vector& vector) {
    vector.resize(kernels::round_up(vector.size(), kernels::column_group));
  }

  std::string name(std::string_view part) const {
    return fmt::format(fmt::runtime(std::string(prefix_).append(part)), fmt::arg("stack", stack_),
                       fmt::arg("layer", layer_));
  }

  std::string weight_name(std::string_view part) const { return name(part) + ".weight"; }

  const Architecture& model_;
  const TensorNames& names_;
  const checkpoint::Weights& weights_;
  bool int8_;
  std::string_view stack_ = "encoder";
  std::string_view prefix_;
  int layer_ = 0;
  std::vector<MatrixRequest> requests_;
};

}  // namespace

Transformer::Transformer(const Architecture& shape, const checkpoint::Weights& weights, bool int8,
                         const std::filesystem::path& cache_folder, ThreadPool& pool)
    : architecture(shape),
      memory_format(int8 ? kernels::Format::float16 : kernels::Format::float32) {
  Loader loader(architecture, weights, int8);
  loader.load_vocabulary(encoder, decoder, head);
  loader.load_stack("encoder", architecture.encoder, encoder);
  loader.load_stack("decoder", architecture.decoder, decoder);

  const std::string file =
      fmt::format("{}-{}.packed", int8 ? "int8" : "exact", kernels::instruction_set().name);
  storage_.emplace(weights, loader.requests(), cache_folder.empty() ? "" : cache_folder / file,
                   pool);

  decoder_bytes = head.weights.bytes();
  for (const auto& [self, cross, feed_forward] : decoder.layers) {
    for (const Linear* linear : {&self.input, &self.output, &cross.input, &cross.output,
                                 &feed_forward.up, &feed_forward.down}) {
      decoder_bytes += linear->weights.bytes();
    }
    if (feed_forward.gate) decoder_bytes += feed_forward.gate->weights.bytes();
  }
}

}  // namespace pith::model

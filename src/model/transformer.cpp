#include "model/transformer.h"

#include <algorithm>
#include <string>

#include <fmt/format.h>

namespace pith::model {
namespace {

/// Walks an architecture's tensor names: reads the vectors, and lists the matrices to pack.
class Loader {
 public:
  Loader(const Architecture& architecture, const checkpoint::Weights& weights, bool int8)
      : model_(architecture),
        weights_(weights),
        rounded_to_(int8 ? std::optional(kernels::Format::int8) : std::nullopt) {}

  /// Tied tensors may be stored under any one of their names. The head is the embedding, unless
  /// the checkpoint has one of its own.
  void load_vocabulary(Stack& encoder, Stack& decoder, Head& head) {
    const auto embedding_of = [&](const StackShape& stack) {
      return weight_name(stack.root + std::string(stack.names.embedding));
    };
    const std::string source = embedding_of(model_.reader());
    const std::string target = embedding_of(model_.decoder);
    const std::string output = weight_name(model_.head.weights);
    std::vector<std::string> tied{target};
    if (!model_.shared_embedding.empty()) {
      tied = {weight_name(model_.shared_embedding), target, source};
    }
    tied.push_back(output);
    const auto format = rounded_to_ ? std::optional(model_.head.coarsest_format) : std::nullopt;
    const auto request = [&](const std::string& own, bool is_tied, int width,
                             kernels::PackedMatrix& matrix) {
      const auto twin = std::ranges::find_if(tied, [&](auto& name) { return weights_.has(name); });
      const bool borrows = is_tied && !weights_.has(own) && twin != tied.end();
      add({{{borrows ? *twin : own, model_.vocabulary}}, width, false, format, &matrix});
    };
    if (!model_.decoder_only()) {
      request(source, !model_.shared_embedding.empty(), model_.encoder.width, encoder.embedding);
    }
    request(target, model_.head.tied, model_.decoder.width, decoder.embedding);
    request(output, model_.head.tied, model_.decoder.width, head.output.weights);
  }

  void load_head(Head& head) {
    const HeadShape& shape = model_.head;
    const int width = model_.decoder.width;
    const auto entries = std::uint64_t(model_.vocabulary);
    if (shape.transform.empty()) {
      // BART's is a row, and older checkpoints lack it.
      if (weights_.has(shape.bias)) append(head.output.bias, shape.bias, {1, entries});
    } else {
      append(head.output.bias, stored_name(shape.bias), {entries});
      linear({{shape.transform, width}}, width, true, head.transform.emplace());
      head.norm = norm(shape.transform_norm, model_.decoder, width);
    }
    pad(head.output.bias);
  }

  void load_bridge(std::optional<Linear>& bridge) {
    if (model_.bridge.empty()) return;
    linear({{model_.bridge, model_.decoder.width}}, model_.encoder.width, true, bridge.emplace());
  }

  void load_stack(const StackShape& shape, bool cross, Stack& stack) {
    stack.shape = shape;
    const TensorNames& names = shape.names;
    prefix_ = shape.root;
    load_positions(shape, stack);
    if (shape.token_types > 0) {
      append(stack.token_types, weight_name(names.token_types),
             {std::uint64_t(shape.token_types), std::uint64_t(shape.width)});
    }
    stack.embedding_norm = norm(names.embedding_norm, shape, shape.width);
    stack.final_norm = norm(names.final_norm, shape, shape.width);
    stack.layers.resize(shape.layers);
    transposed_ = shape.transposed;
    for (int index = 0; index < shape.layers; ++index) {
      const auto enter = [&](std::string_view block) {
        prefix_ = shape.root + fmt::format(fmt::runtime(block), fmt::arg("layer", index));
      };
      Layer& layer = stack.layers[index];
      enter(names.self_attention.prefix);
      load_attention(shape, names.self_attention, false, layer.self_attention);
      enter(names.cross_attention.prefix);
      if (cross) load_attention(shape, names.cross_attention, true, layer.cross_attention);
      enter(names.feed_forward.prefix);
      load_feed_forward(shape, layer.feed_forward);
    }
    prefix_.clear();
    transposed_ = false;
  }

  std::span<const MatrixRequest> requests() const { return requests_; }

 private:
  struct Part {
    std::string_view name;
    int columns;
  };

  void load_positions(const StackShape& shape, Stack& stack) {
    const std::string learned = weight_name(shape.names.positions);
    if (!shape.names.positions.empty() && (!shape.sinusoids || weights_.has(learned))) {
      const int rows = shape.max_positions.value_or(0) + shape.first_position_row;
      add({{{learned, rows}}, shape.width, false, std::nullopt, &stack.positions});
    }
    if (shape.relative_positions) {
      append(stack.position_bias, weight_name(shape.names.position_bias),
             {std::uint64_t(shape.relative_positions->buckets), std::uint64_t(shape.heads.count)});
    }
  }

  void load_attention(const StackShape& shape, const TensorNames::Attention& names, bool cross,
                      Attention& attention) {
    const Part query{names.query, shape.heads.width()};
    const Part key{names.key, shape.heads.key_width()};
    const Part value{names.value, shape.heads.key_width()};
    const bool biased = shape.biases.attention_input;
    attention.norm = norm(names.norm, shape, shape.width);
    if (cross) {
      linear({query}, shape.width, biased, attention.input);
      linear({key, value}, shape.width, biased, attention.memory);
    } else {
      linear({query, key, value}, shape.width, biased, attention.input);
    }
    linear({{names.output, shape.width}}, query.columns, shape.biases.attention_output,
           attention.output);
    attention.query_norm = norm(names.query_norm, shape, shape.heads.size);
    attention.key_norm = norm(names.key_norm, shape, shape.heads.size);
  }

  void load_feed_forward(const StackShape& shape, FeedForward& block) {
    const TensorNames::FeedForward& names = shape.names.feed_forward;
    const bool biased = shape.biases.feed_forward;
    block.norm = norm(names.norm, shape, shape.width);
    linear({{names.up, shape.feed_forward}}, shape.width, biased, block.up);
    if (!names.gate.empty()) {
      linear({{names.gate, shape.feed_forward}}, shape.width, biased, block.gate.emplace());
    }
    linear({{names.down, shape.width}}, shape.feed_forward, biased, block.down);
  }

  void linear(std::initializer_list<Part> parts, int depth, bool biased, Linear& linear) {
    std::vector<Part> stored;
    for (const Part& part : parts) {
      if (!part.name.empty()) stored.push_back({part.name, 0});
      stored.back().columns += part.columns;
    }
    MatrixRequest request{{}, depth, transposed_, rounded_to_, &linear.weights};
    for (const auto& [name, columns] : stored) {
      request.parts.push_back({weight_name(name), columns});
      if (biased) append(linear.bias, bias_name(name), {std::uint64_t(columns)});
    }
    pad(linear.bias);
    add(std::move(request));
  }

  Norm norm(std::string_view part, const StackShape& shape, int size) const {
    Norm norm{{}, {}, shape.epsilon};
    if (part.empty()) return norm;
    append(norm.weight, weight_name(part), {std::uint64_t(size)});
    if (shape.biases.norms) append(norm.bias, bias_name(part), {std::uint64_t(size)});
    pad(norm.weight);
    pad(norm.bias);
    return norm;
  }

  /// Checks shapes now, so that a config that lies is refused before any large allocation.
  void add(MatrixRequest request) {
    for (const MatrixRequest::Part& part : request.parts) {
      weights_.require(part.tensor, request.stored_shape(part));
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

  /// The spelling that the checkpoint has, or else the usual one.
  std::string stored_name(const std::string& usual) const {
    std::vector<std::string> names{usual};
    for (const Alias& alias : model_.aliases) {
      for (std::size_t index = 0, known = names.size(); index < known; ++index) {
        const std::size_t at = names[index].find(alias.usual);
        if (at == std::string::npos) continue;
        names.push_back(std::string(names[index]).replace(at, alias.usual.size(), alias.other));
      }
    }
    const auto found = std::ranges::find_if(names, [&](auto& name) { return weights_.has(name); });
    return found != names.end() ? *found : usual;
  }

  std::string weight_name(std::string_view part) const {
    return stored_name(fmt::format("{}{}.weight", prefix_, part));
  }

  std::string bias_name(std::string_view part) const {
    return stored_name(fmt::format("{}{}.bias", prefix_, part));
  }

  const Architecture& model_;
  const checkpoint::Weights& weights_;
  std::optional<kernels::Format> rounded_to_;
  std::string prefix_;
  bool transposed_ = false;
  std::vector<MatrixRequest> requests_;
};

}  // namespace

Transformer::Transformer(const Architecture& shape, const checkpoint::Weights& weights, bool int8,
                         const std::filesystem::path& cache_folder, ThreadPool& pool)
    : architecture(shape),
      memory_format(int8 ? kernels::Format::float16 : kernels::Format::float32) {
  Loader loader(architecture, weights, int8);
  loader.load_vocabulary(encoder, decoder, head);
  if (!shape.decoder_only()) loader.load_stack(shape.encoder, false, encoder);
  loader.load_bridge(bridge);
  loader.load_stack(shape.decoder, !shape.decoder_only(), decoder);
  loader.load_head(head);

  const std::string file =
      fmt::format("{}-{}.packed", int8 ? "int8" : "exact", kernels::instruction_set().name);
  storage_.emplace(weights, loader.requests(), cache_folder.empty() ? "" : cache_folder / file,
                   pool);

  decoder_bytes = head.output.weights.bytes();
  for (const auto& [self, cross, feed_forward] : decoder.layers) {
    for (const Linear* linear : {&self.input, &self.output, &cross.input, &cross.output,
                                 &feed_forward.up, &feed_forward.down}) {
      decoder_bytes += linear->weights.bytes();
    }
    if (feed_forward.gate) decoder_bytes += feed_forward.gate->weights.bytes();
  }
}

}  // namespace pith::model

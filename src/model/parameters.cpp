#include "model/parameters.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include <fmt/format.h>

#include "kernels/matrix.h"

namespace pith::model {
namespace {

using Role = Parameter::Role;

/// Walks an architecture's tensor names, and lists a parameter for each part of the network.
class Layout {
 public:
  explicit Layout(Parameters& parameters)
      : parameters_(parameters), model_(parameters.architecture), tensors_(parameters.tensors) {}

  /// Lists both embeddings and returns the language model's output matrix. Those that are tied may
  /// be stored under any one of their names.
  ParameterId vocabulary() {
    const auto embedding_of = [&](const StackShape& stack) {
      return weight_name(stack.root + std::string(stack.names.embedding));
    };
    const HeadShape& head = model_.output_heads.front();
    const std::string source = embedding_of(model_.reader());
    const std::string target = embedding_of(model_.decoder);
    const std::string output = weight_name(head.weights);
    const bool shared = !model_.shared_embedding.empty();
    std::vector<std::string> tied{target, output};
    if (shared) tied = {weight_name(model_.shared_embedding), target, source, output};

    const auto embedding = [&](const std::string& own, bool is_tied, int width, ParameterId twin) {
      const std::string name = is_tied && !tensors_.has(own) ? first_stored(tied) : own;
      return table(Role::vocabulary, name, model_.vocabulary, width, twin);
    };
    ParameterId& encoder = parameters_.encoder.embedding;
    ParameterId& decoder = parameters_.decoder.embedding;
    if (!model_.decoder_only()) encoder = embedding(source, shared, model_.encoder.width, absent);
    decoder = embedding(target, head.tied, model_.decoder.width, shared ? encoder : absent);
    return embedding(output, head.tied, model_.decoder.width, head.tied ? decoder : absent);
  }

  OutputHead language_head(const HeadShape& shape, ParameterId output) {
    const int width = model_.decoder.width;
    OutputHead head{.shape = shape, .output = {output}};
    if (!shape.transform.empty()) {
      head.output.bias = vector(Role::bias, stored_name(shape.bias), model_.vocabulary);
      head.transform = linear({{shape.transform, width}}, width, true);
      head.norm = norm(shape.transform_norm, model_.decoder, width);
    } else if (tensors_.has(shape.bias)) {  // BART's is a row, and older checkpoints lack it.
      head.output.bias = table(Role::bias, shape.bias, 1, model_.vocabulary);
      parameters_.list[head.output.bias].fixed = true;
    }
    return head;
  }

  OutputHead classifier_head(const HeadShape& shape) {
    const int width = model_.decoder.width;
    return {.shape = shape,
            .transform = linear({{shape.transform, width}}, width, true, Role::plain),
            .output = linear({{shape.weights, shape.labels}}, width, true, Role::plain)};
  }

  Linear bridge() {
    return linear({{model_.bridge, model_.decoder.width}}, model_.encoder.width, true);
  }

  void fill(Stack& stack, bool cross) {
    const StackShape& shape = stack.shape;
    const TensorNames& names = shape.names;
    prefix_ = shape.root;
    const std::string learned = weight_name(names.positions);
    if (!names.positions.empty() && (!shape.sinusoids || tensors_.has(learned))) {
      const int rows = shape.max_positions.value_or(0) + shape.first_position_row;
      stack.positions = table(Role::positions, learned, rows, shape.width);
      parameters_.list[stack.positions].fixed = shape.sinusoids;
    }
    if (shape.relative_positions) {
      stack.position_bias = table(Role::plain, weight_name(names.position_bias),
                                  shape.relative_positions->buckets, shape.heads.count);
    }
    if (shape.token_types > 0) {
      stack.token_types =
          table(Role::plain, weight_name(names.token_types), shape.token_types, shape.width);
    }
    stack.embedding_norm = norm(names.embedding_norm, shape, shape.width);
    stack.final_norm = norm(names.final_norm, shape, shape.width);
    transposed_ = shape.transposed;
    for (int index = 0; index < shape.layers; ++index) {
      const auto enter = [&](std::string_view block) {
        prefix_ = shape.root + fmt::format(fmt::runtime(block), fmt::arg("layer", index));
      };
      Layer& layer = stack.layers.emplace_back();
      enter(names.self_attention.prefix);
      layer.self_attention = attention(shape, names.self_attention, false);
      enter(names.cross_attention.prefix);
      if (cross) layer.cross_attention = attention(shape, names.cross_attention, true);
      enter(names.feed_forward.prefix);
      layer.feed_forward = feed_forward(shape, names.feed_forward);
    }
    prefix_.clear();
    transposed_ = false;
  }

 private:
  struct Part {
    std::string_view name;
    int outputs;
  };

  Attention attention(const StackShape& shape, const TensorNames::Attention& names, bool cross) {
    const Part query{names.query, shape.heads.width()};
    const Part key{names.key, shape.heads.key_width()};
    const Part value{names.value, shape.heads.key_width()};
    const bool biased = shape.biases.attention_input;
    return {
        norm(names.norm, shape, shape.width),
        linear(cross ? std::vector{query} : std::vector{query, key, value}, shape.width, biased),
        cross ? linear({key, value}, shape.width, biased) : Linear{},
        linear({{names.output, shape.width}}, query.outputs, shape.biases.attention_output),
        norm(names.query_norm, shape, shape.heads.size),
        norm(names.key_norm, shape, shape.heads.size)};
  }

  FeedForward feed_forward(const StackShape& shape, const TensorNames::FeedForward& names) {
    const bool biased = shape.biases.feed_forward;
    return {norm(names.norm, shape, shape.width),
            linear({{names.up, shape.feed_forward}}, shape.width, biased),
            linear({{names.gate, shape.feed_forward}}, shape.width, biased),
            linear({{names.down, shape.width}}, shape.feed_forward, biased)};
  }

  /// Fuses `parts`. One with no name lies in the tensor of the part before it.
  Linear linear(const std::vector<Part>& parts, int inputs, bool biased, Role role = Role::linear) {
    if (parts.front().name.empty()) return {};
    std::vector<Part> stored;
    for (const Part& part : parts) {
      if (!part.name.empty()) stored.push_back({part.name, 0});
      stored.back().outputs += part.outputs;
    }
    Parameter weight{role, {}, inputs, transposed_};
    Parameter bias{Role::bias, {}};
    weight.fixed = bias.fixed = role == Role::plain;  // A classifier has no part in writing.
    for (const auto& [name, outputs] : stored) {
      checkpoint::Shape shape{std::uint64_t(outputs), std::uint64_t(inputs)};
      bias.slices.push_back({bias_name(name), outputs, {shape.front()}});
      if (transposed_) std::ranges::reverse(shape);
      weight.slices.push_back({weight_name(name), outputs, shape});
    }
    return {add(std::move(weight)), biased ? add(std::move(bias)) : absent};
  }

  Norm norm(std::string_view part, const StackShape& shape, int size) {
    if (part.empty()) return {};
    return {vector(Role::norm_weight, weight_name(part), size),
            shape.biases.norms ? vector(Role::bias, bias_name(part), size) : absent, shape.epsilon};
  }

  ParameterId vector(Role role, const std::string& tensor, int size) {
    return add({role, {{tensor, size, {std::uint64_t(size)}}}});
  }

  ParameterId table(Role role, const std::string& tensor, int rows, int width,
                    ParameterId copy_of = absent) {
    const checkpoint::Shape shape{std::uint64_t(rows), std::uint64_t(width)};
    return add({role, {{tensor, rows, shape}}, width, false, copy_of});
  }

  /// A parameter whose tensors are listed already is tied to that entry.
  ParameterId add(Parameter parameter) {
    Key key;
    for (const auto& slice : parameter.slices) key.emplace_back(slice.tensor, slice.stored_shape);
    const auto [entry, is_new] = ids_.emplace(key, static_cast<int>(parameters_.list.size()));
    if (!is_new) return entry->second;
    const std::string& root = model_.decoder.root;
    if (model_.shares_layers && key.front().first.starts_with(root)) {
      for (auto& [tensor, shape] : key) tensor.replace(0, root.size(), model_.encoder.root);
      if (const auto twin = ids_.find(key); twin != ids_.end()) parameter.copy_of = twin->second;
    }
    parameters_.list.push_back(std::move(parameter));
    return entry->second;
  }

  /// The first of `names` that the checkpoint has, or else the very first.
  std::string first_stored(const std::vector<std::string>& names) const {
    const auto found = std::ranges::find_if(names, [&](auto& name) { return tensors_.has(name); });
    return found != names.end() ? *found : names.front();
  }

  std::string stored_name(const std::string& usual) const {
    std::vector<std::string> names{usual};
    for (const Alias& alias : model_.aliases) {
      for (std::size_t index = 0, known = names.size(); index < known; ++index) {
        const std::size_t at = names[index].find(alias.usual);
        if (at == std::string::npos) continue;
        names.push_back(std::string(names[index]).replace(at, alias.usual.size(), alias.other));
      }
    }
    return first_stored(names);
  }

  std::string weight_name(std::string_view part) const {
    return stored_name(fmt::format("{}{}.weight", prefix_, part));
  }

  std::string bias_name(std::string_view part) const {
    return stored_name(fmt::format("{}{}.bias", prefix_, part));
  }

  using Key = std::vector<std::pair<std::string, checkpoint::Shape>>;

  Parameters& parameters_;
  const Architecture& model_;
  const checkpoint::Tensors& tensors_;
  std::map<Key, ParameterId> ids_;
  std::string prefix_;
  bool transposed_ = false;
};

}  // namespace

int Parameter::outputs() const {
  int total = 0;
  for (const Slice& slice : slices) total += slice.outputs;
  return total;
}

Parameters::Parameters(const Architecture& architecture, const checkpoint::Tensors& tensors)
    : architecture(architecture),
      tensors(tensors),
      encoder{architecture.encoder},
      decoder{architecture.decoder} {
  Layout layout(*this);
  const ParameterId output = layout.vocabulary();
  if (!architecture.decoder_only()) layout.fill(encoder, false);
  bridge = layout.bridge();
  layout.fill(decoder, !architecture.decoder_only());
  for (const HeadShape& shape : architecture.output_heads) {
    if (shape.labels == 0) {
      output_heads.push_back(layout.language_head(shape, output));
    } else if (tensors.has(shape.weights + ".weight")) {
      output_heads.push_back(layout.classifier_head(shape));
    }
  }
}

void Parameters::read(ParameterId id, float* values) const {
  const Parameter& parameter = list[id];
  for (const Parameter::Slice& slice : parameter.slices) {
    auto rows = kernels::Matrix::Map(values, slice.outputs, parameter.inputs);
    kernels::Matrix stored(parameter.transposed ? parameter.inputs : 0, slice.outputs);
    tensors.read(slice.tensor, slice.stored_shape, parameter.transposed ? stored.data() : values);
    if (parameter.transposed) rows = stored.transpose();
    values += rows.size();
  }
}

checkpoint::MemoryTensors random_tensors(const Architecture& architecture, std::uint64_t seed) {
  checkpoint::MemoryTensors tensors;
  std::mt19937_64 random(seed);
  const Parameters parameters(architecture, tensors);
  for (const Parameter& parameter : parameters.list) {
    if (parameter.copy_of != absent) continue;
    const double limit = std::sqrt(3.0 / parameter.inputs);
    for (const Parameter::Slice& slice : parameter.slices) {
      std::vector<float> values(checkpoint::count_values(slice.stored_shape));
      std::ranges::generate(values, [&] {
        if (parameter.role == Role::bias) return 0.0F;
        if (parameter.role == Role::norm_weight) return 1.0F;
        // The standard's distributions give other values in each library.
        return static_cast<float>(limit * (static_cast<double>(random() >> 11) * 0x1p-52 - 1));
      });
      tensors.set(slice.tensor, slice.stored_shape, std::move(values));
    }
  }
  return tensors;
}

}  // namespace pith::model

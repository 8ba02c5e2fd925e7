#include "model/forward.h"

#include <algorithm>
#include <utility>

namespace pith::model {
namespace {

using kernels::Activation;
using kernels::Merge;

const float* data_or_null(const Vector& vector) {
  return vector.empty() ? nullptr : vector.data();
}

}  // namespace

Context::Context(const Transformer& model, std::vector<Token> input)
    : input_(std::move(input)),
      format_(model.memory_format),
      layers_(model.decoder.layers.size()),
      layer_bytes_(kernels::KeyValues{nullptr, format_, static_cast<int>(input_.size())}.bytes(
          model.decoder.heads)),
      written_(layers_ * 2 * model.decoder.heads.width()) {}

kernels::KeyValues Context::memory(std::size_t layer) const {
  return {memory_.data() + layer * layer_bytes_, format_, static_cast<int>(input_.size())};
}

void Forward::encode(std::span<Context* const> contexts) {
  const Stack& stack = model_.encoder;
  const int inner = stack.heads.width();
  contexts_.assign(contexts.begin(), contexts.end());
  tokens_.clear();
  positions_.clear();
  segments_.clear();
  std::size_t bytes = 0;
  for (Context* context : contexts) {
    const auto length = static_cast<int>(context->input_.size());
    segments_.push_back({static_cast<int>(tokens_.size()), length, {.tokens = length}});
    bytes += segments_.back().memory.bytes(stack.heads);
    tokens_.insert(tokens_.end(), context->input_.begin(), context->input_.end());
    for (int position = 0; position < length; ++position) positions_.push_back(position);
    if (!spare_memory_.empty()) {
      context->memory_ = std::move(spare_memory_.back());
      spare_memory_.pop_back();
    }
    context->memory_.resize(context->bytes());
  }
  auto* memory = encoder_memory_.at_least<std::byte>(bytes);
  for (kernels::Segment& segment : segments_) {
    segment.memory.data = std::exchange(memory, memory + segment.memory.bytes(stack.heads));
  }

  Rows x = embed(stack);  // [tokens x width]
  const kernels::PositionBias bias = position_bias(stack, encoder_bias_);
  for (const Layer& layer : stack.layers) {
    const Attention& self = layer.self_attention;
    residual(x, self.norm, self.output, [&](const Rows& input) {
      Rows projected = project(input, self.input);  // [queries | keys | values]
      Rows mixed = mixed_.shape(x.rows(), inner);
      kernels_.remember(projected.rightCols(2 * inner), stack.heads, segments_);
      kernels_.attend(projected, stack.heads, segments_, bias, mixed);
      return mixed;
    });
    feed_forward(x, layer.feed_forward);
  }
  normalize(x, stack.final_norm, x);

  const Stack& decoder = model_.decoder;
  for (std::size_t index = 0; index < decoder.layers.size(); ++index) {
    use_memory(index);
    kernels_.remember(project(x, decoder.layers[index].cross_attention.memory), decoder.heads,
                      segments_);
  }
}

kernels::Rows Forward::states(std::span<const Query> queries) {
  const Stack& stack = model_.decoder;
  const std::size_t inner = stack.heads.width();
  plan(queries);
  spare_memory_.clear();  // No document came to take it.

  Rows x = embed(stack);  // [new tokens x width]
  Rows mixed = mixed_.shape(x.rows(), stack.heads.width());
  const kernels::PositionBias bias = position_bias(stack, decoder_bias_);
  for (std::size_t index = 0; index < stack.layers.size(); ++index) {
    const Attention& self = stack.layers[index].self_attention;
    residual(x, self.norm, self.output, [&](const Rows& input) {
      kernels_.attend_paths(project(input, self.input), stack.heads, paths_, index * 2 * inner,
                            bias, mixed);
      return mixed;
    });
    const Attention& cross = stack.layers[index].cross_attention;
    residual(x, cross.norm, cross.output, [&](const Rows& input) {
      use_memory(index);
      kernels_.attend(project(input, cross.input), stack.heads, segments_, {}, mixed);
      return mixed;
    });
    feed_forward(x, stack.layers[index].feed_forward);
  }

  Rows last = normed_.shape(static_cast<Eigen::Index>(scored_rows_.size()), x.cols());
  for (Eigen::Index row = 0; row < last.rows(); ++row) last.row(row) = x.row(scored_rows_[row]);
  normalize(last, stack.final_norm, last);
  return last;
}

kernels::Rows Forward::decode(std::span<const Query> queries) {
  Rows last = states(queries);
  last *= model_.architecture.output_scale;
  return project(last, model_.head);
}

void Forward::plan(std::span<const Query> queries) {
  tokens_.clear();
  positions_.clear();
  contexts_.clear();
  segments_.clear();
  slots_.clear();
  paths_.clear();
  scored_rows_.clear();
  std::size_t slots = 0;
  for (const Query& query : queries) slots += query.tokens.size();
  slots_.reserve(slots);  // Paths point into it.

  for (const Query& query : queries) {
    if (contexts_.empty() || contexts_.back() != query.context) {
      contexts_.push_back(query.context);
      segments_.push_back({static_cast<int>(tokens_.size()), 0, {}});
    }
    const std::size_t start = slots_.size();
    const std::size_t known = query.context->written_.walk(query.tokens, query.scored, slots_);
    for (std::size_t position = known; position < query.tokens.size(); ++position) {
      if (position + query.scored >= query.tokens.size()) {
        scored_rows_.push_back(static_cast<int>(tokens_.size()));
      }
      tokens_.push_back(query.tokens[position]);
      positions_.push_back(static_cast<int>(position));
      paths_.emplace_back(&slots_[start], position + 1);
      ++segments_.back().rows;
    }
  }
  for (Context* context : contexts_) context->written_.prune();
}

kernels::Rows Forward::embed(const Stack& stack) {
  const Architecture& shape = model_.architecture;
  Rows x = hidden_.shape(static_cast<Eigen::Index>(tokens_.size()), shape.width);
  kernels_.look_up(stack.embedding, tokens_, 0, x);
  x *= shape.embedding_scale;
  if (shape.max_positions) {
    Rows places = normed_.shape(x.rows(), x.cols());
    kernels_.look_up(stack.positions, positions_, shape.first_position_row, places);
    x += places;
  }
  normalize(x, stack.embedding_norm, x);
  return x;
}

template <typename Block>
void Forward::residual(Rows x, const Norm& norm, const Linear& output, const Block& block,
                       bool maybe_sparse) {
  const bool norm_first = model_.architecture.norm_first;
  Rows input = norm_first ? normed_.shape(x.rows(), x.cols()) : x;
  if (norm_first) normalize(x, norm, input);
  kernels_.linear(block(input), output.weights,
                  {data_or_null(output.bias), Activation::none, Merge::add}, x, maybe_sparse);
  if (!norm_first) normalize(x, norm, x);
}

void Forward::feed_forward(Rows x, const FeedForward& weights) {
  const Activation activation = model_.architecture.activation;
  const auto widen = [&](const Rows& input) {
    Rows inner = project(input, weights.up, activation);
    if (weights.gate) {
      kernels_.linear(input, weights.gate->weights,
                      {data_or_null(weights.gate->bias), Activation::none, Merge::multiply}, inner);
    }
    return inner;
  };
  residual(x, weights.norm, weights.down, widen, activation == Activation::relu);
}

kernels::Rows Forward::project(const Rows& input, const Linear& linear, Activation activation) {
  Rows output = wide_.shape(input.rows(), linear.weights.columns);
  kernels_.linear(input, linear.weights, {data_or_null(linear.bias), activation}, output);
  return output;
}

void Forward::normalize(const Rows& input, const Norm& norm, Rows output) {
  if (norm.weight.empty()) return;
  kernels_.normalize(
      input, {norm.weight.data(), data_or_null(norm.bias), model_.architecture.epsilon}, output);
}

kernels::PositionBias Forward::position_bias(const Stack& stack, BiasTable& table) {
  const auto& relative = model_.architecture.relative_positions;
  const int needed = *std::max_element(positions_.begin(), positions_.end()) + 1;
  if (!relative || needed <= table.reach) return table.centre;

  table.reach = static_cast<int>(kernels::round_up(needed, 512));
  Rows bias = table.memory.shape(stack.heads.count, 2 * table.reach);
  const auto learned =
      kernels::Matrix::Map(stack.position_bias.data(), relative->buckets, stack.heads.count);
  for (int offset = -table.reach; offset < table.reach; ++offset) {
    bias.col(table.reach + offset) =
        learned.row(relative->bucket(offset, &stack == &model_.encoder));
  }
  return table.centre = {bias.data() + table.reach, bias.outerStride()};
}

void Forward::use_memory(std::size_t layer) {
  for (std::size_t index = 0; index < contexts_.size(); ++index) {
    segments_[index].memory = contexts_[index]->memory(layer);
  }
}

}  // namespace pith::model

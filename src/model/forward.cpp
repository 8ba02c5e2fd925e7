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

kernels::Norm view_of(const Norm& norm) {
  return {data_or_null(norm.weight), data_or_null(norm.bias), norm.epsilon};
}

}  // namespace

std::size_t Forward::encode(std::span<Context* const> contexts) {
  const bool prompts = model_.architecture.decoder_only();
  // The very first prompt goes alone, so that the others find what they share with it.
  const std::size_t leading = prompts && shared_start_.is_empty() ? 1 : 0;
  std::size_t rows = 0;
  for (const auto group : {contexts.first(leading), contexts.subspan(leading)}) {
    if (group.empty()) continue;
    plan(group);
    prompts ? read_prompts() : run_encoder();
    rows += tokens_.size();
  }
  return rows;
}

void Forward::run_encoder() {
  const Stack& stack = model_.encoder;
  const kernels::Heads& heads = stack.shape.heads;
  std::size_t bytes = 0;
  for (const kernels::Segment& segment : segments_) bytes += segment.memory.bytes(heads);
  auto* memory = encoder_memory_.at_least<std::byte>(bytes);
  for (kernels::Segment& segment : segments_) {
    segment.memory.data = std::exchange(memory, memory + segment.memory.bytes(heads));
  }

  Rows x = embed(stack);  // [tokens x width]
  Rows mixed = mixed_.shape(x.rows(), heads.width());
  const kernels::Attending how{encoder_bias_.covering(positions_, stack, true)};
  for (const Layer& layer : stack.layers) {
    const Attention& self = layer.self_attention;
    Rows projected = project_heads(stack, x, self);
    kernels_.remember(projected.rightCols(2 * heads.key_width()), heads, segments_);
    kernels_.attend(projected, heads, segments_, how, mixed);
    add_block(stack, x, self.norm, mixed, self.output);
    feed_forward(stack, x, layer.feed_forward);
  }
  normalize(x, stack.final_norm, x);

  const Stack& decoder = model_.decoder;
  Rows output = model_.bridge ? normed_.shape(x.rows(), decoder.shape.width) : x;
  if (model_.bridge) output = project(x, *model_.bridge);
  for (std::size_t index = 0; index < decoder.layers.size(); ++index) {
    use_memory(index);
    kernels_.remember(project(output, decoder.layers[index].cross_attention.memory),
                      decoder.shape.heads, segments_);
  }
}

void Forward::read_prompts() {
  const Stack& stack = model_.decoder;
  const kernels::Heads& heads = stack.shape.heads;
  shared_start_.begin_pass();
  Rows x = embed(stack);  // [tokens x width]
  Rows mixed = mixed_.shape(x.rows(), heads.width());
  for (std::size_t index = 0;; ++index) {
    const Attention& self = stack.layers[index].self_attention;
    use_memory(index);
    Rows projected = project_heads(stack, x, self);
    shared_start_.remember(kernels_, projected.rightCols(2 * heads.key_width()), heads, segments_,
                           index);
    if (index + 1 == stack.layers.size()) break;  // Only keys and values are wanted.
    kernels_.attend(projected, heads, segments_, {.causal = true}, mixed);
    add_block(stack, x, self.norm, mixed, self.output);
    feed_forward(stack, x, stack.layers[index].feed_forward);
  }
  shared_start_.end_pass(contexts_.back()->remembered());
}

kernels::Rows Forward::states(std::span<const Query> queries) {
  const Stack& stack = model_.decoder;
  const kernels::Heads& heads = stack.shape.heads;
  const bool prompted = model_.architecture.decoder_only();
  plan(queries);
  spare_memory_.clear();  // No document came to take it.

  Rows x = embed(stack);  // [new tokens x width]
  Rows mixed = mixed_.shape(x.rows(), heads.width());
  kernels::Attending how{decoder_bias_.covering(positions_, stack, false)};
  if (prompted) {
    Rows scores = prompt_scores_.shape(x.rows(), heads.count);
    how.prompt_scores = {scores.data(), scores.outerStride()};
  }
  for (std::size_t index = 0; index < stack.layers.size(); ++index) {
    const auto& [self, cross, widening] = stack.layers[index];
    use_memory(index);
    const Rows projected = project_heads(stack, x, self);
    if (prompted) kernels_.attend(projected, heads, segments_, how, mixed);
    kernels_.attend_paths(projected, heads, paths_, index * 2 * heads.key_width(), how, mixed);
    add_block(stack, x, self.norm, mixed, self.output);
    if (!prompted) {
      kernels_.attend(project_heads(stack, x, cross), heads, segments_, {}, mixed);
      add_block(stack, x, cross.norm, mixed, cross.output);
    }
    feed_forward(stack, x, widening);
  }

  Rows last = normed_.shape(static_cast<Eigen::Index>(scored_rows_.size()), x.cols());
  for (Eigen::Index row = 0; row < last.rows(); ++row) last.row(row) = x.row(scored_rows_[row]);
  normalize(last, stack.final_norm, last);
  return last;
}

kernels::Rows Forward::decode(std::span<const Query> queries) {
  const HeadShape& shape = model_.architecture.head;
  const Head& head = model_.head;
  Rows last = states(queries);
  if (head.transform) {
    normalize(project(last, *head.transform, shape.transform_activation), head.norm, last);
  }
  last *= shape.scale;
  return project(last, head.output);
}

void Forward::plan(std::span<Context* const> contexts) {
  const std::optional<int> padding = model_.architecture.reader().padding_token;
  contexts_.assign(contexts.begin(), contexts.end());
  tokens_.clear();
  positions_.clear();
  segments_.clear();
  for (Context* context : contexts) {
    const int length = context->tokens_;
    int position = shared_start_.known(context->remembered());
    segments_.push_back({static_cast<int>(tokens_.size()), length - position, {.tokens = length}});
    for (const Token token : context->remembered().subspan(position)) {
      tokens_.push_back(token);
      positions_.push_back(token == padding ? -1 : position++);
    }
    if (!spare_memory_.empty()) {
      context->memory_ = std::move(spare_memory_.back());
      spare_memory_.pop_back();
    }
    context->memory_.resize(std::max<std::size_t>(context->bytes(), 1));
    context->written_ = std::make_unique<TokenTree>(slot_pool_);
  }
}

void Forward::plan(std::span<const Query> queries) {
  const std::optional<int> padding = model_.decoder.shape.padding_token;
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
    const int before = model_.architecture.decoder_only() ? query.context->tokens_ : 0;
    const std::size_t start = slots_.size();
    const std::size_t known = query.context->written_->walk(query.tokens, query.scored, slots_);
    for (std::size_t index = known; index < query.tokens.size(); ++index) {
      if (index + query.scored >= query.tokens.size()) {
        scored_rows_.push_back(static_cast<int>(tokens_.size()));
      }
      tokens_.push_back(query.tokens[index]);
      positions_.push_back(tokens_.back() == padding ? -1 : before + static_cast<int>(index));
      paths_.emplace_back(&slots_[start], index + 1);
      ++segments_.back().rows;
    }
  }
  for (Context* context : contexts_) context->written_->prune();
}

kernels::Rows Forward::embed(const Stack& stack) {
  const StackShape& shape = stack.shape;
  Rows x = hidden_.shape(static_cast<Eigen::Index>(tokens_.size()), shape.width);
  kernels_.look_up(stack.embedding, tokens_, 0, x);
  x *= shape.embedding_scale;
  if (shape.token_types > 0) {
    x.rowwise() += Eigen::RowVectorXf::Map(stack.token_types.data(), shape.width);
  }
  if (!shape.names.positions.empty()) {
    Rows places = normed_.shape(x.rows(), x.cols());
    if (stack.positions.data != nullptr) {
      kernels_.look_up(stack.positions, positions_, shape.first_position_row, places);
    } else {
      fill_sinusoids(positions_, places);
    }
    x += places;
  }
  if (!shape.rotation.empty()) {
    fill_rotations(positions_, shape.rotation, rotations_.shape(x.rows(), shape.heads.size));
  }
  normalize(x, stack.embedding_norm, x);
  return x;
}

kernels::Rows Forward::block_input(const Stack& stack, Rows x, const Norm& norm) {
  if (!stack.shape.norm_first) return x;
  Rows input = normed_.shape(x.rows(), x.cols());
  normalize(x, norm, input);
  return input;
}

void Forward::add_block(const Stack& stack, Rows x, const Norm& norm, const Rows& result,
                        const Linear& output, bool maybe_sparse) {
  kernels_.linear(result, output.weights, {data_or_null(output.bias), Activation::none, Merge::add},
                  x, maybe_sparse);
  if (!stack.shape.norm_first) normalize(x, norm, x);
}

kernels::Rows Forward::project_heads(const Stack& stack, const Rows& x, const Attention& weights) {
  const kernels::Heads& heads = stack.shape.heads;
  Rows projected = project(block_input(stack, x, weights.norm), weights.input);
  if (!stack.shape.rotation.empty()) {
    kernels_.rotate(projected, heads, rotations_.shape(x.rows(), heads.size),
                    view_of(weights.query_norm), view_of(weights.key_norm));
  }
  return projected;
}

void Forward::feed_forward(const Stack& stack, const Rows& x, const FeedForward& weights) {
  const Activation activation = stack.shape.activation;
  const Rows input = block_input(stack, x, weights.norm);
  Rows inner = project(input, weights.up, activation);
  if (weights.gate) {
    kernels_.linear(input, weights.gate->weights,
                    {data_or_null(weights.gate->bias), Activation::none, Merge::multiply}, inner);
  }
  add_block(stack, x, weights.norm, inner, weights.down, activation == Activation::relu);
}

kernels::Rows Forward::project(const Rows& input, const Linear& linear, Activation activation) {
  Rows output = wide_.shape(input.rows(), linear.weights.columns);
  kernels_.linear(input, linear.weights, {data_or_null(linear.bias), activation}, output);
  return output;
}

void Forward::normalize(const Rows& input, const Norm& norm, Rows output) {
  if (!norm.weight.empty()) kernels_.normalize(input, view_of(norm), output);
}

void Forward::use_memory(std::size_t layer) {
  for (std::size_t index = 0; index < contexts_.size(); ++index) {
    segments_[index].memory = contexts_[index]->memory(layer);
  }
}

}  // namespace pith::model

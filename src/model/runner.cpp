#include "model/runner.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/network.h"

namespace pith::model {
namespace {

/// A classifier's head sees one row a document, so it needs no kernel, and can work in double.
struct ClassifierOps {
  using Value = std::vector<double>;

  Value linear(const Value& x, const Linear& linear) const {
    Value output(weights.parameters().list[linear.weight].outputs());
    for (std::size_t index = 0; index < output.size(); ++index) {
      output[index] =
          std::inner_product(x.begin(), x.end(), weights.values(linear.weight) + index * x.size(),
                             double{weights.values(linear.bias)[index]});
    }
    return output;
  }

  static Value tanh(Value x) {
    for (double& value : x) value = std::tanh(value);
    return x;
  }

  const PackedWeights& weights;
};

std::size_t decoder_bytes(const PackedWeights& weights) {
  std::size_t bytes = 0;
  const auto count = [&](std::initializer_list<Linear> linears) {
    for (const Linear& linear : linears) {
      if (linear.weight != absent) bytes += weights.matrix(linear.weight).bytes();
    }
  };
  count({weights.parameters().output_heads.front().output});
  for (const auto& [self, cross, feed_forward] : weights.parameters().decoder.layers) {
    count({self.input, self.output, feed_forward.up, feed_forward.gate, feed_forward.down});
    if (cross) count({cross->input, cross->output});
  }
  return bytes;
}

kernels::Rows keys_values_of(InferenceOps::Value projected, const kernels::Heads& heads) {
  return projected.view().rightCols(2 * heads.key_width());
}

}  // namespace

Runner::Runner(PackedWeights& weights, ThreadPool& pool)
    : weights_(weights),
      parameters_(weights.parameters()),
      model_(parameters_.architecture),
      pool_(pool),
      weight_bytes_(decoder_bytes(weights)),
      kernels_(pool),
      ops_(weights, kernels_),
      slot_pool_(std::make_shared<SlotPool>(token_floats())) {}

std::size_t Runner::token_floats() const {
  return parameters_.decoder.layers.size() * 2 * model_.decoder.heads.key_width();
}

std::unique_ptr<decode::ModelState> Runner::make_state(std::vector<Token> input) {
  const auto format = weights_.is_int8() ? kernels::Format::float16 : kernels::Format::float32;
  return std::make_unique<KvCache>(model_, format, std::move(input), slot_pool_);
}

void Runner::recycle(decode::ModelState& state) {
  spare_buffers_.push_back(std::move(KvCache::of(&state).buffer));
}

std::size_t Runner::encode(std::span<decode::ModelState* const> states) {
  weights_.refresh(pool_);
  prefix_cache_.require_version(weights_.version());
  // The very first prompt goes alone, so that the others find what they share with it.
  const std::size_t leading = model_.decoder_only() && prefix_cache_.is_empty() ? 1 : 0;
  std::size_t rows = 0;
  for (const auto group : {states.first(leading), states.subspan(leading)}) {
    if (group.empty()) continue;
    plan_.list_inputs(model_, group, prefix_cache_);
    for (KvCache* cache : plan_.caches) {
      if (!spare_buffers_.empty()) {
        cache->buffer = std::move(spare_buffers_.back());
        spare_buffers_.pop_back();
      }
      cache->buffer.resize(std::max<std::size_t>(cache->bytes, 1));
    }
    model_.decoder_only() ? prefill() : run_encoder();
    rows += plan_.tokens.size();
  }
  return rows;
}

void Runner::run_encoder() {
  const kernels::Heads& heads = model_.encoder.heads;
  std::size_t bytes = 0;
  for (const kernels::Segment& segment : plan_.segments) bytes += segment.keys_values.bytes(heads);
  auto* next = encoder_keys_values_.at_least<std::byte>(bytes);
  for (kernels::Segment& segment : plan_.segments) {
    segment.keys_values.data = std::exchange(next, next + segment.keys_values.bytes(heads));
  }

  const kernels::AttentionOptions options{encoder_bias_.covering(
      plan_.positions, parameters_.encoder, weights_.values(parameters_.encoder.position_bias),
      weights_.version(), true)};
  const auto self = [&](Value projected, std::size_t /*layer*/) {
    kernels_.store_keys_values(keys_values_of(projected, heads), heads, plan_.segments);
    return attend(projected, heads, options);
  };
  Network network(ops_, parameters_);
  const Value encoded = network.encode({plan_.tokens, plan_.positions}, self);
  for (std::size_t layer = 0; layer < parameters_.decoder.layers.size(); ++layer) {
    kernels_.store_keys_values(network.cross_keys_values(encoded, layer).view(),
                               model_.decoder.heads, plan_.segments_in(layer));
  }
}

void Runner::prefill() {
  const kernels::Heads& heads = model_.decoder.heads;
  const auto store = [&](Value projected, std::size_t layer) {
    prefix_cache_.store_keys_values(kernels_, keys_values_of(projected, heads), heads,
                                    plan_.segments_in(layer), layer);
  };
  const auto self = [&](Value projected, std::size_t layer) {
    store(projected, layer);
    return attend(projected, heads, {.causal = true});
  };
  prefix_cache_.begin_pass();
  store(Network(ops_, parameters_).prefill({plan_.tokens, plan_.positions}, self),
        parameters_.decoder.layers.size() - 1);
  prefix_cache_.end_pass(plan_.caches.back()->encoded);
}

Runner::Value Runner::run_decoder(std::span<const decode::Query> queries) {
  const kernels::Heads& heads = model_.decoder.heads;
  plan_.list_queries(model_, queries);
  spare_buffers_.clear();  // No document came to take them.

  kernels::AttentionOptions options{decoder_bias_.covering(
      plan_.positions, parameters_.decoder, weights_.values(parameters_.decoder.position_bias),
      weights_.version(), false)};
  if (model_.decoder_only()) {
    kernels::Rows scores = prompt_scores_.shape(std::ssize(plan_.tokens), heads.count);
    options.prompt_scores = {scores.data(), scores.outerStride()};
  }
  const auto self = [&](Value projected, std::size_t layer) -> Value {
    plan_.segments_in(layer);
    if (model_.decoder_only()) attend(projected, heads, options);  // To the prompt.
    const kernels::Rows output = attended_.shape(std::ssize(plan_.tokens), heads.width());
    kernels_.attend_paths(projected.view(), heads, plan_.paths, layer * 2 * heads.key_width(),
                          options, output);
    return output;
  };
  const auto cross = [&](Value projected, std::size_t /*layer*/) {
    return attend(projected, heads, {});
  };
  return Network(ops_, parameters_)
      .decode({plan_.tokens, plan_.positions}, plan_.scored_rows, self, cross);
}

/// Each row attends to the keys and values that its segment points at.
Runner::Value Runner::attend(Value queries, const kernels::Heads& heads,
                             const kernels::AttentionOptions& options) {
  const kernels::Rows output = attended_.shape(std::ssize(plan_.tokens), heads.width());
  kernels_.attend(queries.view(), heads, plan_.segments, options, output);
  return output;
}

kernels::Rows Runner::decode(std::span<const decode::Query> queries) {
  return Network(ops_, parameters_).token_logits(run_decoder(queries)).view();
}

std::vector<std::vector<double>> Runner::classify(std::span<const decode::Query> queries,
                                                  const OutputHead& head) {
  ClassifierOps ops{weights_};
  const kernels::Rows states = run_decoder(queries).view();
  std::vector<std::vector<double>> logits;
  for (const auto& state : states.rowwise()) {
    logits.push_back(Network(ops, parameters_).label_logits({state.begin(), state.end()}, head));
  }
  return logits;
}

}  // namespace pith::model

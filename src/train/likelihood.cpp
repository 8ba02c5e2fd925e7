#include "train/likelihood.h"

#include <numeric>
#include <utility>

#include "model/network.h"
#include "train/random.h"

namespace pith::training {
namespace {

using kernels::AttentionSpan;
using Value = Tape::Value;

/// The rows that one stack gets in a pass.
struct StackRows {
  /// Adds a sequence, and gives its attention to itself.
  const AttentionSpan& add(std::span<const int> sequence, const model::StackShape& shape,
                           std::uint64_t key) {
    const auto first = static_cast<int>(tokens.size());
    const auto count = static_cast<int>(sequence.size());
    int position = 0;
    for (const int token : sequence) {
      keys->push_back(static_cast<std::uint32_t>(draw(key, Draw::dropout, tokens.size() - first)));
      tokens.push_back(token);
      positions.push_back(token == shape.padding_token ? -1 : position++);
    }
    spans.push_back({first, count, first, count});
    return spans.back();
  }

  std::vector<int> tokens, positions;
  std::shared_ptr<std::vector<std::uint32_t>> keys = std::make_shared<std::vector<std::uint32_t>>();
  std::vector<AttentionSpan> spans;
};

struct PassRows {
  PassRows(std::span<const Example> examples, const model::Architecture& model) {
    for (const Example& example : examples) {
      std::vector<int> read = example.prompt;
      read.insert(read.end(), example.target.begin(), example.target.end() - 1);
      const AttentionSpan& own = decoder.add(read, model.decoder, example.key);
      const AttentionSpan& source = encoder.add(example.source, model.encoder, example.key);
      cross.push_back({own.first_query, own.queries, source.first_key, source.keys});
      int row = own.first_query + static_cast<int>(example.prompt.size()) - 1;
      for (const int token : example.target) {
        scored.push_back(row++);
        labels.push_back(token);
      }
    }
  }

  StackRows encoder, decoder;
  std::vector<AttentionSpan> cross;
  std::vector<int> scored, labels;
};

}  // namespace

std::size_t target_tokens(std::span<const Example> examples) {
  std::size_t count = 0;
  for (const Example& example : examples) count += example.target.size();
  return count;
}

std::vector<float> Likelihood::run_pass(std::span<const Example> examples, float smoothing,
                                        float weight) {
  const model::Parameters& parameters = weights_.parameters();
  const PassRows rows(examples, parameters.architecture);
  ++passes_;  // The position biases may have been updated.
  const auto self_attention = [&](const model::Stack& stack, const StackRows& own,
                                  model::BiasTable& table, bool causal) {
    const kernels::PositionBias bias =
        own.tokens.empty() ? kernels::PositionBias{}
                           : table.covering(own.positions, stack,
                                            weights_[stack.position_bias].values, passes_, !causal);
    return [this, attention = Tape::Attention{&stack, own.spans, causal, bias}](
               const Value& projected, std::size_t /*layer*/) {
      return tape_.attend(projected, projected, attention);
    };
  };
  model::Network network(tape_, parameters);
  const auto in_encoder = self_attention(parameters.encoder, rows.encoder, encoder_bias_, false);
  const auto in_decoder = self_attention(parameters.decoder, rows.decoder, decoder_bias_, true);

  Value encoded;
  if (!parameters.architecture.decoder_only()) {
    tape_.use_row_keys(rows.encoder.keys);
    encoded = network.encode({rows.encoder.tokens, rows.encoder.positions}, in_encoder);
  }
  const auto across = [&](const Value& queries, std::size_t layer) {
    return tape_.attend(queries, network.cross_keys_values(encoded, layer),
                        {&parameters.decoder, rows.cross, false});
  };
  tape_.use_row_keys(rows.decoder.keys);
  const Value states = network.decode({rows.decoder.tokens, rows.decoder.positions}, rows.scored,
                                      in_decoder, across);
  return tape_.cross_entropy(network.head_input(states), parameters.output_heads.front().output,
                             rows.labels, smoothing, weight);
}

std::vector<double> Likelihood::run_passes(std::span<const Example> examples, Tape::Mode mode,
                                           float smoothing, float weight) {
  std::size_t left = 0;
  for (const Example& example : examples) left += example.rows();
  std::vector<double> losses;
  while (!examples.empty()) {
    // Even shares, since a pass of few rows would read all the weights for little.
    const std::size_t share = left / ((left - 1) / options_.rows + 1);
    std::size_t count = 0;
    std::size_t rows = 0;
    do {
      rows += examples[count++].rows();
    } while (count < examples.size() && rows + examples[count].rows() / 2 < share);
    tape_.begin(mode);
    const std::vector<float> by_token = run_pass(examples.first(count), smoothing, weight);
    auto token = by_token.begin();
    for (const Example& example : examples.first(count)) {
      const auto first = std::exchange(token, token + std::ssize(example.target));
      losses.push_back(std::accumulate(first, token, 0.0));
    }
    examples = examples.subspan(count);
    left -= rows;
  }
  return losses;
}

std::vector<double> Likelihood::evaluate(std::span<const Example> examples) {
  return run_passes(examples, {}, 0, 0);
}

double Likelihood::learn(std::span<const Example> examples) {
  // Every token of the update weighs the same, whichever pass it falls in.
  const double weight = 1 / static_cast<double>(target_tokens(examples));
  const std::vector<double> losses =
      run_passes(examples, {.records = true, .drops = true, .recomputes = options_.recomputes},
                 options_.label_smoothing, static_cast<float>(weight));
  return weight * std::accumulate(losses.begin(), losses.end(), 0.0);
}

}  // namespace pith::training

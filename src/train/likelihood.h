#pragma once

#include <span>
#include <vector>

#include "model/positions.h"
#include "train/tape.h"

namespace pith::training {

/// A pair in tokens.
struct Example {
  /// What the encoder reads; empty for a decoder-only model.
  std::vector<int> source;
  /// What the decoder reads before it writes: its start token, or the prompt.
  std::vector<int> prompt;
  /// What it must write, up to and with the end token.
  std::vector<int> target;
  /// Chooses what dropout drops.
  std::uint64_t key = 0;

  std::size_t rows() const { return source.size() + prompt.size() + target.size() - 1; }
};

struct PassOptions {
  /// Examples share a pass up to about so many rows. Gradients differ with it in rounding alone.
  std::size_t rows = 2048;
  bool recomputes = false;
  float label_smoothing = 0;
};

/// The loss of teacher forcing, and its gradient. The examples' rows lie end to end, unpadded.
class Likelihood {
 public:
  Likelihood(const Weights& weights, kernels::TrainingKernels& kernels, const PassOptions& options)
      : weights_(weights), options_(options), tape_(weights, kernels) {}

  /// Each example's negative log-likelihood, with no dropout and no smoothing.
  std::vector<double> evaluate(std::span<const Example> examples);
  /// The mean loss of all the target tokens. Its gradient is added to the weights' gradients.
  double learn(std::span<const Example> examples);

 private:
  std::vector<double> run_passes(std::span<const Example> examples, Tape::Mode mode,
                                 float smoothing, float weight);
  /// The loss of each target token.
  std::vector<float> run_pass(std::span<const Example> examples, float smoothing, float weight);

  const Weights& weights_;
  PassOptions options_;
  Tape tape_;
  model::BiasTable encoder_bias_, decoder_bias_;
  std::uint64_t passes_ = 0;
};

std::size_t target_tokens(std::span<const Example> examples);

}  // namespace pith::training

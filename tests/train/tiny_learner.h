#pragma once

#include <string>
#include <vector>

#include "generate/checkpoint.h"
#include "support/support.h"
#include "train/likelihood.h"

namespace pith::training {

/// One of tests/fixtures/models, ready for a backward pass.
struct TinyLearner {
  struct Options {
    float dropout = 0;
    int rank = 0;
    int threads = 2;
    bool bfloat16 = false;
    PassOptions passes{};
  };

  TinyLearner(const std::string& name, const Options& options)
      : files({.name = test::source_path("tests/fixtures/models") / name}),
        checkpoint(files),
        parameters(with_dropout(checkpoint.architecture, options.dropout), checkpoint.weights),
        pool(options.threads),
        weights(parameters, options.rank, 1, pool),
        kernels(pool, options.bfloat16),
        likelihood(weights, kernels, options.passes) {}

  static model::Architecture with_dropout(model::Architecture model, float rate) {
    model.encoder.dropout = model.decoder.dropout = {rate, rate, rate, rate, rate};
    return model;
  }

  /// Examples of uneven lengths.
  std::vector<Example> examples(int count) const {
    std::vector<Example> made;
    int token = 0;
    const auto tokens = [&](int length) {
      std::vector<int> some(length);
      for (int& each : some) each = 4 + (token = (token * 31 + 17) % 97);
      return some;
    };
    const bool prompted = checkpoint.architecture.decoder_only();
    for (int index = 0; index < count; ++index) {
      const int length = 2 + index * 23 % 57;
      made.push_back({tokens(prompted ? 0 : length), tokens(prompted ? length : 1),
                      tokens(1 + index * 5 % 13), static_cast<std::uint64_t>(index)});
    }
    return made;
  }

  /// Of one call of learn().
  std::vector<float> gradients_for(const std::vector<Example>& batch) {
    std::ranges::fill(weights.gradients(), 0.0F);
    likelihood.learn(batch);
    return {weights.gradients().begin(), weights.gradients().end()};
  }

  hub::ModelFiles files;
  Checkpoint checkpoint;
  model::Parameters parameters;
  ThreadPool pool;
  Weights weights;
  kernels::TrainingKernels kernels;
  Likelihood likelihood;
};

}  // namespace pith::training

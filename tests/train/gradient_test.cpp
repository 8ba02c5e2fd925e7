#include <cmath>
#include <map>
#include <numeric>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "train/optimizer.h"
#include "train/tiny_learner.h"

namespace pith::training {
namespace {

using nlohmann::json;
using Floats = std::vector<float>;

double pattern(std::size_t index) {
  return std::sin(1 + 0.7 * static_cast<double>(index) * static_cast<double>(index));
}

Floats read(const NamedTensor& tensor, bool gradient = false) {
  Floats values(checkpoint::count_values(tensor.shape));
  tensor.read(values.data(), gradient);
  return values;
}

double norm_of(const Floats& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

Floats minus(Floats left, const Floats& right) {
  for (std::size_t at = 0; at < left.size(); ++at) left[at] -= right[at];
  return left;
}

/// How far the norm and the projection are from PyTorch's. It is about the norm of the error.
double distance(const Floats& values, double norm, double projection) {
  for (std::size_t at = 0; at < values.size(); ++at) projection -= values[at] * pattern(at);
  return std::max(std::abs(norm_of(values) - norm), std::abs(projection));
}

std::vector<json> pytorch_cases() {
  std::vector<json> cases;
  for (const std::string& line :
       test::lines_of(read_file(test::source_path("tests/fixtures/training/pytorch.jsonl")))) {
    cases.push_back(json::parse(line));
  }
  return cases;
}

/// Sets the weights as scripts/make_tiny_gradients.py does, and gives those that are trained.
std::vector<NamedTensor> prepared_tensors(const Weights& weights, const json& expected) {
  std::vector<NamedTensor> trained = weights.adapter_tensors();
  for (const NamedTensor& tensor : trained) {
    for (std::size_t at = 0; at < tensor.weight->size(); ++at) {
      tensor.weight->values[at] = static_cast<float>(0.2 * pattern(at));
    }
  }
  for (const NamedTensor& tensor : weights.model_tensors()) {
    for (int at = 0; tensor.name.ends_with("fc1.bias") && at < tensor.outputs; ++at) {
      tensor.weight->values[at] += expected["shift"].get<float>();
    }
    if (tensor.weight->gradient != nullptr) trained.push_back(tensor);
  }
  return trained;
}

void expect_as_in_pytorch(const json& expected) {
  TinyLearner learner(expected["model"], {.rank = expected["rank"],
                                          .passes = {.label_smoothing = expected["smoothing"]}});
  std::vector<Example> examples;
  for (const json& each : expected["examples"]) {
    examples.push_back({each["source"], each["prompt"], each["target"]});
  }
  const std::vector<NamedTensor> tensors = prepared_tensors(learner.weights, expected);
  ASSERT_EQ(tensors.size(), expected["tensors"].size());

  Optimizer optimizer(learner.weights, learner.kernels, 0.1);
  std::map<std::string, Floats> before;
  for (std::size_t step = 0; step < 10; ++step) {
    EXPECT_NEAR(learner.likelihood.learn(examples), expected["losses"][step].get<double>(), 1e-4);
    for (const NamedTensor& tensor : step == 0 ? tensors : std::vector<NamedTensor>()) {
      const std::vector<double> digest = expected["tensors"].at(tensor.name);
      EXPECT_LT(distance(read(tensor, true), digest[0], digest[1]), 1e-4 * digest[0] + 1e-6)
          << tensor.name;
      before[tensor.name] = read(tensor);
    }
    optimizer.update(expected["rate"].get<double>() *
                         rate_factor(Schedule::linear, static_cast<double>(step) / 10, 0.2),
                     step);
  }
  for (const NamedTensor& tensor : tensors) {
    const std::vector<double> digest = expected["tensors"].at(tensor.name);
    // A bias of the keys moves all scores alike, so Adam follows nothing but rounding there.
    if (digest[0] < 1e-6 || tensor.name.ends_with("c_attn.bias")) continue;
    EXPECT_LT(distance(minus(read(tensor), before[tensor.name]), digest[2], digest[3]),
              2e-3 * digest[2])
        << tensor.name;
  }
}

TEST(Gradients, EqualPyTorchsInEveryFamilyAndSoDoTenUpdates) {
  const std::vector<json> cases = pytorch_cases();
  ASSERT_EQ(cases.size(), 20);
  for (const json& expected : cases) {
    SCOPED_TRACE(expected["model"].dump() + " of rank " + expected["rank"].dump());
    expect_as_in_pytorch(expected);
  }
}

// PyTorch draws other masks, so the peer here is the slope of the loss itself. At a rate of 0.4 a
// ReLU's output is sparse.
TEST(Gradients, WithDropoutAreTheSlopeOfTheLoss) {
  for (const char* name : {"t5", "bart", "qwen3"}) {
    TinyLearner learner(name, {.dropout = 0.4F});
    const std::vector<Example> examples = learner.examples(4);
    const Floats gradients = learner.gradients_for(examples);
    const double norm = norm_of(gradients);
    const auto loss_after_moving = [&](double length) {
      for (std::size_t at = 0; at < gradients.size(); ++at) {
        learner.weights.trained()[at] += static_cast<float>(length / norm * gradients[at]);
      }
      return learner.likelihood.learn(examples);
    };
    const double above = loss_after_moving(5e-4);
    EXPECT_NEAR((above - loss_after_moving(-1e-3)) / 1e-3 / norm, 1, 0.01) << name;
  }
}

TEST(Gradients, HaveTheSameBitsOnAnyThreadsAndWithRecomputation) {
  for (const char* name : {"t5", "bart", "llama3"}) {
    for (const int rank : {0, 2}) {
      TinyLearner plain(name, {.dropout = 0.4F, .rank = rank, .threads = 1});
      TinyLearner other(
          name, {.dropout = 0.4F, .rank = rank, .threads = 5, .passes = {.recomputes = true}});
      const Floats gradients = plain.gradients_for(plain.examples(9));
      EXPECT_GT(norm_of(gradients), 0.01);
      EXPECT_TRUE(gradients == other.gradients_for(plain.examples(9))) << name << rank;
    }
  }
}

TEST(Gradients, InBfloat16StayNearTheExactOnes) {
  for (const char* name : {"bart", "smollm2"}) {
    TinyLearner exact(name, {});
    TinyLearner rounded(name, {.bfloat16 = true});
    const Floats gradients = exact.gradients_for(exact.examples(9));
    const double error = norm_of(minus(rounded.gradients_for(exact.examples(9)), gradients));
    // Each factor is off by up to 2^-9.
    EXPECT_THAT(error / norm_of(gradients), testing::AllOf(testing::Gt(1e-4), testing::Lt(0.05)));
  }
}

TEST(KnownFailures, AccumulationDoesNotChangeTheUpdate) {
  TinyLearner together("t5", {.dropout = 0.1F});
  TinyLearner one_by_one("t5", {.dropout = 0.1F, .passes = {.rows = 1}});
  const std::vector<Example> examples = together.examples(32);
  const Floats gradients = together.gradients_for(examples);
  EXPECT_LT(norm_of(minus(one_by_one.gradients_for(examples), gradients)),
            1e-5 * norm_of(gradients));
}

TEST(KnownFailures, AnExamplesLossDoesNotDependOnItsBatch) {
  for (const char* name : {"bart", "gpt2"}) {
    TinyLearner learner(name, {});
    const std::vector<Example> examples = learner.examples(7);
    const std::vector<double> together = learner.likelihood.evaluate(examples);
    for (std::size_t index = 0; index < examples.size(); ++index) {
      EXPECT_EQ(learner.likelihood.evaluate({&examples[index], 1}).front(), together[index]);
    }
  }
}

TEST(KnownFailures, AGradientThatIsNotFiniteNeverReachesTheWeights) {
  for (const float bad : {NAN, INFINITY, 1e30F}) {
    TinyLearner learner("t5", {});
    Optimizer optimizer(learner.weights, learner.kernels, 0.1);
    const Floats before(learner.weights.trained().begin(), learner.weights.trained().end());
    learner.likelihood.learn(learner.examples(2));
    learner.weights.gradients()[100] = bad;
    EXPECT_FALSE(std::isfinite(optimizer.update(1e-2, 0)));
    EXPECT_TRUE(std::ranges::equal(learner.weights.trained(), before));
    EXPECT_EQ(std::ranges::count(optimizer.moments(), 0.0F), optimizer.moments().size());
    EXPECT_EQ(std::ranges::count(learner.weights.gradients(), 0.0F), before.size());
  }
}

TEST(KnownFailures, ActivationsPastFloat16sRangeStayFinite) {
  TinyLearner learner("t5", {.bfloat16 = true});
  const Weight& down =
      learner.weights[learner.parameters.encoder.layers[0].feed_forward.down.weight];
  down.rows_of(down.values) *= 1e6F;
  EXPECT_TRUE(std::isfinite(norm_of(learner.gradients_for(learner.examples(3)))));
}

TEST(KnownFailures, Bert2BertLearnsEveryTensorAndReadsItsSource) {
  TinyLearner learner("bert2bert", {});
  std::vector<Example> examples = learner.examples(4);
  for (Example& example : examples) example.prompt = examples[0].prompt;
  learner.likelihood.learn(examples);
  for (const NamedTensor& tensor : learner.weights.model_tensors()) {
    EXPECT_GT(norm_of(read(tensor, true)), 0) << tensor.name;
  }
  Optimizer optimizer(learner.weights, learner.kernels, 0);
  for (std::size_t step = 0; step < 60; ++step) {
    optimizer.update(0.02, step);
    learner.likelihood.learn(examples);
  }
  const double matched = learner.likelihood.learn(examples);
  std::swap(examples[0].source, examples[1].source);
  std::swap(examples[2].source, examples[3].source);
  EXPECT_GT(learner.likelihood.learn(examples), matched + 0.2);
}

// Worked out by hand from transformers' formulas, for 10 steps of which 2 warm up.
TEST(Schedules, AreThoseOfTransformers) {
  EXPECT_DOUBLE_EQ(rate_factor(Schedule::cosine, 0.1, 0.2), 0.5);
  EXPECT_DOUBLE_EQ(rate_factor(Schedule::linear, 0.4, 0.2), 0.75);
  EXPECT_NEAR(rate_factor(Schedule::cosine, 0.4, 0.2), 0.8535534, 1e-7);
  EXPECT_DOUBLE_EQ(rate_factor(Schedule::inverse_sqrt, 0.8, 0.2), 0.5);
  EXPECT_DOUBLE_EQ(rate_factor(Schedule::constant, 0.9, 0.2), 1);
}

}  // namespace
}  // namespace pith::training

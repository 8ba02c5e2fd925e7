#include "kernels/kernels.h"

#include <cmath>
#include <complex>
#include <limits>

#include <gmock/gmock.h>

#include "kernels/matrices.h"
#include "support/support.h"

namespace pith::kernels {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

class KernelsTest : public MatrixTest {
 protected:
  PackedMatrix packed(const Matrix& weights, Format format) {
    PackedMatrix matrix{nullptr, format, int(weights.rows()), int(weights.cols())};
    std::byte* memory = buffers_.emplace_back(matrix.bytes()).data();
    pack_weights(weights.data(), matrix, memory);
    matrix.data = memory;
    return matrix;
  }

  Matrix product(const Matrix& input, const PackedMatrix& weights, const Epilogue& epilogue = {}) {
    Rows output = rows_of(Matrix::Constant(input.rows(), weights.columns, 3));
    kernels.linear(rows_of(input), weights, epilogue, output);
    return output;
  }

  KeyValues stored(const Matrix& keys_values, const Heads& heads) {
    KeyValues memory{.tokens = int(keys_values.rows())};
    memory.data = buffers_.emplace_back(memory.bytes(heads) + 1).data();
    kernels.store_keys_values(rows_of(keys_values), heads, {{{0, memory.tokens, memory}}});
    return memory;
  }

  ThreadPool pool{3};
  Kernels kernels{pool};

 private:
  std::vector<Buffer> buffers_;
};

/// Makes each row of `cache` a slot, and each token follow the one before.
std::vector<Path> chain(Rows cache, std::vector<float*>& slots) {
  std::vector<Path> paths(slots.size());
  for (int token = 0; token < cache.rows(); ++token) {
    slots[token] = cache.row(token).data();
    paths[token] = Path(slots).first(token + 1);
  }
  return paths;
}

TEST_F(KernelsTest, ProductsEqualEigensInEveryFormatAndShape) {
  for (const auto& [rows, columns, depth] :
       {std::array{1, 1, 1}, {5, 70, 33}, {13, 129, 64}, {50, 64, 1100}, {200, 9, 2049}}) {
    const Matrix input = random(rows, depth);
    const Matrix weights = (random(columns, depth) * 16).array().round() / 16;  // Fits any format.
    const Matrix expected = times_transposed(input, weights);
    const Matrix exact = product(input, packed(weights, Format::float32));
    EXPECT_LT(error(exact, expected), 2e-6);
    EXPECT_TRUE(product(input, packed(weights, Format::float16)) == exact);
    EXPECT_TRUE(product(input, packed(weights, Format::bfloat16)) == exact);
    EXPECT_LT(error(product(input, packed(weights, Format::int8)), expected), 0.02);
  }
}

TEST_F(KernelsTest, ARowsBitsDoNotDependOnTheOtherRows) {
  const Matrix input = random(210, 1100);
  for (const Format format : {Format::float32, Format::float16, Format::int8}) {
    const PackedMatrix weights = packed(random(70, 1100), format);
    const Matrix all = product(input, weights);
    for (const int rows : {1, 2, 3, 4, 5, 6, 7, 20}) {
      EXPECT_TRUE(product(input.bottomRows(rows), weights) == all.bottomRows(rows)) << rows;
    }
  }
}

TEST_F(KernelsTest, SkippingZerosChangesNoBit) {
  for (const int rows : {1, 7, 300}) {
    const Matrix input = (random(rows, 333).array() - 1).max(0);
    for (const Format format : {Format::float32, Format::bfloat16}) {
      const PackedMatrix weights = packed(random(130, 333), format);
      Rows output = rows_of(Matrix::Constant(rows, 130, 3));
      kernels.linear(rows_of(input), weights, {.merge = Merge::add}, output, true);
      EXPECT_TRUE(output == product(input, weights, {.merge = Merge::add})) << rows;
    }
  }
}

TEST_F(KernelsTest, Int8SurvivesOutlierChannels) {
  Matrix input = random(8, 512);
  Matrix weights = random(64, 512);
  for (const int channel : {3, 200, 201}) {
    input.col(channel) *= 1000;
    weights.col(channel) /= 1000;
  }
  const Matrix modest = times_transposed(input, weights);
  const PackedMatrix bytes = packed(weights, Format::int8);
  EXPECT_LT(error(product(input, bytes), modest), 0.02);
  // This one is huge in the output too, so its own share is taken out.
  Matrix spike = Matrix::Zero(8, 512);
  spike.col(77).setConstant(5000);
  EXPECT_LT(error(product(input + spike, bytes) - product(spike, bytes), modest), 0.02);
}

TEST_F(KernelsTest, Int8DoesNotSaturateOnItsLargestValues) {
  const Matrix ones = Matrix::Ones(2, 256);
  EXPECT_LT(error(product(ones, packed(ones, Format::int8)), Matrix::Constant(2, 2, 256)), 1e-2);
}

TEST_F(KernelsTest, EpiloguesFollowTheirFormulas) {
  const Matrix x = Eigen::VectorXf::LinSpaced(2001, -100, 100).unaryExpr([](float value) {
    return value * std::abs(value) / 100;
  });
  const PackedMatrix one = packed(Matrix::Ones(1, 1), Format::float32);
  const auto expect = [&](const Epilogue& epilogue, double (*formula)(double)) {
    const Matrix found = product(x, one, epilogue);
    for (Eigen::Index at = 0; at < x.size(); ++at) {
      ASSERT_NEAR(found(at), formula(x(at)), 4e-7 * std::max(1.0, std::abs(formula(x(at)))));
    }
  };
  const std::vector<float> bias(column_group, 2);
  expect({bias.data(), Activation::relu}, [](double v) { return std::max(v + 2, 0.0); });
  expect({.merge = Merge::add}, [](double v) { return v + 3; });
  expect({.merge = Merge::multiply}, [](double v) { return v * 3; });
  expect({nullptr, Activation::silu}, [](double v) { return v / (1 + std::exp(-v)); });
  expect({nullptr, Activation::gelu}, [](double v) { return v / 2 * (1 + std::erf(v / M_SQRT2)); });
  expect({nullptr, Activation::gelu_tanh}, [](double v) {
    return v / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (v + 0.044715 * v * v * v)));
  });
}

TEST_F(KernelsTest, NormsFollowTheirFormulas) {
  const Matrix x = random(1, 83).array() + 2;
  const Matrix weight = random(1, 83);
  const Matrix bias = random(1, 83);
  const auto scaled = [&](const Matrix& row) -> Matrix {
    return row.cwiseProduct(weight) / std::sqrt(row.squaredNorm() / 83 + 0.1F);
  };
  Rows output = rows_of(x);
  kernels.normalize(rows_of(x), {rows_of(weight).data(), nullptr, 0.1F}, output);
  EXPECT_LT(error(output, scaled(x)), 1e-6);
  kernels.normalize(rows_of(x), {rows_of(weight).data(), rows_of(bias).data(), 0.1F}, output);
  EXPECT_LT(error(output, scaled(x.array() - x.mean()) + bias), 1e-6);
}

TEST_F(KernelsTest, BothAttentionsEqualTheTextbook) {
  for (const auto& [tokens, size] : {std::pair{1, 5}, {70, 64}, {131, 21}}) {
    const Heads heads{2, size, 0.3F};
    const int width = heads.width();
    const Matrix projected = random(tokens, 3 * width);
    const Rows table = rows_of(random(2, 2 * tokens));
    const PositionBias bias{table.data() + tokens, table.outerStride()};

    Rows full = rows_of(Matrix::Zero(tokens, width));
    kernels.attend(rows_of(projected), heads,
                   {{{0, tokens, stored(projected.rightCols(2 * width), heads)}}}, {bias}, full);

    Rows causal = rows_of(Matrix::Zero(tokens, width));
    Rows cache = rows_of(Matrix::Zero(tokens, 2 * width));
    std::vector<float*> slots(tokens);
    kernels.attend_paths(rows_of(projected), heads, chain(cache, slots), 0, {bias}, causal);

    for (int head = 0; head < 2; ++head) {
      const auto part = [&, size = size](int index) -> Matrix {
        return projected.middleCols(index * width + head * size, size);
      };
      Matrix scores = 0.3F * times_transposed(part(0), part(1));
      scores += Matrix::NullaryExpr(tokens, tokens, [&](Eigen::Index query, Eigen::Index key) {
        return bias[head][key - query];
      });
      const Matrix values = part(2).transpose();
      EXPECT_LT(
          error(full.middleCols(head * size, size), times_transposed(softmax(scores), values)),
          2e-6);
      scores.triangularView<Eigen::StrictlyUpper>().setConstant(-1e9);
      EXPECT_LT(
          error(causal.middleCols(head * size, size), times_transposed(softmax(scores), values)),
          2e-6);
    }
  }
}

TEST_F(KernelsTest, APromptAndWhatFollowsItMakeOneCausalAttention) {
  constexpr int written = 4;
  for (const auto& [prompt, size] : {std::pair{0, 6}, {77, 64}, {130, 128}, {19, 22}}) {
    const Heads heads{6, size, 0.2F, 3};
    const int tokens = prompt + written;
    const int width = heads.width();
    const Matrix projected = random(tokens, width + 2 * heads.key_width());
    const KeyValues memory = stored(projected.topRightCorner(prompt, 2 * heads.key_width()), heads);

    Rows found = rows_of(Matrix::Zero(tokens, width));
    kernels.attend(rows_of(projected), heads, {{{0, prompt, memory}}}, {.causal = true}, found);
    Rows scores = rows_of(Matrix::Zero(written, heads.count));
    const AttentionOptions joint{.prompt_scores = {scores.data(), scores.outerStride()}};
    const Rows later = rows_of(projected.bottomRows(written));
    Rows cache = rows_of(Matrix::Zero(written, 2 * heads.key_width()));
    std::vector<float*> slots(written);
    kernels.attend(later, heads, {{{0, written, memory}}}, joint, found.bottomRows(written));
    kernels.attend_paths(later, heads, chain(cache, slots), 0, joint, found.bottomRows(written));

    for (int head = 0; head < heads.count; ++head) {
      const int keys = width + head / heads.group * size;
      Matrix weights = 0.2F * times_transposed(projected.middleCols(head * size, size),
                                               projected.middleCols(keys, size));
      weights.triangularView<Eigen::StrictlyUpper>().setConstant(-1e9);
      const Matrix values = projected.middleCols(keys + heads.key_width(), size).transpose();
      EXPECT_LT(
          error(found.middleCols(head * size, size), times_transposed(softmax(weights), values)),
          3e-6);
    }
  }
}

TEST_F(KernelsTest, RotationTurnsQueriesAndKeysAndLeavesValues) {
  constexpr int half = 19;
  const Heads heads{2, 2 * half, 1, 2};
  const Matrix before = random(1, 4 * heads.size);
  const Matrix angles = random(1, half);
  Matrix waves(1, heads.size);
  waves << angles.array().sin(), angles.array().cos();
  Rows after = rows_of(before);
  kernels.rotate(after, heads, rows_of(waves), {}, {});
  for (int at = 0; at < 3 * heads.size; at += at % half == half - 1 ? half + 1 : 1) {
    const auto turned =
        std::complex(before(at), before(at + half)) * std::polar(1.0F, angles(at % half));
    EXPECT_NEAR(after(0, at), turned.real(), 1e-6);
    EXPECT_NEAR(after(0, at + half), turned.imag(), 1e-6);
  }
  EXPECT_TRUE(after.rightCols(heads.size) == before.rightCols(heads.size));
}

TEST_F(KernelsTest, LogSoftmaxEqualsTheTextbook) {
  const Matrix scores = random(1, 1003) * 5;
  Rows found = rows_of(scores);
  instruction_set().log_softmax(found.data(), 1003);
  EXPECT_LT(error(found, softmax(scores).array().log()), 1e-6);
}

TEST_F(KernelsTest, TopKSkipsBannedScoresAndPrefersEarlierTies) {
  Rows scores = rows_of(Matrix::Constant(1, 100, -infinity));
  scores(0, 99) = scores(0, 40) = scores(0, 17) = 1;
  scores(0, 64) = 2;
  std::vector<Scored> best(3);
  const auto index = [](int value) { return testing::Field(&Scored::index, value); };
  EXPECT_EQ(instruction_set().top_k(scores.data(), 100, best), 3);
  EXPECT_THAT(best, testing::ElementsAre(index(64), index(17), index(40)));
  best.resize(9);
  EXPECT_EQ(instruction_set().top_k(scores.data(), 100, best), 4);
}

TEST(NarrowestFormat, NeverLosesABit) {
  const auto format_with = [](float odd_one) {
    std::vector<float> values(37, 0.5F);
    values.back() = odd_one;
    const Format format = narrowest_format(values);
    std::reverse(values.begin(), values.end());
    EXPECT_EQ(narrowest_format(values), format);
    return format;
  };
  EXPECT_EQ(format_with(1 + 0x1p-10F), Format::float16);
  EXPECT_EQ(format_with(0x1p-24F), Format::float16);
  EXPECT_EQ(format_with(0x1p20F), Format::bfloat16);
  EXPECT_EQ(format_with(1 + 0x1p-11F), Format::float32);
}

TEST(InstructionSets, AllThatThisProcessorHasPassTheseTests) {
  for (const InstructionSet& set : supported_instruction_sets().subspan(1)) {
    const test::Outcome outcome =
        test::run_shell(std::string("PITH_ISA=") + set.name + " '" +
                        std::filesystem::read_symlink("/proc/self/exe").string() +
                        "' --gtest_filter=-InstructionSets.*");
    EXPECT_EQ(outcome.status, 0) << set.name << outcome.out;
  }
}

}  // namespace
}  // namespace pith::kernels

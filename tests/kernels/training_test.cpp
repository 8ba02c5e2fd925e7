// Each kernel of the backward pass beside its naive twin.

#include <array>
#include <numeric>

#include "kernels/matrices.h"
#include "kernels/training_kernels.h"

namespace pith::kernels {
namespace {

class TrainingKernelsTest : public MatrixTest {
 protected:
  /// `values` as a factor, which lies in memory as it is or transposed.
  Factor factor(const Matrix& values, bool transposed) {
    return transposed ? Factor(rows_of(values.transpose())).transposed() : Factor(rows_of(values));
  }

  /// 0 or 1 / (1 - rate), from the scalar hash.
  static Matrix mask_of(const Dropout& dropout, int rows, int columns, int head = 0) {
    return Matrix::NullaryExpr(rows, columns, [&](Eigen::Index row, Eigen::Index column) {
      std::uint32_t bits = dropout.key(static_cast<int>(row), head) + column;
      bits = (bits ^ bits >> 16) * scramble_factors[0];
      bits = (bits ^ bits >> 15) * scramble_factors[1];
      return (bits >> 8) < static_cast<std::uint32_t>(dropout.rate * (1 << 24))
                 ? 0
                 : 1 / (1 - dropout.rate);
    });
  }

  Dropout dropout_at(float rate) {
    std::iota(keys_.begin(), keys_.end(), 0);
    return {rate, keys_.data(), 3};
  }

  void expect_attention_gradients(const Heads& heads, AttentionSpan span, bool causal, bool biased);

  ThreadPool pool{3};
  TrainingKernels kernels{pool, false};

 private:
  std::array<std::uint32_t, 400> keys_{};
};

Matrix rounded(const Matrix& values) {
  return values.unaryExpr([](float value) { return static_cast<float>(Eigen::bfloat16(value)); });
}

TEST_F(TrainingKernelsTest, ProductsEqualEigensInEveryLayoutAndWriteOnlyTheirSlice) {
  TrainingKernels narrow(pool, true);
  for (const auto& [rows, columns, depth] :
       {std::array{1, 1, 1}, {5, 70, 33}, {13, 300, 64}, {20, 64, 1101}, {120, 9, 300}}) {
    const Matrix left = random(rows, depth);
    const Matrix right = random(depth, columns);
    const Matrix before = random(rows, columns + 5);
    for (TrainingKernels* some : {&kernels, &narrow}) {
      Matrix expected = before;
      expected.middleCols(2, columns) +=
          some == &narrow ? times_transposed(rounded(left), rounded(right).transpose())
                          : times_transposed(left, right.transpose());
      for (int layout = 0; layout < 4; ++layout) {
        Rows output = rows_of(before);
        some->multiply(factor(left, layout % 2 == 1), factor(right, layout / 2 == 1),
                       {.accumulate = true}, output.middleCols(2, columns));
        EXPECT_LT(error(output, expected), 2e-6) << rows << " " << layout;
      }
    }
  }
}

TEST_F(TrainingKernelsTest, AProductEndsWithItsBiasAndActivation) {
  const Matrix left = random(9, 600);
  const Matrix right = random(70, 600);
  const Rows bias = rows_of(random(1, 70));
  Rows output = rows_of(random(9, 70));
  kernels.multiply(rows_of(left), factor(right.transpose(), true),
                   {.bias = bias.data(), .activation = Activation::relu}, output);
  EXPECT_LT(error(output, (times_transposed(left, right).rowwise() + bias.row(0)).cwiseMax(0)),
            2e-6);
}

TEST_F(TrainingKernelsTest, SkippingZerosChangesNoBit) {
  const Rows sparse = rows_of((random(90, 333).array() - 1).max(0));
  const SparseRow* lists = kernels.compress(sparse);
  ASSERT_NE(lists, nullptr);
  for (const Factor& left : {Factor(sparse), Factor(sparse).transposed()}) {
    const Rows right = rows_of(random(left.columns, 130));
    Rows dense = rows_of(random(left.rows, 130));
    Rows skipping = rows_of(dense);
    kernels.multiply(left, right, {.accumulate = true}, dense);
    kernels.multiply(left.listed_by(lists), right, {.accumulate = true}, skipping);
    EXPECT_TRUE(dense == skipping);
  }
  const Matrix left = random(90, 77);
  const Matrix columns = random(333, 77);
  Rows sampled = rows_of(random(90, 333));
  kernels.multiply_sampled(rows_of(left), rows_of(columns), lists, sampled);
  EXPECT_LT(error(sampled, (sparse.array() > 0).select(times_transposed(left, columns), 0)), 1e-6);
}

TEST_F(TrainingKernelsTest, DropoutDropsItsShareOfEachRowAndColumn) {
  const Dropout dropout = dropout_at(0.25F);
  const Matrix mask = mask_of(dropout, 400, 401);
  const Matrix input = random(400, 401);
  const Rows added = rows_of(random(400, 401));
  Rows output = rows_of(input);
  kernels.drop(output, dropout, &added, output);
  EXPECT_LT(error(output, input.cwiseProduct(mask) + added), 1e-7);
  // A mean of 400 has a deviation of 0.029, and that of all has 0.0014.
  EXPECT_NEAR(mask.mean(), 1, 0.006);
  EXPECT_LT((mask.rowwise().mean().array() - 1).abs().maxCoeff(), 0.13);
  EXPECT_LT((mask.colwise().mean().array() - 1).abs().maxCoeff(), 0.13);
  EXPECT_NEAR(mask.cwiseProduct(mask_of(dropout, 400, 401, 1)).mean(), 1, 0.01);
}

double activated(Activation activation, double x) {
  if (activation == Activation::relu) return std::max(x, 0.0);
  if (activation == Activation::gelu) return x * std::erfc(-x / std::sqrt(2)) / 2;
  if (activation == Activation::silu) return x / (1 + std::exp(-x));
  return x * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x))) / 2;
}

TEST_F(TrainingKernelsTest, ActivationsGradientsAreTheirSlopes) {
  const Matrix input = 3 * random(5, 77);
  const Matrix above = random(5, 77);
  for (const Activation activation :
       {Activation::relu, Activation::gelu, Activation::gelu_tanh, Activation::silu}) {
    const Matrix slopes = input.unaryExpr([&](float x) {
      return static_cast<float>(
          (activated(activation, x + 1e-6) - activated(activation, x - 1e-6)) / 2e-6);
    });
    Rows gradient = rows_of(above);
    kernels.activation_gradient(activation, rows_of(input), gradient);
    EXPECT_LT(error(gradient, above.cwiseProduct(slopes)), 1e-6);
  }
}

TEST_F(TrainingKernelsTest, NormsGradientsEqualTheProductWithTheJacobian) {
  constexpr int size = 21;
  const Matrix input = random(70, 2 * size).array() + 0.5F;
  const Matrix above = random(70, 2 * size);
  const Rows weight = rows_of(random(1, size));
  for (const bool centred : {false, true}) {
    Matrix expected = above;
    Matrix of_weight = Matrix::Zero(1, size);
    const Matrix identity = Matrix::Identity(size, size);
    const Matrix centring = identity - Matrix::Constant(size, size, centred ? 1.0F / size : 0);
    for (int at = 0; at < 2 * input.rows(); ++at) {
      const Matrix x = times_transposed(input.block(at / 2, at % 2 * size, 1, size), centring);
      const float scale = 1 / std::sqrt(x.squaredNorm() / size + 1e-5F);
      auto gradient = expected.block(at / 2, at % 2 * size, 1, size);
      of_weight += scale * gradient.cwiseProduct(x);
      const Matrix outer = times_transposed(x.transpose(), x.transpose());
      gradient = times_transposed(gradient.cwiseProduct(weight),
                                  scale * (centring - scale * scale / size * outer));
    }
    Rows gradient = rows_of(above);
    Matrix sums = Matrix::Zero(2, size);
    kernels.norm_gradient(rows_of(input), size,
                          {weight.data(), centred ? weight.data() : nullptr, 1e-5F}, gradient,
                          &sums(0, 0), &sums(1, 0));
    EXPECT_LT(error(gradient, expected), 1e-6);
    EXPECT_LT(error(sums.row(0), of_weight), 1e-6);
    EXPECT_LT(error(sums.row(1), (above.leftCols(size) + above.rightCols(size)).colwise().sum()),
              1e-6);
  }
}

void TrainingKernelsTest::expect_attention_gradients(const Heads& heads, AttentionSpan span,
                                                     bool causal, bool biased) {
  const int rows = span.queries;
  const int reach = std::max(rows, span.keys);
  const Matrix queries = random(rows, heads.width());
  const Matrix memory = random(span.keys, 2 * heads.key_width());
  const Matrix above = random(rows, heads.width());
  const Rows bias = rows_of(random(heads.count, 2 * reach) * (biased ? 1 : 0));
  const AttentionOptions options{
      .bias = biased ? PositionBias{bias.data() + reach, bias.outerStride()} : PositionBias{},
      .causal = causal,
      .dropout = dropout_at(0.2F)};
  Matrix of_queries = queries;
  Matrix of_memory = 0 * memory;
  Matrix of_bias = 0 * bias;
  for (int head = 0; head < heads.count; ++head) {
    const int key_at = head / heads.group * heads.size;
    const int value_at = key_at + heads.key_width();
    const Matrix query = queries.middleCols(head * heads.size, heads.size);
    const Matrix key = memory.middleCols(key_at, heads.size);
    const Matrix own_above = above.middleCols(head * heads.size, heads.size);
    Matrix scores = heads.scale * times_transposed(query, key);
    for (int row = 0; row < rows; ++row) {
      scores.row(row) += bias.row(head).segment(reach - row, span.keys);
      if (causal) scores.row(row).tail(span.keys - row - 1).setConstant(-1e30F);
    }
    const Matrix weights = softmax(scores);
    const Matrix kept = weights.cwiseProduct(mask_of(options.dropout, rows, span.keys, head));
    scores =
        kept.cwiseProduct(times_transposed(own_above, memory.middleCols(value_at, heads.size)));
    for (int row = 0; row < rows; ++row) {
      scores.row(row) -= scores.row(row).sum() * weights.row(row);
      of_bias.row(head).segment(reach - row, span.keys) += scores.row(row);
    }
    of_queries.middleCols(head * heads.size, heads.size) =
        heads.scale * times_transposed(scores, key.transpose());
    of_memory.middleCols(key_at, heads.size) +=
        heads.scale * times_transposed(scores.transpose(), query.transpose());
    of_memory.middleCols(value_at, heads.size) +=
        times_transposed(kept.transpose(), own_above.transpose());
  }
  const AttentionGradients found{rows_of(queries), rows_of(memory),
                                 rows_of(0 * bias).topRows(biased ? heads.count : 0)};
  kernels.attention_gradient(rows_of(queries), rows_of(memory), heads, {&span, 1}, options,
                             rows_of(above), found);
  EXPECT_LT(error(found.queries, of_queries), 1e-5);
  EXPECT_LT(error(found.keys_values, of_memory), 1e-5);
  EXPECT_LT(biased ? error(found.bias, of_bias) : 0, 1e-5);
}

TEST_F(TrainingKernelsTest, AttentionsGradientsEqualThoseOfWholeMatrices) {
  expect_attention_gradients({3, 7, 1}, {0, 101, 0, 101}, false, true);
  expect_attention_gradients({2, 64, 0.125F}, {0, 65, 0, 65}, true, true);
  expect_attention_gradients({4, 70, 0.1F, 2}, {0, 50, 0, 50}, true, false);
  expect_attention_gradients({2, 16, 0.25F}, {0, 5, 0, 130}, false, false);
}

TEST_F(TrainingKernelsTest, CrossEntropyEqualsItsDefinition) {
  const Matrix logits = 4 * random(3, 1001);
  const std::array labels{0, 500, 1000};
  Matrix wanted = Matrix::Constant(3, 1001, 0.1F / 1001);
  for (int row = 0; row < 3; ++row) wanted(row, labels[row]) += 0.9F;
  Rows gradient = rows_of(logits);
  Matrix losses(3, 1);
  kernels.cross_entropy(gradient, labels, 0.1F, 0.5F, {losses.data(), 3});
  EXPECT_LT(error(gradient, 0.5F * (softmax(logits) - wanted)), 1e-6);
  EXPECT_LT(error(losses, -(wanted.array() * softmax(logits).array().log()).rowwise().sum()), 1e-6);
}

TEST_F(TrainingKernelsTest, AnUpdateEqualsAdamWsEquations) {
  constexpr int size = 64 * 600;
  Matrix arrays = random(4, size);
  arrays.row(3) = arrays.row(3).cwiseAbs();
  EXPECT_NEAR(
      kernels.sum_of_squares({&arrays(1, 0), size}) / arrays.row(1).cast<double>().squaredNorm(), 1,
      1e-6);
  Matrix expected = 0 * arrays;
  const Matrix clipped = 0.5F * arrays.row(1);
  expected.row(2) = 0.9F * arrays.row(2) + 0.1F * clipped;
  expected.row(3) = 0.99F * arrays.row(3) + 0.01F * clipped.cwiseAbs2();
  expected.row(0) = 0.95F * arrays.row(0).array() -
                    0.3F * expected.row(2).array() / (2 * expected.row(3).array().sqrt() + 0.1F);
  kernels.adam_update({0.5F, 0.9F, 0.99F, 0.1F, 0.3F, 2, 0.95F},
                      {&arrays(0, 0), &arrays(1, 0), &arrays(2, 0), &arrays(3, 0)}, size);
  EXPECT_LT(error(arrays, expected), 1e-6);
}

}  // namespace
}  // namespace pith::kernels

#include "kernels/training_kernels.h"

#include <numeric>

#include "kernels/sharing.h"

namespace pith::kernels {
namespace {

/// The optimizer's arrays are cut into tasks of this size.
constexpr std::size_t floats_a_task = 1 << 15;

/// `factor` as the left side of a product.
PackSource as_left(const Factor& factor) {
  const auto [first, stride] = factor.stored;
  return factor.is_transposed ? PackSource{first, 1, stride} : PackSource{first, stride, 1};
}

PackSource from_column(PackSource source, std::ptrdiff_t column) {
  source.first += column * source.column_stride;
  return source;
}

/// An even share of `depth` that is at most `most`, and even itself, so that no pair is cut.
int block_steps_for(int depth, int most) {
  return static_cast<int>(round_up(divide_up(depth, divide_up(depth, most)), 2));
}

}  // namespace

std::size_t AttentionGradientTask::scratch_floats() const {
  const std::size_t keys = round_up(tokens, column_group) + 16;
  const std::size_t size = round_up(heads.size, column_group);
  return 5 * keys * size + (2 * block_rows + 1) * keys + (block_rows + tile_rows) * size;
}

const SparseRow* TrainingKernels::transpose(const SparseRow* lists, int rows, int columns) {
  std::vector<std::size_t> next(columns + 1);
  for (const SparseRow& row : std::span(lists, rows)) {
    for (const std::int32_t column : std::span(row.steps, row.count)) ++next[column + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  sparse_values_.resize(std::max(sparse_values_.size(), next.back()));
  sparse_steps_.resize(sparse_values_.size());
  sparse_columns_.resize(columns);
  for (int column = 0; column < columns; ++column) {
    sparse_columns_[column] = {sparse_values_.data() + next[column],
                               sparse_steps_.data() + next[column],
                               static_cast<int>(next[column + 1] - next[column])};
  }
  for (int row = 0; row < rows; ++row) {
    for (int index = 0; index < lists[row].count; ++index) {
      const std::size_t place = next[lists[row].steps[index]]++;
      sparse_values_[place] = lists[row].values[index];
      sparse_steps_[place] = row;
    }
  }
  return sparse_columns_.data();
}

PackSource TrainingKernels::pair_up(const Factor& left) {
  const int pairs = divide_up(left.columns, 2);
  Rows paired =
      left.is_transposed ? pairs_.shape(pairs, left.rows) : pairs_.shape(left.rows, pairs);
  const PackSource source = as_left(left);
  for_each_row(pool_, paired, [&](int row, int) {
    const Strided<float> to = writing(paired).from(row);
    if (!left.is_transposed) return loops_.pair_up(from_column(source, row), 1, left.columns, to);
    loops_.pair_up({left.stored[2 * row], 1, source.depth_stride}, left.rows,
                   std::min(2, left.columns - 2 * row), to);
  });
  return as_left(left.is_transposed ? Factor(paired).transposed() : Factor(paired));
}

void TrainingKernels::multiply(const Factor& left, const Factor& right,
                               const ProductOptions& options, Rows output) {
  const int rows = left.rows;
  const int depth = left.columns;
  const SparseRow* sparse = left.sparse != nullptr && left.is_transposed
                                ? transpose(left.sparse, depth, rows)
                                : left.sparse;
  const bool pairs = bfloat16_ && sparse == nullptr;
  const PackSource input = pairs ? pair_up(left) : as_left(left);

  // A transposed tile takes a cache line at each step, and those must stay in the first cache.
  const int values_a_step = pairs ? 2 : 1;
  const int block_steps =
      sparse != nullptr ? depth
                        : block_steps_for(depth, (left.is_transposed ? 256 : 512) * values_a_step);
  const int groups = divide_up(right.columns, column_group);
  const int threads = pool_.size();
  const int groups_a_block =
      std::max(BlockProductTask::block_floats * values_a_step / block_steps / column_group, 1);
  const int column_parts =
      std::min(groups, static_cast<int>(round_up(divide_up(groups, groups_a_block), threads)));
  // Each share of the rows packs its columns again, so rows are shared out only for balance.
  const int tiles = divide_up(rows, tile_rows);
  const int row_parts =
      column_parts % threads == 0 ? 1 : std::clamp(tiles / 8, 1, divide_up(threads, column_parts));
  pool_.run(row_parts * column_parts, [&](std::size_t part, int thread) {
    const auto row_at = [&](std::size_t share) {
      return std::min(rows, share_start(tiles, share, row_parts) * tile_rows);
    };
    const auto column_at = [&](std::size_t share) {
      return std::min(right.columns, share_start(groups, share, column_parts) * column_group);
    };
    const int row = row_at(part % row_parts);
    const int column = column_at(part / row_parts);
    const int columns = column_at(part / row_parts + 1) - column;
    loops_.multiply_blocks({
        .left = from_column(input, row),
        .right = from_column(as_left(right.transposed()), column),
        .sparse = sparse != nullptr ? sparse + row : nullptr,
        .rows = row_at(part % row_parts + 1) - row,
        .columns = columns,
        .depth = depth,
        .block_steps = block_steps,
        .pairs = pairs,
        .accumulate = options.accumulate,
        .bias = options.bias != nullptr ? options.bias + column : nullptr,
        .activation = options.activation,
        .output = writing(output).from(row, column),
        .scratch = scratch_[thread].at_least<float>(2 * round_up(columns, column_group) *
                                                    (block_steps + column_group)),
    });
  });
}

void TrainingKernels::multiply_sampled(const Rows& left, const Rows& columns,
                                       const SparseRow* places, Rows output) {
  for_each_row(pool_, output, [&](int row, int) {
    output.row(row).setZero();
    loops_.multiply_sampled(left.row(row).data(), reading(columns), static_cast<int>(left.cols()),
                            places[row], output.row(row).data());
  });
}

void TrainingKernels::drop(const Rows& input, const Dropout& dropout, const Rows* added,
                           Rows output) {
  for_each_row(pool_, input, [&](int row, int) {
    loops_.drop(input.row(row).data(), static_cast<int>(input.cols()), dropout.rate,
                dropout.key(row), added != nullptr ? added->row(row).data() : nullptr,
                output.row(row).data());
  });
}

void TrainingKernels::activate(Activation activation, const Rows& input, Rows output) {
  for_each_row(pool_, input, [&](int row, int) {
    loops_.activate(activation, input.row(row).data(), static_cast<int>(input.cols()),
                    output.row(row).data());
  });
}

void TrainingKernels::add(const Rows& input, Rows sum) {
  for_each_row(pool_, input, [&](int row, int) { sum.row(row) += input.row(row); });
}

void TrainingKernels::multiply_values(const Rows& left, const Rows& right, Rows output) {
  for_each_row(pool_, left,
               [&](int row, int) { output.row(row) = left.row(row).cwiseProduct(right.row(row)); });
}

template <typename Action>
Rows TrainingKernels::sum_over_rows(int rows, int width, const Action& action) {
  constexpr int rows_a_task = 32;
  const int tasks = divide_up(rows, rows_a_task);
  Rows sums = partial_sums_.shape(tasks, width);
  pool_.run(tasks, [&](std::size_t task, int) {
    auto partial = sums.row(static_cast<Eigen::Index>(task));
    partial.setZero();
    const int end = share_start(rows, task + 1, tasks);
    for (int row = share_start(rows, task, tasks); row < end; ++row) action(row, partial);
  });
  for (int task = 1; task < tasks; ++task) sums.row(0) += sums.row(task);
  return sums.topRows(1);
}

void TrainingKernels::add_up(const Rows& rows, float* sums) {
  Matrix::Map(sums, 1, rows.cols()) +=
      sum_over_rows(static_cast<int>(rows.rows()), static_cast<int>(rows.cols()),
                    [&](int row, auto& partial) { partial += rows.row(row); });
}

void TrainingKernels::activation_gradient(Activation activation, const Rows& input, Rows gradient) {
  for_each_row(pool_, input, [&](int row, int) {
    loops_.activation_gradient(activation, input.row(row).data(), static_cast<int>(input.cols()),
                               gradient.row(row).data());
  });
}

void TrainingKernels::norm_gradient(const Rows& input, int size, const Norm& norm, Rows gradient,
                                    float* weight_gradient, float* bias_gradient) {
  // [the weight's sums | the bias's sums]
  const Rows sums =
      sum_over_rows(static_cast<int>(input.rows()), 2 * size, [&](int row, auto& partial) {
        for (int column = 0; column < input.cols(); column += size) {
          if (bias_gradient != nullptr)
            partial.tail(size) += gradient.row(row).segment(column, size);
          loops_.norm_gradient(input.row(row).data() + column, size, norm, &gradient(row, column),
                               partial.data());
        }
      });
  if (weight_gradient != nullptr) Matrix::Map(weight_gradient, 1, size) += sums.leftCols(size);
  if (bias_gradient != nullptr) Matrix::Map(bias_gradient, 1, size) += sums.rightCols(size);
}

void TrainingKernels::attention_gradient(const Rows& queries, const Rows& keys_values,
                                         const Heads& heads, std::span<const AttentionSpan> spans,
                                         const AttentionOptions& options,
                                         const Rows& output_gradient,
                                         AttentionGradients gradients) {
  const int key_heads = heads.key_count();
  const auto tasks = static_cast<Eigen::Index>(spans.size()) * key_heads;
  const bool learns_bias = gradients.bias.rows() > 0;
  Rows bias_sums = partial_sums_.shape(learns_bias ? tasks : 0, gradients.bias.cols());
  // Whole rows, since a task adds whole vectors.
  std::fill_n(bias_sums.data(), bias_sums.rows() * bias_sums.outerStride(), 0.0F);
  pool_.run(tasks, [&](std::size_t index, int thread) {
    const AttentionSpan& span = spans[index / key_heads];
    const auto key_head = static_cast<int>(index % key_heads);
    const int head = key_head * heads.group;
    const int key_column = key_head * heads.size;
    const int value_column = heads.key_width() + key_column;
    AttentionGradientTask task{
        .queries = reading(queries).from(span.first_query, head * heads.size),
        .output_gradient = reading(output_gradient).from(span.first_query, head * heads.size),
        .query_gradient = writing(gradients.queries).from(span.first_query, head * heads.size),
        .keys = reading(keys_values).from(span.first_key, key_column),
        .values = reading(keys_values).from(span.first_key, value_column),
        .key_gradient = writing(gradients.keys_values).from(span.first_key, key_column),
        .value_gradient = writing(gradients.keys_values).from(span.first_key, value_column),
        .rows = span.queries,
        .tokens = span.keys,
        .heads = heads,
        .causal = options.causal,
        .bias = options.bias.first != nullptr ? options.bias[head] : nullptr,
        .bias_gradient = learns_bias ? writing(bias_sums)[static_cast<std::ptrdiff_t>(index)] +
                                           bias_sums.cols() / 2
                                     : nullptr,
        .dropout = options.dropout.from(span.first_query),
        .first_head = head,
        .scratch = nullptr,
    };
    task.scratch = scratch_[thread].at_least<float>(task.scratch_floats());
    loops_.attention_gradient(task);
  });
  for (Eigen::Index task = 0; task < bias_sums.rows(); ++task) {
    gradients.bias.row(task % key_heads) += bias_sums.row(task);
  }
}

void TrainingKernels::cross_entropy(Rows logits, std::span<const int> labels, float smoothing,
                                    float weight, std::span<float> losses) {
  for_each_row(pool_, logits, [&](int row, int) {
    losses[row] = loops_.cross_entropy(logits.row(row).data(), static_cast<int>(logits.cols()),
                                       labels[row], smoothing, weight);
  });
}

double TrainingKernels::sum_of_squares(std::span<const float> values) {
  std::vector<double> sums(round_up(values.size(), floats_a_task) / floats_a_task);
  pool_.run(sums.size(), [&](std::size_t task, int) {
    const std::span<const float> rest = values.subspan(task * floats_a_task);
    sums[task] =
        loops_.sum_of_squares(rest.data(), static_cast<int>(std::min(rest.size(), floats_a_task)));
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

void TrainingKernels::adam_update(const AdamStep& step, const AdamArrays& arrays,
                                  std::size_t size) {
  pool_.run(round_up(size, floats_a_task) / floats_a_task, [&](std::size_t task, int) {
    const std::size_t at = task * floats_a_task;
    loops_.adam_update(
        step, {arrays.weights + at, arrays.gradients + at, arrays.means + at, arrays.squares + at},
        static_cast<int>(std::min(size - at, floats_a_task)));
  });
}

}  // namespace pith::kernels

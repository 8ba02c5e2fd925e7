#include "kernels/kernels.h"

#include <algorithm>

#include "kernels/sharing.h"

namespace pith::kernels {

std::size_t KeyValues::bytes(const Heads& heads) const {
  return heads.key_count() * (PackedMatrix{nullptr, format, tokens, heads.size}.bytes() +
                              PackedMatrix{nullptr, format, heads.size, tokens}.bytes());
}

PackedMatrix KeyValues::keys(const Heads& heads, int head) const {
  return {data + bytes(heads) / heads.key_count() * head, format, tokens, heads.size};
}

PackedMatrix KeyValues::values(const Heads& heads, int head) const {
  const PackedMatrix before = keys(heads, head);
  return {before.data + before.bytes(), format, heads.size, tokens};
}

Kernels::Kernels(ThreadPool& pool)
    : pool_(pool), loops_(instruction_set()), scratch_(pool.size()) {}

Strided<const float> Kernels::quantize(const Rows& input, const PackedMatrix& weights) {
  Rows bytes = recoded_.shape(input.rows(), weights.steps());
  quantized_rows_.resize(std::max<std::size_t>(quantized_rows_.size(), input.rows()));
  for_each_row(pool_, input, [&](int row, int thread) {
    loops_.quantize(input.row(row).data(), weights.input_scales(), weights.depth,
                    scratch_[thread].at_least<float>(round_up(weights.depth, column_group)),
                    reinterpret_cast<std::uint8_t*>(bytes.row(row).data()), quantized_rows_[row]);
  });
  return reading(bytes);
}

const SparseRow* Kernels::compress(const Rows& input) {
  const auto size = static_cast<int>(input.cols());
  const auto room = static_cast<Eigen::Index>(round_up(size, column_group));
  Rows lists = recoded_.shape(input.rows(), 2 * room);
  sparse_rows_.resize(input.rows());
  for_each_row(pool_, input, [&](int row, int) {
    float* values = lists.row(row).data();
    auto* steps = reinterpret_cast<std::int32_t*>(values + room);
    sparse_rows_[row] = {values, steps,
                         loops_.compress(input.row(row).data(), size, values, steps)};
  });
  Eigen::Index nonzero = 0;
  for (const SparseRow& row : sparse_rows_) nonzero += row.count;
  return nonzero < input.size() / 3 ? sparse_rows_.data() : nullptr;
}

void Kernels::look_up(const PackedMatrix& table, std::span<const int> indices, int first_column,
                      Rows output) {
  for_each_row(pool_, output, [&](int row, int) {
    table.read_column(first_column + indices[row], output.row(row).data());
  });
}

void Kernels::linear(const Rows& input, const PackedMatrix& weights, const Epilogue& epilogue,
                     Rows output, bool maybe_sparse) {
  const bool int8 = weights.format == Format::int8;
  const Strided<const float> left = int8 ? quantize(input, weights) : reading(input);
  const SparseRow* sparse = maybe_sparse && !int8 ? compress(input) : nullptr;
  const auto rows = static_cast<int>(input.rows());
  const int groups = divide_up(weights.columns, column_group);

  // With rows enough for all, threads share out rows, which then stay in one core's cache.
  // Otherwise they share out the weights, in few tasks, since each starts with a cold cache.
  constexpr int rows_worth_a_task = 96;
  const int tiles = divide_up(rows, tile_rows);
  const int threads = pool_.size();
  const bool by_rows = rows >= rows_worth_a_task * threads;
  const int row_parts = by_rows ? divide_up(rows, rows_worth_a_task * threads) * threads
                                : divide_up(rows, 2 * rows_worth_a_task);
  const int column_parts = by_rows ? 1 : std::min(groups, threads * (groups > 128 ? 8 : 1));
  pool_.run(row_parts * column_parts, [&](std::size_t part, int thread) {
    const int first = share_start(tiles, part % row_parts, row_parts) * tile_rows;
    const int count =
        std::min(rows, share_start(tiles, part % row_parts + 1, row_parts) * tile_rows) - first;
    loops_.multiply({
        .input = left.from(first),
        .quantized = int8 ? &quantized_rows_[first] : nullptr,
        .sparse = sparse != nullptr ? sparse + first : nullptr,
        .rows = count,
        .weights = weights,
        .first_column = share_start(groups, part / row_parts, column_parts) * column_group,
        .end_column = share_start(groups, part / row_parts + 1, column_parts) * column_group,
        .epilogue = epilogue,
        .output = writing(output).from(first),
        .scratch = scratch_[thread].at_least<float>(count * column_group),
    });
  });
}

void Kernels::normalize(const Rows& input, const Norm& norm, Rows output) {
  for_each_row(pool_, input, [&](int row, int) {
    loops_.normalize(input.row(row).data(), static_cast<int>(input.cols()), norm,
                     output.row(row).data());
  });
}

void Kernels::rotate(Rows projected, const Heads& heads, const Rows& waves, const Norm& query_norm,
                     const Norm& key_norm) {
  for_each_row(pool_, projected, [&](int row, int) {
    float* head = projected.row(row).data();
    for (int index = 0; index < heads.count + heads.key_count(); ++index, head += heads.size) {
      const Norm& norm = index < heads.count ? query_norm : key_norm;
      if (norm.weight != nullptr) loops_.normalize(head, heads.size, norm, head);
      loops_.rotate(head, heads.size, waves.row(row).data());
    }
  });
}

void Kernels::store_keys_values(const Rows& keys_values, const Heads& heads,
                                std::span<const Segment> segments) {
  const Strided<const float> rows = reading(keys_values);
  // A task packs one head's keys or its values.
  const std::size_t parts = 2 * heads.key_count();
  pool_.run(segments.size() * parts, [&](std::size_t task, int) {
    const Segment& segment = segments[task / parts];
    const auto part = static_cast<int>(task % parts);
    const float* first = rows[segment.first_row] + part * heads.size;
    const bool keys = part < heads.key_count();
    const PackedMatrix packed = keys ? segment.keys_values.keys(heads, part)
                                     : segment.keys_values.values(heads, part - heads.key_count());
    loops_.pack(keys ? PackSource{first, rows.stride, 1} : PackSource{first, 1, rows.stride},
                packed, const_cast<std::byte*>(packed.data));
  });
}

void Kernels::attend(const Rows& queries, const Heads& heads, std::span<const Segment> segments,
                     const AttentionOptions& options, Rows output) {
  // With more threads than heads, a long document's queries are shared out too.
  const int key_heads = heads.key_count();
  const auto whole_tasks = static_cast<int>(segments.size()) * key_heads;
  const int parts =
      queries.rows() > 64 ? divide_up((options.causal ? 8 : 4) * pool_.size(), whole_tasks) : 1;
  pool_.run(whole_tasks * parts, [&](std::size_t task, int thread) {
    const Segment& segment = segments[task / parts / key_heads];
    const auto key_head = static_cast<int>(task / parts % key_heads);
    const int head = key_head * heads.group;
    const std::size_t part =
        parts - 1 - task % parts;  // Later rows see more keys, so start them first.
    const int first = share_start(segment.rows, part, parts);
    const int row = segment.first_row + first;
    const PackedMatrix keys = segment.keys_values.keys(heads, key_head);
    const PackedMatrix values = segment.keys_values.values(heads, key_head);
    loops_.attend({
        .queries = reading(queries).from(row, head * heads.size),
        .rows = share_start(segment.rows, part + 1, parts) - first,
        .group = heads.group,
        .visible = keys.columns - (options.causal ? segment.rows - first - 1 : 0),
        .keys = keys,
        .values = values,
        .scale = heads.scale,
        .bias = options.bias.first != nullptr ? options.bias[head] - first : nullptr,
        .output = writing(output).from(row, head * heads.size),
        .joint_scores = options.prompt_scores.first != nullptr
                            ? options.prompt_scores.from(row, head)
                            : options.prompt_scores,
        .dropout = options.dropout.from(row),
        .first_head = head,
        .scratch = scratch_[thread].at_least<float>(
            tile_rows * (keys.padded_columns() + 2 * values.padded_columns())),
    });
  });
}

void Kernels::attend_paths(const Rows& projected, const Heads& heads, std::span<const Path> paths,
                           std::size_t offset, const AttentionOptions& options, Rows output) {
  // All keys and values are stored first, since a drafted token attends to other rows of the same
  // pass.
  for_each_row(pool_, projected, [&](int row, int) {
    std::copy_n(projected.row(row).data() + heads.width(), 2 * heads.key_width(),
                paths[row].back() + offset);
  });
  // Neighbouring rows share most of their paths, so they stay on one thread.
  const auto rows = static_cast<int>(paths.size());
  const int parts = std::min(rows, std::max(pool_.size(), rows / 4));
  pool_.run(parts, [&](std::size_t part, int thread) {
    const int end = share_start(rows, part + 1, parts);
    for (int row = share_start(rows, part, parts); row < end; ++row) {
      const auto length = static_cast<int>(paths[row].size());
      loops_.attend_path({
          .query = projected.row(row).data(),
          .slots = paths[row].data(),
          .offset = offset,
          .length = length,
          .heads = heads,
          .bias = options.bias.first != nullptr ? options.bias.from(0, 1 - length) : options.bias,
          .prompt_scores =
              options.prompt_scores.first != nullptr ? options.prompt_scores[row] : nullptr,
          .output = output.row(row).data(),
          .scratch =
              scratch_[thread].at_least<float>(heads.count * round_up(length + 1, column_group)),
      });
    }
  });
}

}  // namespace pith::kernels

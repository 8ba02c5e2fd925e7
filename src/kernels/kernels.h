#pragma once

#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "kernels/instruction_set.h"
#include "kernels/matrix.h"

namespace pith::kernels {

/// One document's keys and values in one layer, packed head by head. Owns nothing.
struct KeyValues {
  std::byte* data = nullptr;
  Format format = Format::float32;
  int tokens = 0;

  std::size_t bytes(const Heads& heads) const;
  PackedMatrix keys(const Heads& heads, int head) const;
  PackedMatrix values(const Heads& heads, int head) const;
};

/// The rows of a batch that belong to one document.
struct Segment {
  int first_row = 0;
  int rows = 0;
  KeyValues keys_values;
};

/// The cache slots of a token and of those before it, the earliest first.
using Path = std::span<float* const>;

/// Head h adds bias[h][key position - query position] to its scores; null for none.
using PositionBias = Strided<const float>;

/// What attention does beyond weighing every key by its dot product.
struct AttentionOptions {
  PositionBias bias{};
  /// A segment's rows are the last of its tokens, and no row sees a later token.
  bool causal = false;
  /// [rows x heads]. Given this room for scores, attend_paths() goes on from attend()'s output, so
  /// that the two make one softmax over a prompt and what was written after it.
  Strided<float> prompt_scores{};
  Dropout dropout{};
};

/// The operations of a transformer, shared out over a pool's threads. A row's result has the same
/// bits whatever the other rows and the number of threads.
class Kernels {
 public:
  explicit Kernels(ThreadPool& pool);

  /// Row r becomes column `first_column + indices[r]` of `table`.
  void look_up(const PackedMatrix& table, std::span<const int> indices, int first_column,
               Rows output);
  /// `maybe_sparse` only saves time: it is worth looking for zeros in the input.
  void linear(const Rows& input, const PackedMatrix& weights, const Epilogue& epilogue, Rows output,
              bool maybe_sparse = false);
  void normalize(const Rows& input, const Norm& norm, Rows output);
  /// Turns each query and key head of `projected` by its row of `waves`, [sines | cosines]. Norms
  /// that have weights are applied to each head first.
  void rotate(Rows projected, const Heads& heads, const Rows& waves, const Norm& query_norm,
              const Norm& key_norm);

  /// Packs each segment's rows of `keys_values`, [keys | values], into the segment's own.
  void store_keys_values(const Rows& keys_values, const Heads& heads,
                         std::span<const Segment> segments);
  /// Each row attends to its segment's keys and values.
  void attend(const Rows& queries, const Heads& heads, std::span<const Segment> segments,
              const AttentionOptions& options, Rows output);
  /// Each row of `projected`, [queries | keys | values], stores its keys and values at `offset`
  /// in the last slot of its path, and attends to the whole path.
  void attend_paths(const Rows& projected, const Heads& heads, std::span<const Path> paths,
                    std::size_t offset, const AttentionOptions& options, Rows output);

  /// Lists the values that are not zero, until the next call; null if too few are zero.
  const SparseRow* compress(const Rows& input);

 protected:
  ThreadPool& pool_;
  const InstructionSet& loops_;
  std::vector<Buffer> scratch_;  // One for each thread.

 private:
  Strided<const float> quantize(const Rows& input, const PackedMatrix& weights);

  Workspace recoded_;  // The input of a product, quantized or compressed.
  std::vector<SparseRow> sparse_rows_;
  std::vector<QuantizedRow> quantized_rows_;
};

}  // namespace pith::kernels

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/training_tasks.h"

namespace pith::kernels {

/// The inner loops, compiled for one kind of processor. All that have a fused multiply-add give
/// the same bits, and no result depends on the other rows of a task.
struct InstructionSet {
  const char* name;
  int panel_width;
  /// About how many rows a product can take before arithmetic, not memory, sets its time.
  int free_rows;

  void (*multiply)(const ProductTask& task);
  void (*pack)(const PackSource& source, const PackedMatrix& shape, std::byte* packed);
  bool (*holds_exactly)(Format format, const float* values, std::size_t count);
  /// `scratch` and `bytes` have room for `size` values, rounded up to `column_group`.
  void (*quantize)(const float* row, const float* scales, int size, float* scratch,
                   std::uint8_t* bytes, QuantizedRow& meaning);
  /// Lists the values that are not zero and their places, and returns how many. Each list has
  /// room for `size` entries, rounded up to `column_group`.
  int (*compress)(const float* row, int size, float* values, std::int32_t* steps);
  void (*attend)(const AttentionTask& task);
  void (*attend_path)(const PathAttentionTask& task);
  void (*normalize)(const float* row, int size, const Norm& norm, float* output);
  /// Turns value i and value i + size / 2 by the angle whose sine and cosine `waves` has there.
  void (*rotate)(float* head, int size, const float* waves);

  /// Turns scores into log-probabilities, in place.
  void (*log_softmax)(float* scores, int size);
  /// Turns scores into exp((score - highest) * scale), in place, and returns their sum.
  float (*exponentiate)(float* scores, int size, float scale);
  /// Fills `best` with the highest finite scores, ties to the lower index, and returns how many.
  int (*top_k)(const float* scores, int size, std::span<Scored> best);

  // The rest is for training. TrainingKernels says what each does.
  /// Whether the processor multiplies bfloat16 values itself. If not, `pairs` only costs time.
  bool pair_dot;
  void (*multiply_blocks)(const BlockProductTask& task);
  /// Rounds to bfloat16, and joins each two steps in one float. The layout stays as it was.
  void (*pair_up)(const PackSource& source, int columns, int depth, Strided<float> pairs);
  void (*multiply_sampled)(const float* row, Strided<const float> columns, int depth,
                           const SparseRow& places, float* output);
  void (*drop)(const float* row, int size, float rate, std::uint32_t key, const float* added,
               float* output);
  void (*activate)(Activation activation, const float* row, int size, float* output);
  void (*activation_gradient)(Activation activation, const float* row, int size, float* gradient);
  void (*norm_gradient)(const float* row, int size, const Norm& norm, float* gradient,
                        float* weight_gradient);
  void (*attention_gradient)(const AttentionGradientTask& task);
  float (*cross_entropy)(float* logits, int size, int label, float smoothing, float weight);
  float (*sum_of_squares)(const float* values, int size);
  void (*adam_update)(const AdamStep& step, const AdamArrays& arrays, int size);
};

/// What this processor can run, best first.
std::span<const InstructionSet> supported_instruction_sets();

/// The best one, or the one that PITH_ISA names.
const InstructionSet& instruction_set();

}  // namespace pith::kernels

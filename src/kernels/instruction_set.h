#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/tasks.h"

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
};

/// What this processor can run, best first.
std::span<const InstructionSet> supported_instruction_sets();

/// The best one, or the one that PITH_ISA names.
const InstructionSet& instruction_set();

}  // namespace pith::kernels

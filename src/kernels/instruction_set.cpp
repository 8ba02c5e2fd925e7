#include "kernels/instruction_set.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "kernels/buffer.h"
#include "pith/error.h"

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

// Highway includes this file again for each of the targets that remain.
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_IS_DEBUG_BUILD 0  // Its assertions would need its library.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/instruction_set.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pith::kernels::HWY_NAMESPACE {
namespace {

// Each builds on those before it.
// clang-format off
#include "kernels/simd/vectors.h"
#include "kernels/simd/tile.h"
#include "kernels/simd/pack.h"
#include "kernels/simd/int8.h"
#include "kernels/simd/sparse.h"
#include "kernels/simd/product.h"
#include "kernels/simd/rows.h"
#include "kernels/simd/dropout.h"
#include "kernels/simd/attention.h"
#include "kernels/simd/block_product.h"
#include "kernels/simd/gradients.h"
#include "kernels/simd/attention_gradient.h"
// clang-format on

}  // namespace

/// The processor has an instruction for the dot product of four bytes (`byte_dot`), or of two
/// bfloat16 values (`pair_dot`).
InstructionSet loops(const char* name, bool byte_dot, bool pair_dot = false) {
  return {.name = name,
          .panel_width = panel_width,
          .free_rows = lanes == 16 ? 8 : 4,
          .multiply = byte_dot ? multiply<true> : multiply<false>,
          .pack = pack,
          .holds_exactly = holds_exactly,
          .quantize = quantize,
          .compress = compress,
          .attend = attend,
          .attend_path = attend_path,
          .normalize = normalize,
          .rotate = rotate,
          .log_softmax = log_softmax,
          .exponentiate = exponentiate,
          .top_k = top_k,
          .pair_dot = pair_dot,
          .multiply_blocks = pair_dot ? multiply_blocks<true> : multiply_blocks<false>,
          .pair_up = pair_up,
          .multiply_sampled = multiply_sampled,
          .drop = drop,
          .activate = activate_row,
          .activation_gradient = activation_gradient,
          .norm_gradient = norm_gradient,
          .attention_gradient = attention_gradient,
          .cross_entropy = cross_entropy,
          .sum_of_squares = sum_of_squares,
          .adam_update = adam_update};
}

}  // namespace pith::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pith::kernels {
namespace {

std::vector<InstructionSet> detect() {
  std::vector<InstructionSet> sets;
#if HWY_ARCH_X86_64
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    sets.push_back(N_AVX3::loops("avx512", __builtin_cpu_supports("avx512vnni"),
                                 __builtin_cpu_supports("avx512bf16")));
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    sets.push_back(N_AVX2::loops("avx2", false));
  }
#elif HWY_ARCH_ARM_A64 && defined(__linux__)
  sets.push_back(N_NEON::loops("neon", (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0));
#elif HWY_ARCH_ARM_A64
  sets.push_back(N_NEON::loops("neon", true));
#endif
#if !HWY_ARCH_ARM_A64
  sets.push_back(HWY_NAMESPACE::loops("portable", false));
#endif
  return sets;
}

const InstructionSet& choose() {
  const char* wanted = std::getenv("PITH_ISA");
  std::string names;
  for (const InstructionSet& set : supported_instruction_sets()) {
    if (wanted == nullptr || *wanted == '\0' || std::strcmp(wanted, set.name) == 0) return set;
    names += (names.empty() ? "" : ", ") + std::string(set.name);
  }
  throw Error("PITH_ISA is \"" + std::string(wanted) + "\", but this processor runs: " + names);
}

}  // namespace

std::span<const InstructionSet> supported_instruction_sets() {
  static const std::vector<InstructionSet> sets = detect();
  return sets;
}

const InstructionSet& instruction_set() {
  static const InstructionSet& chosen = choose();
  return chosen;
}

}  // namespace pith::kernels
#endif

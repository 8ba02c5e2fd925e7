#include "model/architecture.h"

#include <algorithm>
#include <cmath>

#include "model/families/families.h"

namespace pith::model {

int RelativePositions::bucket(int offset, bool bidirectional) const {
  const int count = bidirectional ? buckets / 2 : buckets;
  const int first = bidirectional && offset > 0 ? count : 0;
  const int distance = bidirectional ? std::abs(offset) : std::max(-offset, 0);
  const int exact = count / 2;
  if (distance < exact) return first + distance;
  // In float32, as transformers does it, since some distances lie exactly on a boundary.
  const float share = std::log(static_cast<float>(distance) / static_cast<float>(exact)) /
                      static_cast<float>(std::log(static_cast<double>(max_distance) / exact));
  return first +
         std::min(count - 1, exact + static_cast<int>(share * static_cast<float>(count - exact)));
}

Architecture read_architecture(const checkpoint::Config& config) {
  using namespace families;
  constexpr Family known[] = {{"bart", bart},       {"encoder-decoder", joined},
                              {"gpt2", gpt2},       {"llama", llama},
                              {"mbart", mbart},     {"mt5", mt5},
                              {"pegasus", pegasus}, {"qwen2", qwen2},
                              {"qwen3", qwen3},     {"t5", t5}};
  return read_family(config, known, "architectures");
}

}  // namespace pith::model

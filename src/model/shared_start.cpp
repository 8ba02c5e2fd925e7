#include "model/shared_start.h"

#include <algorithm>

namespace pith::model {
namespace {

/// How much is kept beyond what was shared. A longer instruction takes a few prompts to learn.
constexpr int tokens_on_trial = 256;
/// Fewer save less than it costs to copy a prompt's rows.
constexpr int tokens_worth_sharing = 8;

}  // namespace

int SharedStart::known(Tokens prompt) const {
  const auto same = static_cast<int>(std::ranges::mismatch(prompt, tokens_).in1 - prompt.begin());
  return same >= tokens_worth_sharing ? same : 0;
}

void SharedStart::remember(kernels::Kernels& kernels, const kernels::Rows& keys_values,
                           const kernels::Heads& heads, std::span<const kernels::Segment> segments,
                           std::size_t layer) {
  layers_.resize(std::max(layers_.size(), layer + 1));
  std::vector<float>& store = layers_[layer];
  const Eigen::Index width = keys_values.cols();
  const auto stored = [&](int rows) { return kernels::Matrix::Map(store.data(), rows, width); };
  for (const kernels::Segment& segment : segments) {
    const int known = segment.memory.tokens - segment.rows;
    if (known == 0) {
      kernels.remember(keys_values, heads, {&segment, 1});
      continue;
    }
    kernels::Rows whole = whole_.shape(segment.memory.tokens, width);
    whole.topRows(known) = stored(known);
    whole.bottomRows(segment.rows) = keys_values.middleRows(segment.first_row, segment.rows);
    kernels.remember(whole, heads, {{{0, segment.memory.tokens, segment.memory}}});
  }

  const kernels::Segment& last = segments.back();
  const int added = std::min(last.rows, tokens_on_trial);
  kept_ = last.memory.tokens - last.rows + added;
  store.resize(kept_ * width);
  stored(kept_).bottomRows(added) = keys_values.middleRows(last.first_row, added);
}

void SharedStart::end_pass(Tokens last_prompt) {
  tokens_.assign(last_prompt.begin(), last_prompt.begin() + kept_);
}

}  // namespace pith::model

#pragma once

#include <span>
#include <vector>

#include "kernels/kernels.h"
#include "tokenizer/tokenizer.h"

namespace pith::model {

/// The keys and values of how the last prompt began, so that an instruction is computed once for
/// all the prompts that begin with it. They have the bits that computing them again would give.
class SharedStart {
 public:
  using Tokens = std::span<const tokenizer::Token>;

  bool is_empty() const { return tokens_.empty(); }
  /// How many of a prompt's first tokens need no rows.
  int known(Tokens prompt) const;

  /// Packs one layer's memory for each segment: its known start, then its rows of `keys_values`.
  /// Then it keeps the start of the last.
  void remember(kernels::Kernels& kernels, const kernels::Rows& keys_values,
                const kernels::Heads& heads, std::span<const kernels::Segment> segments,
                std::size_t layer);

  /// These two stand around a pass, so that one which fails leaves nothing half replaced.
  void begin_pass() { tokens_.clear(); }
  void end_pass(Tokens last_prompt);

 private:
  std::vector<tokenizer::Token> tokens_;
  /// For each layer, [tokens x (keys | values)].
  std::vector<std::vector<float>> layers_;
  int kept_ = 0;
  kernels::Workspace whole_;
};

}  // namespace pith::model

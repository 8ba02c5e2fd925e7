#pragma once

#include <span>

#include "decode/settings.h"

namespace pith::decode {

/// A guess at what a sequence goes on with: summaries copy much of their source.
struct Draft {
  /// What follows the match in the source, to its end.
  std::span<const Token> tokens;
  /// How many of the sequence's last tokens match; 0 for none.
  std::size_t matched = 0;
};

/// The first longest match of the end of `sequence` in `source`.
Draft find_draft(std::span<const Token> source, std::span<const Token> sequence);

}  // namespace pith::decode

#include "decode/draft.h"

#include <algorithm>

namespace pith::decode {

Draft find_draft(std::span<const Token> source, std::span<const Token> sequence) {
  constexpr std::size_t longest_match = 8;
  Draft best;
  for (std::size_t end = 1; end < source.size() && best.matched < longest_match; ++end) {
    const std::size_t most = std::min({end, sequence.size(), longest_match});
    std::size_t matched = 0;
    while (matched < most && source[end - 1 - matched] == sequence[sequence.size() - 1 - matched]) {
      ++matched;
    }
    if (matched > best.matched) best = {source.subspan(end), matched};
  }
  return best;
}

}  // namespace pith::decode

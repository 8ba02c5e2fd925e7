#include "tokenizer/unigram.h"

#include <algorithm>

#include <fmt/core.h>

#include "pith/error.h"
#include "tokenizer/characters.h"

namespace pith::tokenizer {

Unigram::Unigram(const Vocabulary& vocabulary, Token unknown)
    : pieces_(vocabulary.pieces), scores_(vocabulary.scores), unknown_(unknown) {
  if (scores_.size() <= static_cast<std::size_t>(unknown)) {
    throw Error(fmt::format("found {} pieces, and none for unknown text", scores_.size()));
  }
  unknown_score_ = std::ranges::min(scores_) - 10;
}

void Unigram::encode(std::string_view word, std::span<const char> banned, std::vector<Path>& paths,
                     std::vector<Token>& ids) const {
  paths.assign(word.size() + 1, {});
  for (std::size_t start = 0; start < word.size();) {
    const auto extend = [&](Token piece, std::size_t size, double piece_score) {
      const double score = paths[start].score + piece_score;
      Path& path = paths[start + size];
      if (path.last_size == 0 || score > path.score) {
        path = {score, piece, static_cast<std::uint32_t>(size)};
      }
    };
    const std::size_t character_size = character_at(word, start).size;
    bool known = false;
    pieces_.for_each_prefix(word.substr(start), [&](Token piece, std::size_t size) {
      if (!banned.empty() && banned[piece] != 0) return;
      extend(piece, size, scores_[piece]);
      known |= size == character_size;
    });
    if (!known) extend(unknown_, character_size, unknown_score_);
    start += character_size;
  }

  const std::size_t first = ids.size();
  for (std::size_t end = word.size(); end > 0; end -= paths[end].last_size) {
    const bool fused = paths[end].last == unknown_ && ids.size() > first && ids.back() == unknown_;
    if (!fused) ids.push_back(paths[end].last);
  }
  std::reverse(ids.begin() + static_cast<std::ptrdiff_t>(first), ids.end());
}

}  // namespace pith::tokenizer

#include <algorithm>
#include <functional>
#include <string>

#include <tsl/robin_set.h>

#include "base/ascii.h"
#include "document/conversation/conversation.h"
#include "document/document.h"

namespace pith::document {
namespace {

/// Words are compared in runs of this many, since quoting wraps lines anew and trims them.
constexpr std::size_t run_size = 5;

/// Appends a hash for each word, and for each character of a script that has no spaces.
void hash_words(std::string_view text, std::vector<std::size_t>& hashes) {
  const auto is_ideograph = [](char byte) { return static_cast<unsigned char>(byte) >= 0xE3; };
  while (!(text = trim_start(text)).empty()) {
    const auto end = std::find_if(text.begin() + 1, text.end(),
                                  [&](char byte) { return is_space(byte) || is_ideograph(byte); });
    const std::string_view word(text.begin(), end);
    hashes.push_back(std::hash<std::string_view>()(word));
    text.remove_prefix(word.size());
  }
}

std::size_t hash_of_run(std::span<const std::size_t> words, std::size_t seed = 0) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return std::hash<std::string_view>()(bytes) ^ seed;
}

/// The words that a summary can draw on so far.
class KeptWords {
 public:
  /// `speaker` keeps one person's "Yes." from being a copy of another's.
  void add(std::span<const std::size_t> words, std::size_t speaker) {
    if (words.size() < run_size) runs_.insert(hash_of_run(words, speaker));
    for (const std::size_t word : words) {
      if (recent_.size() == run_size) recent_.erase(recent_.begin());
      recent_.push_back(word);
      if (recent_.size() == run_size) runs_.insert(hash_of_run(recent_));
    }
  }

  /// Whether they have the words [begin, end) of `all`. A few words are known by their neighbours.
  bool has(std::span<const std::size_t> all, std::size_t begin, std::size_t end,
           std::size_t speaker) const {
    const auto has_run = [&](std::size_t at) {
      return at + run_size <= all.size() && runs_.contains(hash_of_run(all.subspan(at, run_size)));
    };
    if (end - begin >= run_size) {
      while (begin + run_size <= end && has_run(begin)) ++begin;
      return begin + run_size > end;
    }
    for (std::size_t at = end - std::min(end, run_size); at <= begin; ++at) {
      if (has_run(at)) return true;
    }
    return runs_.contains(hash_of_run(all.subspan(begin, end - begin), speaker));
  }

 private:
  tsl::robin_set<std::size_t> runs_;
  std::vector<std::size_t> recent_;
};

}  // namespace

void keep_sole_quotations(Document& document) {
  if (std::ranges::find(document.blocks, Part::quotation, &Block::part) == document.blocks.end()) {
    return;
  }
  std::vector<std::size_t> words;
  std::vector<std::size_t> starts = {0};
  for (const Block& block : document.blocks) {
    hash_words(text_of(document, block), words);
    starts.push_back(words.size());
  }
  KeptWords kept;
  for (const Part part : {Part::body, Part::quotation}) {
    for (std::size_t index = 0; index < document.blocks.size(); ++index) {
      Block& block = document.blocks[index];
      if (block.part != part) continue;
      const std::size_t speaker =
          block.turn < 0 ? 0 : std::hash<std::string>()(document.turns[block.turn].speaker);
      const std::size_t begin = starts[index];
      const std::size_t end = starts[index + 1];
      if (part == Part::quotation && kept.has(words, begin, end, speaker)) continue;
      block.part = Part::body;
      kept.add(std::span(words).subspan(begin, end - begin), speaker);
    }
  }
}

}  // namespace pith::document

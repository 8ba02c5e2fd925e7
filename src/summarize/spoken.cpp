#include "summarize/spoken.h"

#include <algorithm>
#include <vector>

#include "base/strings.h"
#include "text/code_points.h"
#include "text/word_lists.h"

namespace pith::summarizing {
namespace {

bool is_noise(std::string_view word) {
  constexpr std::string_view sounds[] = {"vocalsound", "disfmarker", "nonvocalsound", "gap",
                                         "pause",      "comment",    "inaudible",     "crosstalk",
                                         "music",      "applause",   "laughter",      "laughs"};
  constexpr std::string_view fillers[] = {"uh",  "um",  "Uh",  "Um", "uh,", "um,",
                                          "Uh,", "Um,", "erm", "Mm", "hmm", "Hmm"};
  if (word.size() > 2 && (word.starts_with('{') || word.starts_with('['))) {
    const std::string sound = fold_word(word.substr(1, word.size() - 2));
    return std::ranges::find(sounds, sound) != std::end(sounds);
  }
  return std::ranges::find(fillers, word) != std::end(fillers);
}

/// "the the" and "we we", but not "had had" or "that that".
bool is_stutter(std::string_view before, std::string_view word) {
  return before == word && word != "had" && word != "that" &&
         WordLists::of("en").is_stop_word(fold_word(word));
}

}  // namespace

std::string without_noise(std::string_view line) {
  std::vector<std::string_view> words;
  bool after_noise = false;
  for (std::size_t start = 0; start < line.size();) {
    const std::string_view word = line.substr(start, line.find(' ', start) - start);
    start += word.size() + 1;
    if (is_noise(word)) {
      after_noise = true;
      if (!words.empty() && words.back() == ",") words.pop_back();
    } else if (!(after_noise && word == ",")) {
      after_noise = false;
      if (words.empty() || !is_stutter(words.back(), word)) words.push_back(word);
    }
  }
  return joined(words, " ");
}

}  // namespace pith::summarizing

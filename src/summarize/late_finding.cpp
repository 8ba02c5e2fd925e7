#include "summarize/late_finding.h"

#include <algorithm>
#include <span>

#include "text/vocabulary.h"
#include "text/word_lists.h"

namespace pith::summarizing {
namespace {

/// 2 if the sentence says that it is the point, 1 if it reports a result, or else 0.
double cue_of(std::string_view sentence) {
  constexpr std::string_view strong[] = {
      " in conclusion ",  " conclude",           " in summary ",      " to sum up ",
      " bottom line ",    " most important",     " most significant", " most serious ",
      " main finding",    " key finding",        " central finding",  " principal finding",
      " main conclusion", " central conclusion", " main result",      " key result",
      " final decision ", " crucially "};
  constexpr std::string_view weak[] = {" found ",   " finding",     " recommend",     " decided ",
                                       " voted ",   " discovered ", " revealed ",     " therefore ",
                                       " overall ", " ultimately ", " we have shown "};
  std::string words = " ";
  for (WordReader reader(sentence); reader.next();) words.append(reader.word()) += ' ';
  const auto has = [&](std::string_view cue) { return words.find(cue) != std::string::npos; };
  if (std::ranges::any_of(strong, has)) return 2;
  return std::ranges::any_of(weak, has) ? 1 : 0;
}

}  // namespace

ExtractedSentence* find_late_finding(Extraction& scored) {
  const std::span<ExtractedSentence> all = scored.sentences;
  if (all.empty()) return nullptr;
  // A little over the last tenth, since a finding may begin just before it.
  const auto ending = std::ranges::partition_point(all, [&](const ExtractedSentence& sentence) {
    return sentence.end * 100 <= all.back().end * 88;
  });
  Vocabulary vocabulary(nltk_porter_stem, WordRule::unicode, [](std::string_view word) {
    return WordLists::of("en").is_stop_word(word);
  });
  double mean = 0;
  for (const ExtractedSentence& sentence : all)
    mean += sentence.score / static_cast<double>(all.size());
  for (auto sentence = all.begin(); sentence != ending; ++sentence)
    vocabulary.encode(sentence->text);

  // Tokens count up, so those from here on are words that only the ending has.
  const std::size_t first_new = vocabulary.size();
  std::vector<std::vector<Token>> terms;
  std::vector<int> holders;
  for (auto sentence = ending; sentence != all.end(); ++sentence) {
    std::vector<Token>& own = terms.emplace_back(vocabulary.encode(sentence->text));
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
    holders.resize(vocabulary.size());
    for (const Token term : own) holders[term] += term >= first_new ? 1 : 0;
  }

  ExtractedSentence* best = nullptr;
  double best_value = 0;
  for (auto sentence = ending; sentence != all.end(); ++sentence) {
    const std::vector<Token>& own = terms[sentence - ending];
    if (sentence->heading || own.size() < 5 || own.size() > 35) continue;
    double dwelling = 0;
    for (const Token term : own) dwelling += 0.5 * std::clamp(holders[term] - 2, 0, 3);
    const double cue = cue_of(sentence->text);
    const double evidence = cue + std::min(dwelling, 2.0);
    // New words alone also mark a table or a list of sources, which the scorer rates low.
    const double value = evidence + cue / 2 + sentence->score / mean;
    if (evidence < 2 || !(value > std::max(best_value, 3.0))) continue;
    best_value = value;
    best = &*sentence;
  }
  return best;
}

}  // namespace pith::summarizing

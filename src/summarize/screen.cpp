#include "summarize/screen.h"

#include <algorithm>

#include "summarize/content_words.h"
#include "text/code_points.h"
#include "text/sentences.h"
#include "text/words.h"

namespace pith::summarizing {
namespace {

/// The folded words, each with a space on both sides.
std::string spaced_words(std::string_view text) {
  std::string spaced = " ";
  for (WordReader words(text); words.next();) spaced.append(words.word()) += ' ';
  return spaced;
}

/// Whether it has a phrase from the margins of the news sites that models were trained on.
bool has_learned_phrase(std::string_view sentence, std::string_view source_words) {
  constexpr std::string_view phrases[] = {" cnn com ",
                                          " ireport",
                                          " mail online ",
                                          " mailonline ",
                                          " dailymail ",
                                          " daily mail ",
                                          " click here ",
                                          " www ",
                                          " http",
                                          " samaritans ",
                                          " confidential support ",
                                          " suicide prevention ",
                                          " for more information ",
                                          " page you came from ",
                                          " follow us ",
                                          " newsquiz ",
                                          " daily discussion ",
                                          " use this transcript ",
                                          " use the transcript ",
                                          " scroll down ",
                                          " share your ",
                                          " send us ",
                                          " back to the page ",
                                          " the cnn ",
                                          " cnn s "};
  const std::string words = spaced_words(sentence);
  return std::ranges::any_of(phrases, [&](std::string_view phrase) {
    return words.find(phrase) != std::string::npos &&
           source_words.find(phrase) == std::string::npos;
  });
}

/// A model may put a full stop anywhere, such as after "the" or inside a bracket.
bool is_broken(std::string_view sentence) {
  constexpr std::string_view never_last[] = {"the", "a",   "an",    "and",   "or",   "but",
                                             "its", "our", "their", "whose", "than", "because"};
  const std::size_t end = skip_back_while(sentence, sentence.size(), std::not_fn(is_alphanumeric));
  const std::size_t begin = skip_back_while(sentence, end, std::not_fn(is_blank));
  const std::string_view last = sentence.substr(begin, end - begin);
  return std::ranges::find(never_last, last) != std::end(never_last) ||
         std::ranges::count(sentence, '(') > std::ranges::count(sentence, ')');
}

}  // namespace

std::vector<std::string> screen_sentences(std::vector<std::string> sentences,
                                          std::string_view source) {
  // Below this share of its words in the source, a sentence is about something else.
  constexpr double grounded = 0.4;
  const ContentWords known(source);
  const std::string source_words = spaced_words(source);
  // A model that rewrites freely may use few of the source's words in all that it says.
  const bool strict = std::ranges::any_of(sentences, [&](const std::string& sentence) {
    return ContentWords(sentence).share_in(known) >= 0.8 ||
           has_learned_phrase(sentence, source_words);
  });
  // A headline needs no end mark, but after a sentence that has one, its lack is a cut.
  if (sentences.size() > 1 && !ends_in_complete_sentence(sentences.back()) &&
      is_alphanumeric(code_point_before(sentences.back(), sentences.back().size()).value)) {
    sentences.pop_back();
  }
  std::vector<std::string> kept;
  std::vector<ContentWords> said;
  for (std::string& sentence : sentences) {
    ContentWords words(sentence);
    const bool foreign = strict && words.share_in(known) < grounded;
    const bool repeated = std::ranges::any_of(
        said, [&](const ContentWords& earlier) { return words.share_in(earlier) > 0.9; });
    if (foreign || repeated || is_broken(sentence) || has_learned_phrase(sentence, source_words)) {
      continue;
    }
    said.push_back(std::move(words));
    kept.push_back(std::move(sentence));
  }
  return kept;
}

}  // namespace pith::summarizing

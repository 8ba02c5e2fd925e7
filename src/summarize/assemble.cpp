#include "summarize/assemble.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "extract/features.h"
#include "extract/vectors.h"
#include "summarize/content_words.h"
#include "text/words.h"

namespace pith::summarizing {
namespace {

using Choice = std::vector<std::size_t>;

const ExtractedSentence& sentence_at(const Extraction& scored, Place place) {
  const auto after = std::ranges::partition_point(
      scored.sentences,
      [&](const ExtractedSentence& sentence) { return place_of(sentence) <= place; });
  return after == scored.sentences.begin() ? *after : after[-1];
}

/// Weighs sets of lines by how many of their words a person's summary should have too.
class Scale {
 public:
  /// The corpus's references are the lines.
  Scale(const extract::Corpus& corpus, const extract::Weights& weights, std::span<const Line> lines,
        const Extraction& scored, std::size_t target)
      : lines_(corpus.references),
        target_(static_cast<double>(target)),
        // The documents of a cluster tell one fact in different words.
        alike_(corpus.is_cluster() ? 0.6 : 0.7) {
    const auto vectors = extract::SentenceVectors::unit_tfidf(corpus);
    const extract::Features features(corpus, vectors);
    chances_ = features.word_chances(weights.words);
    for (Token term = 0; term < chances_.size(); ++term) {
      auto& [first, again] = chances_[term];
      if (features.count(term) == 0) first = again = 0;
      // The chances hold for 100 words. A longer summary has room to repeat more.
      if (target > 100) again = std::pow(again, 100 / static_cast<float>(target));
      next_chance_.push_back(first);
    }
    for (std::size_t line = 0; line < lines.size(); ++line) {
      content_.emplace_back(lines[line].text);
      // Words alone do not tell a key sentence. The scorer's view of the origin has a say too.
      const ExtractedSentence& origin = sentence_at(scored, lines[line].origin);
      weights_.push_back(1);
      const double by_words = worth({line}) / words({line}) + 1e-6;
      const double by_origin = std::max(origin.score, 1e-3);
      weights_[line] = std::pow(by_origin / by_words, corpus.is_cluster() ? 0.5 : 0.7) *
                       weight_of(corpus, lines_[line]) * (origin.selected ? 1.3 : 1) *
                       (lines[line].copied ? 0.5 : 1);
    }
  }

  std::size_t size() const { return lines_.size(); }

  double words(const Choice& choice) const {
    std::size_t sum = 0;
    for (const std::size_t line : choice) sum += lines_[line].size();
    return static_cast<double>(sum);
  }

  double worth(const Choice& choice) {
    double sum = 0;
    for (const std::size_t line : choice) {
      for (const Token term : lines_[line]) {
        sum += weights_[line] * next_chance_[term];
        next_chance_[term] *= chances_[term][1];
      }
    }
    for (const std::size_t line : choice) {
      for (const Token term : lines_[line]) next_chance_[term] = chances_[term][0];
    }
    return sum;
  }

  /// The worth of a word, less a charge for missing the target that is steep past a tenth.
  double value(const Choice& choice) {
    const double miss = std::abs(words(choice) - target_) / target_;
    // No whole sentence may fit a headline, and a few words more beat a side remark.
    const double strictness = std::min(target_ / 50, 1.0);
    return std::log(worth(choice) / words(choice) + 1e-3) - 0.7 * miss -
           3 * strictness * strictness * std::max(miss - 0.1, 0.0);
  }

  /// Whether the line is in the choice, or says much the same as one that is.
  bool repeats(std::size_t line, const Choice& choice) const {
    return std::ranges::any_of(choice, [&](std::size_t other) {
      return content_[line].share_in(content_[other]) >= alike_ ||
             content_[other].share_in(content_[line]) >= alike_;
    });
  }

 private:
  double weight_of(const extract::Corpus& corpus, const std::vector<Token>& words) const {
    const auto is_content = [&](Token term) { return corpus.terms[term].is_content(); };
    // Word chances favour "of the" and fragments. A reader wants neither, nor a "He" unexplained.
    const auto content = static_cast<double>(std::ranges::count_if(words, is_content));
    double weight = std::min(0.6 + content / static_cast<double>(words.size()), 1.0);
    if (content < 4) weight *= 0.6;
    // In a headline, nothing else can explain it.
    if (corpus.terms[words.front()].roles.has(WordRole::backward))
      weight *= target_ < 40 ? 0.2 : 0.85;
    double asked = 0;
    double found = 0;
    for (const Token term : corpus.query) {
      asked += is_content(term) ? 1 : 0;
      found += is_content(term) && std::ranges::find(words, term) != words.end() ? 1 : 0;
    }
    return found > 0 ? weight * (2 + 2 * found / asked) : weight;
  }

  const std::vector<std::vector<Token>>& lines_;
  double target_;
  double alike_;  // The share of a line's content that makes it a repeat.
  extract::WordChances chances_;
  std::vector<double> next_chance_;
  std::vector<ContentWords> content_;
  std::vector<double> weights_;
};

Choice with(Choice choice, std::size_t line) {
  choice.push_back(line);
  return choice;
}

/// Adds the line that gains most for its length, until the target is reached.
Choice choose_greedily(Scale& scale, double target) {
  Choice choice;
  std::vector<double> gains(scale.size(), HUGE_VAL);
  while (scale.words(choice) < target) {
    // Gains only shrink, so a line that still leads after a fresh look is the best.
    const auto best = std::ranges::max_element(gains);
    if (*best < 0) break;
    const auto line = static_cast<std::size_t>(best - gains.begin());
    if (scale.repeats(line, choice)) {
      *best = -1;
      continue;
    }
    *best = (scale.worth(with(choice, line)) - scale.worth(choice)) / scale.words({line});
    if (*best < std::ranges::max(gains)) continue;
    choice.push_back(line);
    *best = -1;
  }
  return choice;
}

/// The best choice that differs by one line added, dropped or traded, if that is any better.
std::optional<Choice> better_neighbour(Scale& scale, const Choice& choice) {
  std::optional<Choice> best;
  double best_value = scale.value(choice) + 1e-9;
  const auto consider = [&](const Choice& other) {
    const double value = other.empty() ? -HUGE_VAL : scale.value(other);
    if (value <= best_value) return;
    best_value = value;
    best = other;
  };
  for (std::size_t dropped = 0; dropped <= choice.size(); ++dropped) {
    Choice rest = choice;
    if (dropped < choice.size()) rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(dropped));
    consider(rest);
    for (std::size_t line = 0; line < scale.size(); ++line) {
      if (!scale.repeats(line, rest)) consider(with(rest, line));
    }
  }
  return best;
}

}  // namespace

std::size_t words_in(std::span<const Line> lines) {
  std::size_t words = 0;
  for (const Line& line : lines) words += count_words(line.text);
  return words;
}

Assembler::Assembler(const SummarizeOptions& options)
    : query_(options.query),
      weights_(options.weights.empty() ? extract::Weights::built_in()
                                       : extract::Weights::read(options.weights)) {}

std::vector<Line> Assembler::assemble(std::span<const Line> lines,
                                      std::span<const Document> documents, const Extraction& scored,
                                      std::size_t words) {
  if (lines.empty()) return {};
  std::vector<std::string> texts;
  for (const Line& line : lines) texts.push_back(line.text);
  const extract::Corpus corpus = analyzer_.analyze(documents, query_, texts);
  Scale scale(corpus, weights_, lines, scored, words);
  Choice choice = choose_greedily(scale, static_cast<double>(words));
  // Among many lines, one more or less hardly moves the length.
  constexpr std::size_t few = 24;
  for (std::size_t round = 0; round < few && choice.size() <= few; ++round) {
    std::optional<Choice> better = better_neighbour(scale, choice);
    if (!better) break;
    choice = std::move(*better);
  }
  std::ranges::sort(choice, {},
                    [&](std::size_t line) { return std::pair(lines[line].origin, line); });
  std::vector<Line> chosen;
  for (const std::size_t line : choice) chosen.push_back(lines[line]);
  return chosen;
}

}  // namespace pith::summarizing

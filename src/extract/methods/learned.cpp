// The default method. Two small networks say how much of each sentence a person's summary would
// share. The summary with the most shared words, less those it repeats, is chosen.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "extract/coverage.h"
#include "extract/methods/methods.h"

namespace pith::extract {
namespace {

bool is_boilerplate(const Sentence& sentence) {
  return sentence.copies >= 2;
}

/// Fragments, small talk and boilerplate are a last resort, whatever their score.
bool is_substantial(const MethodInput& input, std::size_t row) {
  const Sentence& sentence = input.corpus.sentences[row];
  return sentence.spoken_words() >= 6 && input.selection.vectors()[row].size() >= 4 &&
         !is_boilerplate(sentence);
}

/// ROUGE cannot see that "He denied it." needs the sentence before. A reader minds.
double readability(const MethodInput& input, std::size_t row) {
  constexpr double dangling_factor = 0.93;
  const std::span<const Token> words = input.corpus.words(row);
  const bool dangling = input.corpus.sentences[row].position > 0 &&
                        input.corpus.terms[words[0]].roles.has(WordRole::backward);
  return content_factor(input.selection.vectors()[row].size(), words.size()) *
         (dangling ? dangling_factor : 1);
}

double expected_size(const Corpus& corpus, const Selection& selection) {
  const auto limit = static_cast<double>(selection.limit());
  if (!selection.counts_sentences()) return limit;
  const double mean =
      static_cast<double>(corpus.tokens.size()) / static_cast<double>(corpus.size());
  // A summary's sentences are on the long side, even where most of the text is chatter.
  return limit * 1.1 * std::max(mean, 18.0);
}

/// A selection together with its worth: what it should share with a person's summary.
class ScoredSelection {
 public:
  ScoredSelection(const Corpus& corpus, Selection& selection, WordChances chances)
      : corpus_(corpus),
        selection_(selection),
        expected_size_(expected_size(corpus, selection)),
        coverage_(std::move(chances), expected_size_, least_chance),
        worth_of_word_(corpus.size()) {}

  double expected_words(std::size_t row) { return coverage_.expected(corpus_.words(row)); }
  /// Sets what the sentence is worth by itself. Call it while the selection is empty.
  void set_worth(std::size_t row, double worth) {
    worth_of_word_[row] = static_cast<float>(worth / expected_words(row));
  }

  /// What the sentence would add, for the room that it takes.
  double density(std::size_t row) {
    const double room = selection_.counts_sentences()
                            ? expected_size_ / static_cast<double>(selection_.limit())
                            : 0;
    return gain(row) / (corpus_.sentences[row].words + room);
  }
  /// With a budget of sentences length is free, so worth is weighed against it as in F1.
  double value() const { return value_of(total_, words_); }
  double value_with(std::size_t row) {
    return value_of(total_ + gain(row), words_ + corpus_.sentences[row].words);
  }

  void take(std::size_t row) {
    total_ += gain(row);
    words_ += corpus_.sentences[row].words;
    coverage_.add(corpus_.words(row));
    selection_.take(row);
  }

  /// Makes `rows` the summary.
  void assign(std::span<const std::uint32_t> rows) {
    while (!chosen().empty()) {
      coverage_.forget(corpus_.words(chosen().back()));
      selection_.drop(chosen().back());
    }
    total_ = words_ = 0;
    for (const std::uint32_t row : rows) take(row);
  }

  // For take_greedily().
  const std::vector<std::uint32_t>& chosen() const { return selection_.chosen(); }
  bool is_full() const { return selection_.is_full(); }
  bool fits(std::size_t row) const { return selection_.fits(row); }
  float merit(std::size_t row) { return static_cast<float>(density(row)); }
  /// In a long summary, exact order is not worth many more looks.
  double slack() const { return chosen().size() > 64 ? 0.02 : 0; }
  void take_unless_repeat(std::size_t row) {
    if (!selection_.repeats(row)) take(row);
  }

 private:
  static constexpr float least_chance = 1e-12F;  // Denormal numbers would slow all that follows.

  double gain(std::size_t row) { return worth_of_word_[row] * expected_words(row); }
  double value_of(double total, double words) const {
    return selection_.counts_sentences() ? total / (words + expected_size_) : total;
  }

  const Corpus& corpus_;
  Selection& selection_;
  double expected_size_;  // In words.
  Coverage<float> coverage_;
  std::vector<float> worth_of_word_;
  double total_ = 0;
  double words_ = 0;
};

/// Adds the best of `pool` until nothing fits; the first by density if `start_small`.
void refill(std::span<const Contender> pool, bool start_small, ScoredSelection& scored,
            Selection& selection) {
  for (bool by_density = start_small; !selection.is_full(); by_density = false) {
    double best_value = -std::numeric_limits<double>::infinity();
    const Contender* best = nullptr;
    for (const Contender& contender : pool) {
      if (!selection.fits(contender.row)) continue;
      const double value =
          by_density ? scored.density(contender.row) : scored.value_with(contender.row);
      if (value <= best_value || selection.repeats(contender.row)) continue;
      best_value = value;
      best = &contender;
    }
    if (best == nullptr) return;
    scored.take(best->row);
  }
}

/// Greedy choices waste the end of a budget. This trades one or two sentences while that helps.
void improve(std::span<const Contender> pool, ScoredSelection& scored, Selection& selection) {
  std::vector<std::uint32_t> best = selection.chosen();
  double best_value = scored.value();
  std::vector<std::uint32_t> kept;
  const auto try_without = [&](std::size_t first, std::size_t second, bool start_small) {
    kept = best;
    kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(second));
    if (first != second) kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(first));
    scored.assign(kept);
    refill(pool, start_small, scored, selection);
    const bool complete = !selection.counts_sentences() || selection.chosen().size() >= best.size();
    if (!complete || scored.value() <= best_value + 1e-5 * std::abs(best_value)) return false;
    best = selection.chosen();
    best_value = scored.value();
    return true;
  };
  const auto try_each = [&] {
    for (std::size_t second = best.size(); second-- > 0;) {
      if (try_without(second, second, false)) return true;
      if (selection.counts_sentences()) continue;
      for (std::size_t first = 0; first < second; ++first) {
        if (try_without(first, second, false) || try_without(first, second, true)) return true;
      }
    }
    return false;
  };
  for (int round = 0; round < 8 && try_each(); ++round) {
  }
  scored.assign(best);
}

void choose(const MethodInput& input, ScoredSelection& scored) {
  Selection& selection = input.selection;
  std::vector<Contender> contenders;
  for (std::uint32_t row = 0; row < input.corpus.size(); ++row) {
    const bool wanted = selection.query_found() && selection.tier(row) == 2;
    if (!is_substantial(input, row) && !wanted) continue;
    contenders.push_back({selection.tier(row), scored.merit(row), row});
  }
  take_greedily(contenders, scored);

  constexpr std::size_t short_summary = 12;
  const std::vector<std::uint32_t>& chosen = selection.chosen();
  if (chosen.empty() || chosen.size() > short_summary || selection.query_found()) return;
  const std::size_t wanted = selection.counts_sentences() ? 2 * chosen.size() + 2 : 64;
  const auto pool = std::span(contenders).first(std::min(wanted, contenders.size()));
  std::ranges::partial_sort(
      contenders, contenders.begin() + std::ssize(pool),
      [](const Contender& left, const Contender& right) { return right < left; });
  improve(pool, scored, selection);
}

/// Gives each sentence its worth in `scored`, and returns that worth a word.
Scores appraise(const MethodInput& input, const Features& features, const WordChances& chances,
                ScoredSelection& scored) {
  // Sentences of a cluster that are good alone say the same thing, so there the words decide.
  const bool cluster = input.corpus.is_cluster();
  const double trust = cluster ? 0 : 0.5;
  const double pair_weight = cluster ? 0.1 : 1;
  Scores scores(input.corpus.size());
  for (std::size_t row = 0; row < scores.size(); ++row) {
    const double size = input.corpus.sentences[row].words;
    const auto [words, pairs] = input.weights->sentences(features.of_sentence(row, chances));
    const double share = trust * words + (1 - trust) * scored.expected_words(row) / size;
    scores[row] = (share + pair_weight * pairs) / (1 + pair_weight) *
                  input.selection.relevance_weight(row) * readability(input, row);
    scored.set_worth(row, scores[row] * size);
  }
  return scores;
}

/// What was passed over may be all there is. Fragments go in document order, boilerplate last.
void take_leftovers(const MethodInput& input, Scores scores) {
  Selection& selection = input.selection;
  const bool far_short = selection.counts_sentences() ? !selection.is_full()
                                                      : 2 * selection.used() < selection.limit();
  if (!far_short && !selection.holds_everything()) return;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (!is_substantial(input, row))
      scores[row] = is_boilerplate(input.corpus.sentences[row]) ? -2 : -1;
  }
  selection.take_best(scores);
}

}  // namespace

Scores learned(const MethodInput& input) {
  Selection& selection = input.selection;
  if (!selection.vectors().has_entries()) return lead(input);
  const Features features(input.corpus, selection.vectors());
  const WordChances chances = features.word_chances(input.weights->words);
  ScoredSelection scored(input.corpus, selection, chances);
  Scores scores = appraise(input, features, chances, scored);
  choose(input, scored);

  take_leftovers(input, scores);
  return scores;
}

}  // namespace pith::extract

// The default method. Two small networks say how much of each sentence a person's summary would
// share. The summary with the most shared words, less those it repeats, is chosen.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <queue>
#include <utility>

#include "extract/features.h"
#include "extract/methods.h"

namespace pith::extract {
namespace {

double knob(const char* name, double usual) { const char* v = getenv(name); return v ? atof(v) : usual; }
const double pair_weight = knob("PAIR", 2);
const double repeat_weight = knob("REP", 1.5);
const double typical_share = knob("TYP", 0.9);
const double shortest = knob("SHORT", 6);
const double overhead = knob("OVER", 0);
// The length of summary that the word network's chances hold for.
const double usual_summary_words = knob("USUAL", 150);

/// A summary in the making, and its worth in expected words and word pairs.
class Draft {
 public:
  Draft(const Task& task, WordChances chances, std::vector<float> worth, double expected_size)
      : corpus_(task.corpus), selection_(task.selection), chances_(std::move(chances)),
        worth_(std::move(worth)), next_chance_(chances_.size()), expected_size_(expected_size) {
    // A longer summary has room to use a word more often.
    const auto slowing = static_cast<float>(usual_summary_words / expected_size);
    for (Token term = 0; term < chances_.size(); ++term) {
      auto& [first, again] = chances_[term];
      again = std::max(slowing < 1 ? std::pow(again, slowing) : again, 0.01F);
      next_chance_[term] = first;
    }
  }

  /// What the sentence would add: its own worth, less that of words already said.
  double gain(std::size_t row) const {
    double said = 0;
    for (const Token term : corpus_.words(row)) said += chances_[term][0] - next_chance_[term];
    return worth_[row] - repeat_weight * said * selection_.relevance_weight(row);
  }

  /// The best gain for the room it takes comes first.
  double merit(std::size_t row) const {
    const double room = selection_.counts_sentences() ? expected_size_ / selection_.limit() : 0;
    return gain(row) / (corpus_.sentences[row].words + room);
  }

  /// With a budget of sentences, length is free, so worth is weighed against it as in F1.
  double value(double gain = 0, double words = 0) const {
    return (total_ + gain) / (selection_.counts_sentences() ? words_ + words + expected_size_ : 1);
  }
  double value_with(std::size_t row) const { return value(gain(row), corpus_.sentences[row].words); }

  void take(std::size_t row) {
    total_ += gain(row);
    words_ += corpus_.sentences[row].words;
    for (const Token term : corpus_.words(row)) next_chance_[term] *= chances_[term][1];
    selection_.take(row);
  }

  /// Makes `rows` the summary.
  void assign(std::span<const std::uint32_t> rows) {
    while (!selection_.chosen().empty()) {
      const std::uint32_t row = selection_.chosen().back();
      for (const Token term : corpus_.words(row)) next_chance_[term] = chances_[term][0];
      selection_.drop(row);
    }
    total_ = words_ = 0;
    for (const std::uint32_t row : rows) take(row);
  }

 private:
  const Corpus& corpus_;
  Selection& selection_;
  WordChances chances_;
  std::vector<float> worth_;
  std::vector<float> next_chance_;
  double expected_size_;
  double total_ = 0;
  double words_ = 0;
};

/// Fragments and boilerplate are a last resort, whatever their score.
bool is_substantial(const Sentence& sentence) {
  return sentence.words >= shortest && sentence.copies < 2;
}

struct Candidate {
  int tier = 0;
  float merit = 0;
  std::uint32_t row = 0;

  bool operator<(const Candidate& other) const {
    return std::tie(tier, merit, other.row) < std::tie(other.tier, other.merit, row);
  }
};

/// Gains only shrink as the summary grows, so only the front runner needs a fresh look.
void take_greedily(std::vector<Candidate> candidates, Draft& draft, Selection& selection) {
  std::priority_queue queue(std::less<>(), std::move(candidates));
  for (std::size_t misses = 0; !queue.empty() && !selection.is_full() && misses < 1000;) {
    Candidate best = queue.top();
    queue.pop();
    if (!selection.fits(best.row)) {
      misses += selection.chosen().empty() ? 0 : 1;
      continue;
    }
    const float stale = std::exchange(best.merit, static_cast<float>(draft.merit(best.row)));
    // In a long summary, exact order is not worth many more looks.
    const float slack = selection.chosen().size() > 64 ? 0.02F : 0;
    if (!queue.empty() && best < queue.top() && stale - best.merit > slack) {
      queue.push(best);
    } else if (!selection.repeats(best.row)) {
      draft.take(best.row);
    }
  }
}

/// Adds the best of `pool` until nothing fits; the first by merit if `start_small`.
void refill(std::span<const Candidate> pool, bool start_small, Draft& draft, Selection& selection) {
  for (bool by_merit = start_small; !selection.is_full(); by_merit = false) {
    double best_value = -std::numeric_limits<double>::infinity();
    const Candidate* best = nullptr;
    for (const Candidate& candidate : pool) {
      if (!selection.fits(candidate.row)) continue;
      const double value = by_merit ? draft.merit(candidate.row) : draft.value_with(candidate.row);
      if (value <= best_value || selection.repeats(candidate.row)) continue;
      best_value = value;
      best = &candidate;
    }
    if (best == nullptr) return;
    draft.take(best->row);
  }
}

/// Greedy choices waste the end of a budget. This trades one or two sentences while that helps.
void improve(std::span<const Candidate> pool, Draft& draft, Selection& selection) {
  std::vector<std::uint32_t> best = selection.chosen();
  double best_value = draft.value();
  std::vector<std::uint32_t> kept;
  const auto try_without = [&](std::size_t first, std::size_t second, bool start_small) {
    kept = best;
    kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(second));
    if (first != second) kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(first));
    draft.assign(kept);
    refill(pool, start_small, draft, selection);
    const bool complete = !selection.counts_sentences() || selection.chosen().size() >= best.size();
    if (!complete || draft.value() <= best_value + 1e-5 * std::abs(best_value)) return false;
    best = selection.chosen();
    best_value = draft.value();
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
  draft.assign(best);
}

void choose(const Task& task, Draft& draft) {
  Selection& selection = task.selection;
  std::vector<Candidate> candidates;
  for (std::uint32_t row = 0; row < task.corpus.size(); ++row) {
    const Sentence& sentence = task.corpus.sentences[row];
    const bool wanted = selection.query_found() && selection.tier(row) == 2;
    if (!is_substantial(sentence) && !wanted) continue;
    candidates.push_back({selection.tier(row), static_cast<float>(draft.merit(row)), row});
  }
  take_greedily(candidates, draft, selection);

  constexpr std::size_t short_summary = 12;
  const std::vector<std::uint32_t>& chosen = selection.chosen();
  if (chosen.empty() || chosen.size() > short_summary || selection.query_found()) return;
  const std::size_t wanted = selection.counts_sentences() ? 2 * chosen.size() + 2 : 64;
  const auto pool = std::span(candidates).first(std::min(wanted, candidates.size()));
  std::ranges::partial_sort(candidates, candidates.begin() + std::ssize(pool),
                            [](const Candidate& left, const Candidate& right) { return right < left; });
  improve(pool, draft, selection);
}

}  // namespace

Scores learned(const Task& task) {
  const Corpus& corpus = task.corpus;
  Selection& selection = task.selection;
  if (!selection.vectors().has_entries()) return lead(task);

  Scores scores(corpus.size());
  std::vector<float> worth(corpus.size());
  WordChances chances;
  {
    const Features features(corpus, selection.vectors());
    chances = features.word_chances(task.weights->words);
    for (std::size_t row = 0; row < corpus.size(); ++row) {
      const auto [words, pairs] = task.weights->sentences(features.of_sentence(row, chances));
      const double share = (words + pair_weight * pairs) * selection.relevance_weight(row);
      worth[row] = static_cast<float>(share * corpus.sentences[row].words - overhead);
      scores[row] = share / (1 + pair_weight);
    }
  }
  const auto limit = static_cast<double>(selection.limit());
  const double mean_words = static_cast<double>(corpus.tokens.size()) / static_cast<double>(corpus.size());
  Draft draft(task, std::move(chances), std::move(worth),
              selection.counts_sentences() ? limit * typical_share * std::max(mean_words, 18.0) : limit);
  choose(task, draft);

  // What was passed over may still be all there is.
  const bool far_short = selection.counts_sentences() ? !selection.is_full() : 2 * selection.used() < selection.limit();
  if (far_short || selection.holds_everything()) selection.take_best(scores);
  return scores;
}

}  // namespace pith::extract

#include "extract/selection.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "extract/query.h"
#include "pith/error.h"

namespace pith::extract {
namespace {

constexpr double repeat_cosine = 0.5;
// A summary this short is compared sentence by sentence.
constexpr std::size_t short_summary = 32;

std::size_t limit_of(const ExtractBudget& budget, std::size_t sentences) {
  if (budget.words > 0) return budget.words;
  if (budget.sentences > 0) return budget.sentences;
  if (budget.ratio == 0) return 3;
  return std::max<std::size_t>(1, std::llround(budget.ratio * static_cast<double>(sentences)));
}

}  // namespace

void check_budget(const ExtractBudget& budget) {
  if (!(budget.ratio >= 0 && budget.ratio <= 1)) {
    throw Error("the ratio is not between 0 and 1", "for a fifth, set `ratio` to 0.2");
  }
  const std::array given = {budget.sentences > 0, budget.words > 0, budget.ratio > 0};
  if (std::ranges::count(given, true) > 1) {
    throw Error("found several budgets", "set only one of `sentences`, `words` and `ratio`");
  }
}

Selection::Selection(const Corpus& corpus, const ExtractBudget& budget,
                     std::function<std::size_t(std::size_t)> cost)
    : corpus_(corpus),
      custom_cost_(std::move(cost)),
      counts_sentences_(budget.words == 0),
      limit_(limit_of(budget, corpus.size())),
      is_chosen_(corpus.size()),
      relevance_(query_relevance(corpus)),
      costs_(custom_cost_ ? corpus.size() : 0, SIZE_MAX),
      latest_holder_(corpus.terms.size()) {}

std::size_t Selection::cost(std::size_t sentence) const {
  if (counts_sentences_) return 1;
  if (!custom_cost_) return corpus_.sentences[sentence].shown_words();
  if (costs_[sentence] == SIZE_MAX) costs_[sentence] = custom_cost_(sentence);
  return costs_[sentence];
}

bool Selection::holds_everything() const {
  std::size_t total = 0;
  for (std::size_t row = 0; row < corpus_.size() && total <= limit_; ++row) total += cost(row);
  return total <= limit_;
}

const SentenceVectors& Selection::vectors() const {
  if (!vectors_) vectors_ = SentenceVectors::unit_tfidf(corpus_);
  return *vectors_;
}

bool Selection::repeats(std::size_t sentence) const {
  const auto is_alike = [&](std::size_t other) {
    return vectors().dot(sentence, other) > repeat_cosine;
  };
  if (chosen_.size() <= short_summary) return std::ranges::any_of(chosen_, is_alike);
  // A near copy has the sentence's rare words, so only the last sentence chosen with each is tried.
  return std::ranges::any_of(vectors()[sentence], [&](const SentenceVectors::Entry& entry) {
    const std::uint32_t holder = latest_holder_[entry.term];
    return entry.weight > 0.2F && holder > 0 && has(holder - 1) && is_alike(holder - 1);
  });
}

void Selection::take(std::size_t sentence) {
  used_ += cost(sentence);
  is_chosen_[sentence] = 1;
  chosen_.push_back(static_cast<std::uint32_t>(sentence));
  for (const Token term : corpus_.words(sentence)) latest_holder_[term] = chosen_.back() + 1;
}

void Selection::drop(std::size_t sentence) {
  used_ -= cost(sentence);
  is_chosen_[sentence] = 0;
  std::erase(chosen_, sentence);
}

std::vector<std::uint32_t> Selection::ranked(const Scores& scores) const {
  std::vector<std::uint32_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  // Rounding to float keeps the order of additions from breaking a tie.
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t sentence) {
    return std::pair(tier(sentence), static_cast<float>(scores[sentence]));
  });
  return order;
}

std::size_t Selection::take_best(const Scores& scores, std::size_t count) {
  // Left-over words are not worth filling with "Yes."
  constexpr std::size_t shortest_filler = 5;
  const std::vector<std::uint32_t> order = ranked(scores);
  std::size_t taken = 0;
  bool filling = false;
  for (const std::uint32_t sentence : order) {
    if (taken == count || is_full()) break;
    if (has(sentence) || std::isinf(scores[sentence])) continue;
    if (!fits(sentence)) {
      filling = true;
    } else if (!(filling && corpus_.sentences[sentence].words < shortest_filler) &&
               !(corpus_.is_cluster() && repeats(sentence))) {
      take(sentence);
      ++taken;
    }
  }
  if (!chosen_.empty()) return taken;
  take(order.front());
  return 1;
}

}  // namespace pith::extract

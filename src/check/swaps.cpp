#include "check/swaps.h"

#include <algorithm>
#include <utility>

#include "check/inquiry.h"
#include "check/overlap.h"
#include "io/ascii.h"
#include "io/document.h"

namespace pith::check {
namespace {

constexpr std::size_t most_proposals = 3;
/// A sentence with more facts wrong than this is past a small edit.
constexpr std::size_t most_swaps = 3;

/// What a rival name gains by having a word of the claim's, as "Ana Ruiz" has of "Eva Ruiz".
constexpr double half_right = 2;

std::size_t size_of(const Fact& fact) {
  return fact.last - fact.first;
}

/// Finds what the source has in the place of one of a claim's facts.
class Slot {
 public:
  Slot(const Phrase& claim, const Fact& fact, SourceText& source)
      : claim_(claim), fact_(fact), source_(source) {
    std::vector<Term> others(claim.terms.begin(), claim.terms.begin() + fact.first);
    others.insert(others.end(), claim.terms.begin() + fact.last, claim.terms.end());
    shares_ = others.empty() ? std::vector<double>(source.size())
                             : Overlap({claim.text, others}, source).shares();
  }

  /// The source's other facts of this kind that fit better than the claim's own, the best first.
  std::vector<Proposal> rivals() {
    const bool is_name = fact_.kind == SpanKind::name;
    for (const auto& [sentence, given] : is_name ? source_.names() : source_.numbers()) {
      if (given.kind != fact_.kind) continue;
      weigh(sentence, given, 0);
      // A surname alone stands for the whole name.
      if (is_name && given.last > given.first + 1 && fact_.last == fact_.first + 1) {
        weigh(sentence, {SpanKind::name, given.last - 1, given.last}, given.last - 1 - given.first);
      }
    }
    for (Proposal& rival : rivals_) rival.gain -= own_fit_;
    std::erase_if(rivals_, [](const Proposal& rival) { return rival.gain <= 0; });
    return std::move(rivals_);
  }

 private:
  /// How many of the words of the claim's name are in `given`.
  std::size_t shared_words(const Phrase& phrase, const Fact& given) const {
    const auto other = phrase.terms.subspan(given.first, given.last - given.first);
    return std::ranges::count_if(
        claim_.terms.subspan(fact_.first, size_of(fact_)), [&](const Term& own) {
          return std::ranges::any_of(other,
                                     [&](const Term& term) { return term->stem == own->stem; });
        });
  }

  /// Commas round an age, or the hyphen of "26-year-old", mark a place as well as words do.
  double punctuation(const Phrase& phrase, const Fact& given) const {
    const auto alike = [&](std::size_t own, std::size_t other) {
      const std::string_view mark = io::trim(claim_.gap(own));
      return !mark.empty() && mark == io::trim(phrase.gap(other)) ? 0.6 : 0;
    };
    return alike(fact_.first, given.first) + alike(fact_.last, given.last);
  }

  /// How far the words on one side agree, where `step` is -1 or 1.
  double context(const Phrase& phrase, std::ptrdiff_t own, std::ptrdiff_t other, int step) const {
    double sum = 0;
    for (int distance = 0; distance < 3; ++distance, own += step, other += step) {
      const bool own_ended = own < 0 || own >= std::ssize(claim_.terms);
      const bool other_ended = other < 0 || other >= std::ssize(phrase.terms);
      if (own_ended || other_ended) return sum + (own_ended && other_ended ? 0.3 : 0);
      if (claim_.terms[own]->stem != phrase.terms[other]->stem) break;
      sum += claim_.terms[own]->is_stop ? 0.5 : 1;
    }
    return sum;
  }

  double likeness(const Phrase& phrase, const Fact& given) const {
    if (fact_.kind == SpanKind::date) return (fact_.value > 100) == (given.value > 100) ? 0.7 : -9;
    if (fact_.kind == SpanKind::name) {
      // A lone first word may be no name at all.
      return (size_of(given) == size_of(fact_) ? 0.3 : 0) - (given.last == 1 ? 1 : 0) +
             (shared_words(phrase, given) > 0 ? half_right : 0);
    }
    const bool both_spelled_alike =
        claim_.terms[fact_.first]->digits.empty() == phrase.terms[given.first]->digits.empty();
    return (fact_.is_year == given.is_year ? 0.7 : 0) + (both_spelled_alike ? 0.5 : 0) -
           (fact_.unit == given.unit ? 0 : 1) - (given.weak ? 1.5 : 0);
  }

  /// `skipped` words before `given` belong to the same name.
  void weigh(std::size_t sentence, const Fact& given, std::size_t skipped) {
    const Phrase phrase = source_.sentence(sentence);
    if (given.kind == SpanKind::date && given.weak) return;
    const auto at = [](std::size_t index) { return static_cast<std::ptrdiff_t>(index); };
    // The sentence after a name often goes on about it with "he" or "it".
    const bool leads = fact_.kind == SpanKind::name && sentence + 1 < shares_.size();
    const double nearness = std::max(shares_[sentence], leads ? 0.6 * shares_[sentence + 1] : 0);
    const double fit = 5 * nearness + likeness(phrase, given) + punctuation(phrase, given) +
                       context(phrase, at(fact_.first) - 1, at(given.first - skipped) - 1, -1) +
                       context(phrase, at(fact_.last), at(given.last), 1);
    const bool is_name = fact_.kind == SpanKind::name;
    const std::size_t shared = is_name ? shared_words(phrase, given) : 0;
    if (is_name && shared == size_of(given) && shared < size_of(fact_)) return;  // Only a part.
    if (is_name ? shared == size_of(fact_) : agrees(fact_, given)) {
      own_fit_ = std::max(own_fit_, is_name ? fit - half_right : fit);
    } else if (rivals_.size() < most_proposals || fit > rivals_.back().gain) {
      offer(swap_for(phrase, given), fit);
    }
  }

  Swap swap_for(const Phrase& phrase, Fact given) const {
    Fact own = fact_;
    // The claim keeps its own "%" or "$", unless it has the wrong currency.
    if (own.unit <= 1 || given.unit <= 1 || own.unit == given.unit) own.unit = given.unit = 0;
    Swap swap{range_of(claim_, own), io::unwrap(range_of(phrase, given).in(phrase.text))};
    char& initial = swap.text.front();
    if (own.kind == SpanKind::number && io::is_letter(initial)) {
      initial = io::to_lower(initial);
      if (own.first == 0) initial = static_cast<char>(initial - 'a' + 'A');
    }
    return swap;
  }

  void offer(Swap swap, double fit) {
    // A name that the claim has elsewhere is seldom the one that is wanted here too.
    if (fact_.kind == SpanKind::name && claim_.text.find(swap.text) != io::npos) fit -= 2;
    const auto known = std::ranges::find_if(
        rivals_, [&](const Proposal& rival) { return rival.swaps[0].text == swap.text; });
    if (known == rivals_.end()) {
      rivals_.push_back({{std::move(swap)}, fit});
    } else {
      known->gain = std::max(known->gain, fit);
    }
    std::ranges::stable_sort(rivals_, std::greater(), &Proposal::gain);
    if (rivals_.size() > most_proposals) rivals_.pop_back();
  }

  const Phrase& claim_;
  const Fact& fact_;
  SourceText& source_;
  std::vector<double> shares_;
  double own_fit_ = 0;
  std::vector<Proposal> rivals_;
};

}  // namespace

std::string Proposal::applied_to(std::string_view sentence) const {
  std::string result;
  std::size_t done = 0;
  for (const Swap& swap : swaps) {
    result.append(sentence.substr(done, swap.range.begin - done)).append(swap.text);
    done = swap.range.end;
  }
  return result.append(sentence.substr(done));
}

std::vector<Proposal> propose_swaps(std::string_view sentence, SourceText& source) {
  constexpr std::size_t most_facts = 32;
  const std::vector<Term> terms = source.dictionary().read(sentence);
  const Phrase claim{sentence, terms};
  const std::vector<Fact> facts = find_facts(claim, source);
  std::vector<Fact> missing;
  for (const Fact& fact : facts) {
    if (is_missing(claim, fact, source)) missing.push_back(fact);
  }
  if (missing.size() > most_swaps || facts.size() > most_facts) return {};

  std::vector<Proposal> proposals(missing.empty() ? 0 : 1);
  for (const Fact& fact : missing.empty() ? facts : missing) {
    std::vector<Proposal> rivals = Slot(claim, fact, source).rivals();
    if (missing.empty()) {
      proposals.insert(proposals.end(), rivals.begin(), rivals.end());
      continue;
    }
    for (const Proposal& so_far : std::exchange(proposals, {})) {
      for (const Proposal& rival : rivals) {
        proposals.push_back(so_far);
        proposals.back().swaps.push_back(rival.swaps[0]);
        proposals.back().gain += rival.gain;
      }
    }
  }
  std::ranges::stable_sort(proposals, std::greater(), &Proposal::gain);
  proposals.resize(std::min(proposals.size(), most_proposals));
  return proposals;
}

}  // namespace pith::check

#include "check/repair/swaps.h"

#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "base/strings.h"
#include "check/claim_signals.h"
#include "check/repair/candidate_ranker.h"
#include "document/document.h"

namespace pith::check {
namespace {

constexpr std::size_t most_proposals = 4;
constexpr double least_chance = 0.02;
/// A sentence with more facts wrong than this is past a small edit.
constexpr std::size_t most_swaps = 3;
/// The prior odds that a fact of the source was put in another's place.
constexpr double misplacement_odds = 0.02;
/// How much likelier a rival is for having a word of the claim's, as "Ana Ruiz" has of "Eva Ruiz".
constexpr double half_right = 12;

bool are_alike(std::string_view one, std::string_view other) {
  return is_part(one, other) || is_part(other, one);
}

/// Whether the name `brief` may be `full` cut short or spelled another way: "WHO", "Lib Dem",
/// "American" for "Americans". Both are keys.
bool is_alias(std::string_view brief, std::string_view full) {
  std::string initials = " ";
  full.remove_prefix(1);
  for (std::string_view rest = full; !rest.empty();) initials += take_until(rest, ' ').front();
  if (initials + ' ' == brief) return true;
  for (brief.remove_prefix(1); !brief.empty() && !full.empty();) {
    if (!take_until(full, ' ').starts_with(take_until(brief, ' ').substr(0, 4))) return false;
  }
  return brief.empty();
}

bool may_be_surname(const SourceFacts::Mention& mention) {
  return mention.fact.first + 1 == mention.whole.last && mention.use != Use::place &&
         mention.use != Use::thing;
}

/// The odds of one fact of a claim, and of each rival that the source could put in its place.
class SwapCandidates {
 public:
  SwapCandidates(const Phrase& claim, const Fact& fact, bool is_missing, SourceText& source,
                 const SourceFacts& source_facts)
      : claim_(claim),
        fact_(fact),
        source_(source),
        source_facts_(source_facts),
        key_(key_of(claim, fact)),
        numbers_(find_numbers(claim, source.dictionary().language())),
        by_item_(source_facts.items.size()),
        by_whole_(source_facts.items.size()),
        best_(source_facts.items.size()) {
    const CandidateRanker ranker(claim, fact, source, source_facts);
    const bool is_given = std::ranges::count(source_facts.items, key_, &SourceFacts::Item::key) > 0;
    for (const SourceFacts::Mention& mention : source_facts.mentions) {
      if (!ranker.admits(mention)) continue;
      double odds = ranker.odds(mention);
      if (!is_missing && is_own(mention, is_given)) {
        // The words around an age seldom tell whose it is: "the 24-year-old" may be anyone.
        own_ += mention.use == Use::age && use_of(claim, fact) == Use::age
                    ? odds / misplacement_odds
                    : odds;
        is_surname_ |= fact.last == fact.first + 1 && may_be_surname(mention) &&
                       mention.fact.first > mention.whole.first;
        continue;
      }
      if (!is_given && shares_an_end(mention)) {
        odds *= half_right / (!is_missing && is_blend(mention) ? misplacement_odds : 1);
      }
      others_ += odds;
      by_item_[mention.item] += odds;
      by_whole_[mention.whole_item] += odds;
      // The claim's way of writing numbers comes first.
      const double merit = odds * (is_written_alike(mention) ? 1e6 : 1);
      if (!mention.is_short && !is_claimed(mention) && merit > best_[mention.item].first) {
        best_[mention.item] = {merit, &mention};
      }
    }
  }

  /// The odds of the claim's own fact and of all its rivals, against a fact that the source lacks.
  double own() const { return own_; }
  double others() const { return others_; }

  /// A swap for each rival, with odds in place of its chance. The forms of one name count together,
  /// under the likeliest form.
  std::vector<Proposal> rivals() const {
    std::vector<std::size_t> items;
    for (std::size_t item = 0; item < best_.size(); ++item) {
      if (best_[item].second != nullptr && can_stand_alone(item)) items.push_back(item);
    }
    std::ranges::stable_sort(items, std::greater(), [&](std::size_t item) {
      // A surname is best replaced by a surname.
      return by_item_[item] * (is_surname_ && may_be_surname(*best_[item].second) ? 100 : 1);
    });
    std::vector<double> left = by_whole_;
    std::vector<Proposal> rivals;
    for (const std::size_t item :
         std::span(items).first(std::min(items.size(), 3 * most_proposals))) {
      double odds = 0;
      for (std::size_t whole = 0; whole < left.size(); ++whole) {
        if (left[whole] > 0 &&
            are_alike(source_facts_.items[item].key, source_facts_.items[whole].key)) {
          odds += std::exchange(left[whole], 0);
        }
      }
      if (odds > 0) rivals.push_back({{swap_for(*best_[item].second)}, odds});
    }
    return rivals;
  }

 private:
  bool is_own(const SourceFacts::Mention& mention, bool is_given) const {
    if (fact_.kind != SpanKind::name) return agrees(fact_, mention.fact);
    const std::string& form = source_facts_.items[mention.item].key;
    const std::string& whole = source_facts_.items[mention.whole_item].key;
    return are_alike(key_, whole) || (is_given ? form == key_ : is_part(form, key_)) ||
           is_alias(key_, whole) || is_alias(whole, key_);
  }

  /// Whether the claim has the number already, so that a swap would give it twice.
  bool is_claimed(const SourceFacts::Mention& mention) const {
    return std::ranges::any_of(numbers_, [&](const Fact& number) {
      return number.first != fact_.first && agrees(number, mention.fact);
    });
  }

  bool shares_an_end(const SourceFacts::Mention& mention) const {
    if (fact_.kind != SpanKind::name || fact_.last == fact_.first + 1) return false;
    const SourceFacts::Mention& form =
        source_facts_.mentions[source_facts_.items[mention.item].first_mention];
    const std::span<const Term> terms = source_.sentence(form.sentence).terms;
    return terms[form.fact.first].entry == claim_.terms[fact_.first].entry ||
           terms[form.fact.last - 1].entry == claim_.terms[fact_.last - 1].entry;
  }

  /// Whether the claim's name may be made of two others, as "Stuart Dowd" of Stuart Bell and of
  /// this Kenny Dowd. "President Dowd" and "Dowd Library" need not be.
  bool is_blend(const SourceFacts::Mention& mention) const {
    const auto is_common = [&](const Term& term) {
      return term->has(Role::opener) || source_.has_in_lower_case(term);
    };
    return fact_.last == fact_.first + 2 && mention.whole.last == mention.whole.first + 2 &&
           std::ranges::none_of(claim_.terms.subspan(fact_.first, 2), is_common);
  }

  bool is_written_alike(const SourceFacts::Mention& mention) const {
    const Phrase given = source_.sentence(mention.sentence);
    return given.has_digits(mention.fact.first) == claim_.has_digits(fact_.first);
  }

  /// Whether an item can be a name by itself. A surname can, but not the "Africa" of "South
  /// Africa".
  bool can_stand_alone(std::size_t index) const {
    const SourceFacts::Item& item = source_facts_.items[index];
    const Fact& fact = best_[index].second->fact;
    return item.mentions_alone > 0 || (is_surname_ && may_be_surname(*best_[index].second)) ||
           item.is_person || fact.last > fact.first + 1 || use_of(claim_, fact_) == Use::person;
  }

  Swap swap_for(const SourceFacts::Mention& mention) const {
    const Phrase phrase = source_.sentence(mention.sentence);
    Fact own = fact_;
    Fact given = mention.fact;
    // The claim keeps its own "%" or "$", unless it has the wrong currency.
    if (own.unit <= 1 || given.unit <= 1 || own.unit == given.unit) own.unit = given.unit = 0;
    Swap swap{range_of(claim_, own), document::unwrap(range_of(phrase, given).in(phrase.text))};
    if (swap.text.ends_with(".m") && own.last < claim_.terms.size()) swap.text += '.';
    if (swap.text.ends_with(".m.") && own.last == claim_.terms.size()) swap.text.pop_back();
    char& initial = swap.text.front();
    if (own.kind == SpanKind::number && is_letter(initial)) {
      initial = to_lower(initial);
      if (own.first == 0) initial = static_cast<char>(initial - 'a' + 'A');
    }
    return swap;
  }

  const Phrase& claim_;
  const Fact& fact_;
  SourceText& source_;
  const SourceFacts& source_facts_;
  std::string key_;
  std::vector<Fact> numbers_;  // All of the claim's.
  bool is_surname_ = false;
  double own_ = 0;
  double others_ = 0;
  std::vector<double> by_item_;
  std::vector<double> by_whole_;
  std::vector<std::pair<double, const SourceFacts::Mention*>> best_;  // By item.
};

void keep_likeliest(std::vector<Proposal>& proposals) {
  std::erase_if(proposals, [](const Proposal& one) { return one.chance < least_chance; });
  std::ranges::stable_sort(proposals, std::greater(), &Proposal::chance);
  proposals.resize(std::min(proposals.size(), most_proposals));
}

/// Each of `facts` is wrong, since the source lacks it.
Diagnosis swap_all(const Phrase& claim, std::span<const Fact> facts, SourceText& source,
                   const SourceFacts& source_facts) {
  std::vector<Proposal> proposals(1);
  for (const Fact& fact : facts) {
    const SwapCandidates candidates(claim, fact, true, source, source_facts);
    const std::vector<Proposal> rivals = candidates.rivals();
    for (const Proposal& so_far : std::exchange(proposals, {})) {
      for (const Proposal& rival : rivals) {
        proposals.push_back(so_far);
        proposals.back().swaps.push_back(rival.swaps[0]);
        proposals.back().chance *= rival.chance / (candidates.others() + 1);
      }
    }
    keep_likeliest(proposals);
  }
  return {std::move(proposals)};
}

/// The source has all of `facts`, but one may be in another's place.
Diagnosis swap_one(const Phrase& claim, std::span<const Fact> facts, SourceText& source,
                   const SourceFacts& source_facts) {
  std::vector<Proposal> proposals;
  double total = 1;
  for (const Fact& fact : facts) {
    const SwapCandidates candidates(claim, fact, false, source, source_facts);
    // The source has it in a form that is no mention, as "Britain" is of "UK".
    if (candidates.own() == 0) continue;
    const double scale = misplacement_odds / candidates.own();
    total += scale * (candidates.others() + 1);
    for (Proposal& rival : candidates.rivals()) {
      rival.chance *= scale;
      proposals.push_back(std::move(rival));
    }
  }
  for (Proposal& proposal : proposals) proposal.chance /= total;
  keep_likeliest(proposals);
  return {std::move(proposals), 1 / total};
}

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

Diagnosis diagnose(std::string_view sentence, bool is_title, SourceText& source,
                   const SourceFacts& source_facts) {
  constexpr std::size_t most_facts = 32;
  const std::vector<Term> terms = source.dictionary().read(sentence);
  const Phrase claim{sentence, terms};
  const std::vector<Fact> found = find_facts(claim, source, is_title);
  if (found.size() > most_facts) return {.chance_as_it_is = 1};
  std::vector<Fact> facts;
  std::vector<Fact> missing;
  for (const Fact& part : found) {
    Fact fact = part.kind == SpanKind::name ? whole_name(claim, part) : part;
    if (!facts.empty() && facts.back().kind != SpanKind::name) {
      fact.first = std::max(fact.first, facts.back().last);
    }
    if (facts.empty() || facts.back().last <= fact.first) facts.push_back(fact);
    const bool is_listed = !missing.empty() && missing.back().first == facts.back().first;
    if (!is_listed && is_missing(claim, part, source)) missing.push_back(facts.back());
  }
  // A lone first word may be no name at all, so another missing fact is the one to blame.
  if (missing.size() > 1 && missing[0].kind == SpanKind::name && missing[0].last == 1) {
    missing.erase(missing.begin());
  }
  if (missing.size() > most_swaps) return {};
  return missing.empty() ? swap_one(claim, facts, source, source_facts)
                         : swap_all(claim, missing, source, source_facts);
}

}  // namespace pith::check

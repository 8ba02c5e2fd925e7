#include "check/repair/candidate_ranker.h"

#include <algorithm>
#include <cmath>

#include "base/ascii.h"
#include "check/overlap.h"
#include "text/named_lists.h"

namespace pith::check {
namespace {

/// Words further than this from a fact say nothing more of it than their sentence does.
constexpr std::size_t reach = 24;

double fading(std::size_t distance) {
  return 1 / (1 + 0.25 * static_cast<double>(distance));
}

/// The word beside a fact, if only a space or a hyphen parts them.
const Entry* neighbour(const Phrase& phrase, const Fact& fact, bool before) {
  const std::size_t index = before ? fact.first - 1 : fact.last;
  const std::string_view gap = trim(phrase.gap(before ? fact.first : fact.last));
  const bool is_joined = gap.empty() || is_listed(gap, "- ' ’ % $ £ €");
  return index < phrase.terms.size() && is_joined ? phrase.terms[index].entry : nullptr;
}

bool is_content(const Entry* word) {
  return word != nullptr && !word->is_stop;
}

bool is_same(const Entry* one, const Entry* other) {
  return one != nullptr && other != nullptr && one->stem == other->stem;
}

/// Whether a scale or a suffix follows the digits: "4 million", "4m", "4th" or "1940s".
bool has_tail(const Phrase& phrase, const Fact& number) {
  const Term& last = phrase.terms[number.last - 1];
  return last->has_suffix || (number.last > number.first + 1 && last->has(Role::scale));
}

}  // namespace

CandidateRanker::CandidateRanker(const Phrase& claim, const Fact& fact, const SourceText& source,
                                 const SourceFacts& source_facts)
    : claim_(claim),
      fact_(fact),
      source_(source),
      source_facts_(source_facts),
      use_(use_of(claim, fact)) {
  std::vector<Term> others(claim.terms.begin(), claim.terms.begin() + fact.first);
  others.insert(others.end(), claim.terms.begin() + fact.last, claim.terms.end());
  shares_ = others.empty() ? std::vector<double>(source.size())
                           : Overlap({claim.text, others}, source).shares();
  best_share_ = std::max(std::ranges::max(shares_), 0.01);
  find_context_words();
  gather_item_features();
}

void CandidateRanker::find_context_words() {
  const std::size_t end = std::min(fact_.last + reach, claim_.terms.size());
  for (std::size_t index = fact_.first - std::min(fact_.first, reach); index < end; ++index) {
    const Term& term = claim_.terms[index];
    const bool is_before = index < fact_.first;
    if (term->is_stop || !source_.has(term) || (!is_before && index < fact_.last)) continue;
    const double rarity = 1 / std::sqrt(static_cast<double>(source_.count(term)));
    const std::size_t distance = is_before ? fact_.first - 1 - index : index - fact_.last;
    context_words_.push_back({term->stem, is_before, rarity * fading(distance)});
  }
}

void CandidateRanker::gather_item_features() {
  items_.resize(source_facts_.items.size());
  for (const SourceFacts::Mention& mention : source_facts_.mentions) {
    if (!admits(mention)) continue;
    const Phrase phrase = source_.sentence(mention.sentence);
    const auto has_same = [&](bool before) {
      return is_same(neighbour(claim_, fact_, before), neighbour(phrase, mention.whole, before));
    };
    ItemFeatures& overall = items_[mention.item];
    overall.best_share = std::max(overall.best_share, shares_[mention.sentence] / best_share_);
    overall.same_use |= mention.use == use_;
    overall.same_before |= has_same(true);
    overall.same_after |= has_same(false);
    overall.ends_a_phrase |= !is_content(neighbour(phrase, mention.whole, false));
    if (mention.is_short) continue;
    const auto words = phrase.terms.first(mention.fact.last).subspan(mention.fact.first);
    const auto has = [&](std::span<const Term> part) {
      const auto wanted = fact_.kind == SpanKind::name ? words.last(1) : words;
      const auto same = [](const Term& one, const Term& other) { return one.entry == other.entry; };
      return !wanted.empty() && has_run(part, wanted, same);
    };
    overall.is_claimed |=
        has(claim_.terms.first(fact_.first)) || has(claim_.terms.subspan(fact_.last));
  }
}

bool CandidateRanker::admits(const SourceFacts::Mention& mention) const {
  const bool both_months_or_weekdays = (fact_.value > 100) == (mention.fact.value > 100);
  if ((mention.fact.clock == Clock::none) != (fact_.clock == Clock::none)) return false;
  return mention.fact.kind == fact_.kind &&
         (fact_.kind != SpanKind::date || both_months_or_weekdays);
}

/// How near the claim's words stand to a mention: on their own side of it, and on the other.
std::array<double, 2> CandidateRanker::nearness(const Phrase& phrase,
                                                const SourceFacts::Mention& mention) const {
  const Fact& given = mention.fact;
  std::array<double, 2> sums{};
  const std::size_t end = std::min(given.last + reach, phrase.terms.size());
  for (const auto [stem, is_before, weight] : context_words_) {
    std::array<double, 2> best{};
    for (std::size_t index = given.first - std::min(given.first, reach); index < end; ++index) {
      const bool before = index < given.first;
      if (phrase.terms[index]->stem != stem || (!before && index < given.last)) continue;
      const std::size_t distance = before ? std::max(mention.whole.first, index + 1) - index - 1
                                          : index - std::min(mention.whole.last, index);
      double& side = best.at(before == is_before ? 0 : 1);
      side = std::max(side, fading(distance));
    }
    sums[0] += weight * best[0];
    sums[1] += weight * std::max(best[1] - best[0], 0.0);
  }
  return sums;
}

/// How well the three words on one side of the blank match the source's, from its word `other` on.
double CandidateRanker::agreement(const Phrase& phrase, std::size_t other, bool before) const {
  double sum = 0;
  for (std::size_t distance = 0; distance < 3; ++distance) {
    const std::size_t own = before ? fact_.first - 1 - distance : fact_.last + distance;
    const std::size_t given = before ? other - distance : other + distance;
    if (own >= claim_.terms.size() || given >= phrase.terms.size()) {
      return sum + (own >= claim_.terms.size() && given >= phrase.terms.size() ? 0.3 : 0);
    }
    if (claim_.terms[own]->stem != phrase.terms[given]->stem) break;
    sum += claim_.terms[own]->is_stop ? 0.5 : 1;
  }
  return sum;
}

CandidateRanker::KindFeatures CandidateRanker::name_features(
    const SourceFacts::Mention& mention) const {
  const Fact& given = mention.fact;
  const SourceFacts::Item& item = source_facts_.items[mention.item];
  const bool is_long = mention.is_short || given.last > given.first + 1;
  const bool is_titled = fact_.first > 0 && claim_.terms[fact_.first - 1]->is_title;
  const bool ends_a_phrase = !is_content(neighbour(claim_, fact_, false));
  return {{{"ends_longer_name", given.first > mention.whole.first},
           {"starts_longer_name", given.last < mention.whole.last},
           {"surname_for_full_name", mention.is_short},
           {"share_alone", static_cast<double>(item.mentions_alone) / item.mentions},
           {"several_words", is_long},
           {"over_two_words", given.last > given.first + 2},
           {"lone_first_word", mention.whole.last == 1 && item.mentions == 1},
           {"person_for_non_person", item.is_person && (use_ == Use::place || use_ == Use::thing)},
           {"person_for_person", item.is_person && use_ == Use::person},
           {"long_after_title", is_long && is_titled},
           {"long_after_content_word", is_long && is_content(neighbour(claim_, fact_, true))},
           {"never_ends_phrase", ends_a_phrase && !items_[mention.item].ends_a_phrase}}};
}

CandidateRanker::KindFeatures CandidateRanker::number_features(
    const SourceFacts::Mention& mention) const {
  const Phrase phrase = source_.sentence(mention.sentence);
  const Fact& given = mention.fact;
  const Entry* own_before = neighbour(claim_, fact_, true);
  const Entry* own_next = neighbour(claim_, fact_, false);
  const bool wants_year = own_before != nullptr && !is_content(own_next) &&
                          is_listed(own_before->spelling, named_list("year_prepositions"));
  const bool wants_digits = claim_.has_digits(fact_.first);
  return {{{"same_unit", fact_.unit != 0 && fact_.unit == given.unit},
           {"other_unit", fact_.unit != given.unit},
           {"other_suffix", has_tail(claim_, fact_) != has_tail(phrase, given)},
           {"weak_number", given.weak},
           {"other_notation", wants_digits != phrase.has_digits(given.first)},
           {"is_year", given.is_year},
           {"wants_year", wants_year},
           {"year_for_year", wants_year && given.is_year},
           {"too_old_for_age", use_ == Use::age && given.value > 110},
           {"same_next_word",
            is_content(own_next) && is_same(own_next, neighbour(phrase, given, false))},
           {"misses_use", use_ != Use::plain && mention.use != use_},
           {"age_for_age", use_ == Use::age && mention.use == use_}}};
}

CandidateRanker::Features CandidateRanker::features(const SourceFacts::Mention& mention) const {
  const auto& [index, whole_item, sentence, given, whole, use, is_short] = mention;
  const Phrase phrase = source_.sentence(sentence);
  const SourceFacts::Item& item = source_facts_.items[index];
  const ItemFeatures& overall = items_[index];
  const auto share = [&](std::size_t at) { return at < shares_.size() ? shares_[at] : 0; };
  const auto same_mark = [&](std::size_t own, std::size_t other) {
    const std::string_view mark = trim(claim_.gap(own));
    return !mark.empty() && mark == trim(phrase.gap(other)) ? 1 : 0;
  };
  const auto [near, near_across] = nearness(phrase, mention);
  const double before = agreement(phrase, whole.first - 1, true);
  const double after = agreement(phrase, whole.last, false);
  const Entry* own_next = neighbour(claim_, fact_, false);
  Features features{
      {{"bias", 1},
       {"sentence_share", share(sentence)},
       {"relative_share", share(sentence) / best_share_},
       {"adjacent_share", std::max(share(sentence - 1), share(sentence + 1)) / best_share_},
       {"nearness", std::sqrt(near)},
       {"nearness_across", std::sqrt(near_across)},
       {"agreement_before", before},
       {"agreement_after", after},
       {"agreement_both_sides", std::min({before, after, 1.0})},
       {"same_punctuation",
        same_mark(fact_.first, whole.first) + same_mark(fact_.last, whole.last)},
       {"other_next_word",
        is_content(own_next) && !is_same(own_next, neighbour(phrase, whole, false))},
       {"same_use", use == use_ && use != Use::plain},
       {"other_use", use != use_},
       {"item_already_claimed", overall.is_claimed},
       {"item_best_share", overall.best_share},
       {"item_same_use", use_ != Use::plain && overall.same_use},
       {"item_same_word_before", overall.same_before},
       {"item_same_word_after", overall.same_after},
       {"item_log_mentions", std::log(item.mentions)},
       {"item_earliness", fading(source_facts_.mentions[item.first_mention].sentence)}}};
  const bool is_name = fact_.kind == SpanKind::name;
  std::ranges::copy_backward(is_name ? name_features(mention) : number_features(mention),
                             features.end());
  return features;
}

double CandidateRanker::odds(const SourceFacts::Mention& mention) const {
  const Features values = features(mention);
  if (fact_.kind == SpanKind::name) {
    static const LinearModel model("name_candidates", values);
    return std::exp(model(values));
  }
  static const LinearModel model("number_candidates", values);
  return std::exp(model(values));
}

}  // namespace pith::check

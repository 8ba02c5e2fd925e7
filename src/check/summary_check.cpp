#include "check/summary_check.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "check/repair/confirmation.h"
#include "check/repair/edits.h"
#include "check/repair/shortening.h"
#include "check/verdict.h"
#include "document/document.h"
#include "text/code_points.h"
#include "text/language.h"
#include "text/words.h"

namespace pith::check {
namespace {

/// A fact is called misplaced if the candidate ranker gives a swap this chance.
constexpr double sure_misplacement = 0.9;
/// A whole sentence goes only at this share of false alarms, since losing a true sentence is worse
/// than keeping a flagged one.
constexpr double false_removals = 0.05;

const std::string& longest_text(const CheckInput& input) {
  const auto size = [](const Document& document) { return document.text.size(); };
  if (input.documents.empty()) throw Error("the source is empty, so nothing can be checked");
  return std::ranges::max_element(input.documents, {}, size)->text;
}

Dictionary& dictionary_for(const CheckInput& input, std::string_view language,
                           Dictionaries& dictionaries) {
  if (language.empty()) language = detect_language(longest_text(input));
  if (language.empty()) language = detect_language(input.summary);
  const auto found = dictionaries.find(language);
  return found != dictionaries.end() ? found->second
                                     : dictionaries.emplace(language, language).first->second;
}

/// The name of the text's language, unless it may be English. A few words tell too little, unless
/// their letters do.
std::string_view foreign_language(std::string_view text, std::string_view detected) {
  if (!detected.empty()) return detected == "en" ? "" : language_name(detected);
  std::size_t letters = 0;
  std::size_t foreign_letters = 0;
  for (std::size_t at = 0; at < text.size() && letters < 1000;) {
    const char32_t character = text::next_code_point(text, at);
    letters += is_alphabetic(character) ? 1 : 0;
    foreign_letters += is_alphabetic(character) && character >= 0x80 ? 1 : 0;
  }
  return letters > 400 || foreign_letters * 20 > letters ? "this language" : "";
}

/// The summary's language, if it is not the source's. Names alone can make a short English sentence
/// look foreign, so it must also have little in common with the source.
std::string_view other_language(const std::string& summary, SourceText& source) {
  const std::string_view name = foreign_language(summary, detect_language(summary));
  if (name.empty()) return {};
  const std::vector<Term> terms = source.dictionary().read(summary);
  const auto is_known = [&](const Term& term) { return source.has(term); };
  return 2 * std::ranges::count_if(terms, is_known) > std::ssize(terms) ? "" : name;
}

}  // namespace

SummaryCheck::SummaryCheck(const CheckInput& input, std::string_view language,
                           Dictionaries& dictionaries, std::optional<Entailment::Kind> model)
    : summary_(input.summary),
      plain_(summary_),
      source_(input.documents, dictionary_for(input, language, dictionaries)),
      model_(model) {
  if (source_.size() == 0) throw Error("the source is empty, so nothing can be checked");
  if (count_words(summary_) == 0) throw Error("the summary is empty, so there is nothing to check");
  if (model_) {
    std::string_view foreign =
        foreign_language(longest_text(input), source_.dictionary().language());
    if (foreign.empty() && language.empty()) foreign = other_language(plain_.text(), source_);
    if (!foreign.empty()) {
      note_ = fmt::format("the entailment model cannot read {}", foreign);
      model_.reset();
    }
  }
  const std::vector<ClaimPlace> ranges = find_claims(plain_.text(), source_.dictionary());
  // Each claim takes a pass over the source, in which a sentence costs as much as a few words.
  const std::size_t words = std::max(source_.words(), 8 * source_.size());
  if (ranges.size() * words > 300'000'000) {
    throw Error(
        fmt::format("{} claims times a source of about {} words is past the limit of 300 million",
                    ranges.size(), words),
        "check the summary in parts");
  }
  for (const ClaimPlace& place : ranges) {
    const std::string_view text = place.range.in(plain_.text());
    if (place.kind == ClaimPlace::Kind::subject && is_mere_subject(text, source_)) continue;
    PendingClaim pending = pending_for(text, place);
    if (place.kind == ClaimPlace::Kind::label && pending.claim.signals.missing_numbers == 0)
      continue;
    places_.push_back(place);
    claims_.push_back(std::move(pending));
  }
  if (claims_.empty()) throw Error("the summary is only a preamble, so there is nothing to check");
}

/// `text` stands at `place`, or would after a swap.
PendingClaim SummaryCheck::pending_for(std::string_view text, const ClaimPlace& place) {
  // Under a label, even a copy may say something else.
  const bool may_copy = !model_ || place.lead.empty() || place.kind == ClaimPlace::Kind::row;
  if (!may_copy) return gather_signals(text, place, source_, model_);
  std::optional<std::size_t> original = find_original(text, source_, model_.has_value());
  // A copy may have kept the source's own marks.
  const std::string_view marked = plain_.place_with_marks(place.range).in(summary_);
  if (!original && text == place.range.in(plain_.text()) && marked != text) {
    original = find_original(marked, source_, model_.has_value());
  }
  if (!original) return gather_signals(text, place, source_, model_);
  return {{.text = std::string(text),
           .begin = place.range.begin,
           .end = place.range.end,
           .evidence = {source_.cite(*original)},
           .signals = {.copied = 1, .verbatim = true}}};
}

std::vector<PendingClaim*> SummaryCheck::claims() {
  std::vector<PendingClaim*> all;
  all.reserve(claims_.size());
  for (std::size_t index = 0; index < claims_.size(); ++index) {
    if (claims_[index].pair) mark_misplaced_fact(index);
    all.push_back(&claims_[index]);
  }
  return all;
}

std::string_view SummaryCheck::text_of(std::size_t claim) const {
  return places_[claim].range.in(plain_.text());
}

const Diagnosis& SummaryCheck::diagnosis_of(std::size_t claim) {
  if (!source_facts_) source_facts_.emplace(source_);
  if (!diagnoses_.contains(claim)) {
    diagnoses_[claim] =
        diagnose(text_of(claim), places_[claim].is_title(), source_, *source_facts_);
  }
  return diagnoses_[claim];
}

/// Looks for a fact of the source that stands in another's place. An entailment model often misses
/// these, since it accepts most names and numbers that its premise has.
void SummaryCheck::mark_misplaced_fact(std::size_t index) {
  Claim& claim = claims_[index].claim;
  if (claim.signals.missing_facts > 0) return;
  const std::vector<Proposal>& proposals = diagnosis_of(index).proposals;
  if (proposals.empty()) return;
  claim.signals.misplacement = proposals.front().chance;
  if (proposals.front().chance < sure_misplacement) return;
  claim.signals.misplaced = true;
  const SentenceRange range = proposals.front().swaps.front().range;
  claim.spans = {
      {std::string(range.in(text_of(index))), claim.begin + range.begin, claim.begin + range.end}};
}

std::vector<PendingClaim*> SummaryCheck::judge(const CheckOptions& options) {
  const double limit = options.threshold.value_or(
      model_ ? flag_limit(*model_, claims_.size(), options.false_alarms) : 0);
  std::vector<PendingClaim*> unlocated;
  for (PendingClaim& pending : claims_) {
    Claim& claim = pending.claim;
    claim.verdict = verdict_of(claim, limit);
    // New wording is no finding where the claim passes, or where a fact is to blame.
    std::erase_if(claim.spans, [&](const Span& span) {
      return claim.verdict == Verdict::supported ||
             (span.kind == SpanKind::words &&
              (claim.signals.missing_facts > 0 || claim.verdict == Verdict::doubtful));
    });
    if (claim.is_flagged() && claim.signals.missing_facts == 0) unlocated.push_back(&pending);
  }
  return unlocated;
}

std::vector<PendingClaim*> SummaryCheck::repairs(Fix fix) {
  std::vector<PendingClaim*> all;
  for (std::size_t index = 0; index < claims_.size(); ++index) {
    if (!claims_[index].claim.is_flagged()) continue;
    std::vector<PendingClaim>& swapped = swapped_[index];
    for (const Proposal& proposal : diagnosis_of(index).proposals) {
      swapped.push_back(pending_for(proposal.applied_to(text_of(index)), places_[index]));
    }
    for (PendingClaim& pending : swapped) all.push_back(&pending);
    std::vector<PendingClaim>& shortened = shortened_[index];
    if (fix == Fix::swap || !model_ || places_[index].kind != ClaimPlace::Kind::sentence) continue;
    const std::vector<Term> terms = source_.dictionary().read(text_of(index));
    for (const std::string& text : shortenings({text_of(index), terms})) {
      shortened.push_back(pending_for(text, places_[index]));
    }
    for (PendingClaim& pending : shortened) all.push_back(&pending);
  }
  return all;
}

bool SummaryCheck::is_surely_false(const Claim& claim) const {
  return !model_ || !claim.signals.entailment ||
         claim.score < flag_limit(*model_, claims_.size(), false_removals);
}

void SummaryCheck::edit(Assessment& assessment, Fix fix) const {
  const auto place_of = [](const Citation& citation) {
    return std::pair(citation.source, citation.begin);
  };
  std::set<std::pair<std::size_t, std::size_t>> told;  // Source sentences that the summary gives.
  for (const Claim& claim : assessment.claims) {
    if (!claim.is_flagged() && claim.signals.copied > 0.3 && !claim.evidence.empty()) {
      told.insert(place_of(claim.evidence.front()));
    }
  }
  std::size_t removed = 0;
  for (std::size_t index = 0; index < assessment.claims.size(); ++index) {
    const Claim& claim = assessment.claims[index];
    const auto add = [&](EditKind kind, SentenceRange range, std::string after) {
      assessment.edits.push_back(
          {kind, index, range.begin, range.end, std::string(range.in(summary_)), std::move(after)});
    };
    if (!claim.is_flagged()) continue;
    const auto shorter =
        std::ranges::find_if(shortened_.at(index), is_confirmed, &PendingClaim::claim);
    if (const Proposal* proposal =
            confirmed_swap(claim, diagnoses_.at(index), swapped_.at(index))) {
      const std::size_t begin = places_[index].range.begin;
      for (const auto& [range, text] : proposal->swaps) {
        const SentenceRange place{begin + range.begin, begin + range.end};
        add(EditKind::swap, plain_.place_of(place), text + plain_.marks_in(place));
      }
    } else if (shorter != shortened_.at(index).end()) {
      add(EditKind::replace, {claim.begin, claim.end}, shorter->claim.text);
    } else if (fix == Fix::all ||
               (fix == Fix::replace && places_[index].kind == ClaimPlace::Kind::sentence &&
                is_surely_false(claim))) {
      const Citation evidence = claim.evidence.empty() ? source_.cite(0) : claim.evidence.front();
      const bool is_all_that_is_left = removed + 1 == assessment.claims.size();
      if ((!claim.evidence.empty() && told.insert(place_of(evidence)).second) ||
          is_all_that_is_left) {
        add(EditKind::replace, {claim.begin, claim.end}, evidence.text);
      } else {
        add(EditKind::remove, {claim.begin, claim.end}, "");
        ++removed;
      }
    }
  }
  assessment.fixed = apply_edits(summary_, assessment.edits);
}

Assessment SummaryCheck::conclude(Fix fix) {
  Assessment assessment{.note = note_};
  for (const PendingClaim& pending : claims_) {
    Claim& claim = assessment.claims.emplace_back(pending.claim);
    const SentenceRange whole = plain_.place_with_marks({claim.begin, claim.end});
    claim.begin = whole.begin;
    claim.end = whole.end;
    claim.text = document::unwrap(whole.in(summary_));
    for (Span& span : claim.spans) {
      const SentenceRange place = plain_.place_of({span.begin, span.end});
      span = {std::string(place.in(summary_)), place.begin, place.end, span.kind};
    }
    if (pending.pair && !claim.signals.entailment) {
      assessment.note =
          "a sentence is too long for the entailment model, or in letters that it lacks";
    }
  }
  sum_up(assessment, model_);
  if (fix != Fix::none) edit(assessment, fix);
  return assessment;
}

}  // namespace pith::check

#include "check/claim_signals.h"

#include <algorithm>
#include <set>

#include "base/ascii.h"
#include "check/detokenize.h"
#include "check/facts/names.h"
#include "check/hedges.h"
#include "check/overlap.h"
#include "check/passages.h"
#include "document/document.h"
#include "text/characters.h"
#include "text/code_points.h"

namespace pith::check {
namespace {

constexpr std::size_t close_words = 120;
constexpr std::size_t most_evidence = 3;
/// A further sentence is evidence if it accounts for this much more of the claim.
constexpr double least_gain = 0.08;

/// The text without what a copy may change: case, spaces, quotation marks and the full stop.
std::string bare(std::string_view text) {
  std::string kept;
  const std::string folded = fold_text(text);
  for (std::size_t at = 0; at < folded.size();) {
    const auto [character, size] = code_point_at(folded, at);
    if (!is_blank(character) && !is_among(character, U"\"'`‘’“”")) kept.append(folded, at, size);
    at += size;
  }
  if (kept.ends_with('.')) kept.pop_back();
  return kept;
}

bool is_copy(const Phrase& claim, const Phrase& given) {
  return std::ranges::equal(claim.terms, given.terms, {}, &Term::entry, &Term::entry) &&
         bare(claim.text) == bare(given.text);
}

/// How many of the first words are a title, or a label before a colon.
std::size_t label_size(const Phrase& phrase, bool is_title) {
  constexpr std::size_t longest_label = 6;
  for (std::size_t index = 0; index < phrase.terms.size(); ++index) {
    const Term& term = phrase.terms[index];
    if (!phrase.is_capitalized(index) && !term->is_stop && term->digits.empty()) return 0;
    const bool ends = phrase.gap(index + 1).starts_with(": ") && index < longest_label;
    if (ends && !is_title) return index + 1;
  }
  return is_title ? phrase.terms.size() : 0;
}

/// Marks the facts and the other content words that the source lacks. `plain` is the sentence
/// detokenized, which leaves out false words such as the "n" of "did n't".
void mark_spans(const Phrase& phrase, const Phrase& plain, bool is_title, SourceText& source,
                Claim& claim) {
  const auto mark = [&](SentenceRange range, SpanKind kind) {
    claim.spans.push_back({std::string(range.in(phrase.text)), claim.begin + range.begin,
                           claim.begin + range.end, kind});
  };
  std::vector<bool> is_new;
  std::set<const Entry*> words;
  for (const Term& term : plain.terms) words.insert(term.entry);
  for (const Term& term : phrase.terms) {
    is_new.push_back(!term->is_stop && !source.has(term) && words.contains(term.entry));
  }
  if (!is_title) std::fill_n(is_new.begin(), label_size(phrase, false), false);
  std::vector<bool> is_loose = is_new;
  for (const Fact& fact : find_facts(phrase, source, is_title)) {
    const bool missing = is_missing(phrase, fact, source);
    if (missing) mark(range_of(phrase, fact), fact.kind);
    claim.signals.missing_numbers += missing && fact.kind != SpanKind::name ? 1 : 0;
    if (!missing && fact.kind == SpanKind::name) continue;
    std::fill(is_loose.begin() + fact.first, is_loose.begin() + fact.last, false);
    if (!missing) std::fill(is_new.begin() + fact.first, is_new.begin() + fact.last, false);
  }
  claim.signals.missing_facts = static_cast<int>(claim.spans.size());
  claim.signals.new_words = static_cast<int>(std::ranges::count(is_new, true));
  for (std::size_t first = 0, last = 0; first < is_loose.size(); first = last + 1) {
    for (last = first; last < is_loose.size() && is_loose[last];) ++last;
    if (last > first)
      mark({phrase.terms[first].begin, phrase.terms[last - 1].end}, SpanKind::words);
  }
  std::ranges::stable_sort(claim.spans, {}, &Span::begin);
}

/// A near copy is first set beside its original alone, where one wrong word stands out. A
/// paraphrase needs several sentences from the start, and a T5 can use more of them than the
/// classifier, which was trained on single sentences.
std::vector<std::size_t> close_passage(const Overlap& overlap, std::vector<std::size_t> evidence,
                                       Entailment::Kind model) {
  if (overlap.copied() > 0.05 && !evidence.empty()) return evidence;
  evidence.clear();
  for (const auto& choice :
       overlap.cover(model == Entailment::Kind::classifier ? 3 : 8, close_words)) {
    evidence.push_back(choice.sentence);
  }
  return evidence;
}

}  // namespace

std::vector<Fact> find_facts(const Phrase& phrase, SourceText& source, bool is_title) {
  std::vector<Fact> facts = find_numbers(phrase, source.dictionary().language());
  std::erase_if(facts, [](const Fact& fact) { return fact.weak; });
  std::vector<bool> taken(phrase.terms.size());
  for (const Fact& fact : facts)
    std::fill(taken.begin() + fact.first, taken.begin() + fact.last, true);
  std::fill_n(taken.begin(), label_size(phrase, is_title), true);
  for (const Fact& name : find_names(phrase, source)) {
    const auto last = taken.begin() + name.last;
    if (std::find(taken.begin() + name.first, last, true) == last) facts.push_back(name);
  }
  std::ranges::sort(facts, {}, &Fact::first);
  return facts;
}

bool is_missing(const Phrase& phrase, const Fact& fact, SourceText& source) {
  if (fact.kind == SpanKind::name) return is_missing_name(phrase, fact, source);
  if (source.gives(fact)) return false;
  // A small number word is the summary's own count if the source lacks the words after it, as in
  // "two main topics".
  if (fact.kind != SpanKind::number || phrase.has_digits(fact.first) || fact.value > 10)
    return true;
  bool counts = false;
  for (std::size_t index = fact.last;
       index < std::min(fact.last + 2, phrase.terms.size()) && trim(phrase.gap(index)).empty();
       ++index) {
    if (phrase.terms[index]->is_stop) continue;
    if (source.has(phrase.terms[index])) return true;
    counts = true;
  }
  return !counts;
}

SentenceRange range_of(const Phrase& phrase, const Fact& fact) {
  SentenceRange range{phrase.terms[fact.first].begin, phrase.terms[fact.last - 1].end};
  const std::string_view symbol = symbol_of(fact.unit);
  if (fact.unit > 1 && phrase.gap(fact.first).ends_with(symbol)) range.begin -= symbol.size();
  for (const std::string_view minus : {"-", "−"}) {
    if (fact.sign < 0 && phrase.text.substr(0, range.begin).ends_with(minus))
      range.begin -= minus.size();
  }
  // The last stop of "p.m." is the time's, unless it also ends the sentence.
  const bool is_dotted = fact.clock != Clock::none && phrase.is_word(fact.last - 1, "m");
  if (is_dotted && fact.last < phrase.terms.size() && phrase.gap(fact.last).starts_with('.'))
    ++range.end;
  if (fact.unit == 1 && phrase.gap(fact.last).starts_with(symbol)) range.end += symbol.size();
  return range;
}

std::optional<std::size_t> find_original(std::string_view text, SourceText& source,
                                         bool doubts_items) {
  const std::string plain_text = detokenize(text);
  const std::vector<Term> plain_terms = source.dictionary().read(plain_text);
  const std::vector<Term> terms = source.dictionary().read(text);
  for (std::size_t sentence = 0; sentence < source.size(); ++sentence) {
    const Phrase given = source.sentence(sentence);
    if (!is_copy({text, terms}, given) && !is_copy({plain_text, plain_terms}, given)) continue;
    const SourceText::Setting setting = source.setting(sentence);
    const bool is_item = setting.kind == BlockKind::list_item && setting.lead;
    if (!is_under_doubt(sentence, source) && !(is_item && doubts_items)) return sentence;
  }
  return std::nullopt;
}

PendingClaim gather_signals(std::string_view text, const ClaimPlace& place, SourceText& source,
                            std::optional<Entailment::Kind> model) {
  const std::string plain_text = detokenize(text);
  const std::vector<Term> plain_terms = source.dictionary().read(plain_text);
  const std::vector<Term> terms = source.dictionary().read(text);
  const Phrase phrase{text, terms};
  const Phrase plain{plain_text, plain_terms};
  const std::size_t offset = place.range.begin;
  PendingClaim pending{{std::string(text), offset, offset + text.size()}};
  Claim& claim = pending.claim;
  const Overlap overlap(plain, source);
  claim.signals.copied = overlap.copied();
  // The source may be tokenized too, and then the claim matches better as it was written.
  if (plain_terms.size() != terms.size() || plain_text.find("n't") != npos) {
    claim.signals.copied = std::max(claim.signals.copied, Overlap(phrase, source).copied());
  }
  const std::vector<Term> lead_terms = source.dictionary().read(place.lead);
  if (is_plain_statement(plain) && is_plain_statement({place.lead, lead_terms})) {
    claim.signals.hedged = hedged_share(plain, overlap, source);
  }
  mark_spans(phrase, plain, place.is_title(), source, claim);
  std::vector<std::size_t> evidence;
  for (const Overlap::Choice& choice : overlap.cover(most_evidence, close_words)) {
    if (choice.gain <= (evidence.empty() ? 0 : least_gain)) continue;
    evidence.push_back(choice.sentence);
    claim.evidence.push_back(source.cite(choice.sentence));
  }
  if (!model) return pending;
  const std::vector<std::size_t> close = close_passage(overlap, std::move(evidence), *model);
  std::vector<Phrase> sentences;
  sentences.reserve(close.size());
  for (const std::size_t index : close) sentences.push_back(source.sentence(index));
  pending.pair = {premise_of(close, plain, source),
                  hypothesis_of(recased(plain, sentences), place, source)};
  pending.wide_premise = premise_of(wide_passage(overlap, source), plain, source);
  pending.needs_second_look = source.is_conversation();
  return pending;
}

}  // namespace pith::check

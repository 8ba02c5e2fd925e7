#include "check/inspection.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "check/claims.h"
#include "check/judge.h"
#include "io/ascii.h"
#include "text/code_points.h"
#include "text/language.h"
#include "text/words.h"

namespace pith::check {
namespace {

/// A whole sentence goes only if the model is this sure against it, since false alarms lie mostly
/// just under the threshold, and losing a true sentence is worse than keeping a flagged one.
constexpr double replace_below = 0.15;

bool is_surely_false(const Claim& claim) {
  return claim.score < replace_below || claim.signals.missing_facts > 0 ||
         claim.signals.contradiction > sure_contradiction;
}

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
  if (detected == "en") return {};
  std::size_t letters = 0;
  std::size_t foreign_letters = 0;
  for (std::size_t at = 0; at < text.size() && letters < 1000;) {
    const auto [character, size] = code_point_at(text, at);
    letters += is_alphabetic(character) ? 1 : 0;
    foreign_letters += is_alphabetic(character) && size > 1 ? 1 : 0;
    at += size;
  }
  if (!detected.empty()) return language_name(detected);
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

std::string apply_edits(const std::string& summary, std::span<const Edit> edits) {
  std::string fixed;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    if (edit.begin > done) fixed.append(summary, done, edit.begin - done);
    fixed += edit.after;
    done = edit.end;
    if (edit.kind != EditKind::remove) continue;
    // A sentence that had a line to itself takes the line along, with its bullet.
    const std::size_t line = fixed.rfind('\n') + 1;
    const bool starts_line =
        std::ranges::none_of(fixed.substr(line),
                             [](char byte) { return io::is_letter(byte) || (byte & 0x80) != 0; }) ||
        io::trim(fixed.substr(line)) == "•";
    done = std::min(summary.find_first_not_of(" \t\r", done), summary.size());
    if (done < summary.size() && summary[done] != '\n') continue;
    fixed.resize(starts_line ? line : fixed.find_last_not_of(' ') + 1);
    if (starts_line && done < summary.size()) ++done;
  }
  fixed.append(summary, done);
  while (fixed.ends_with('\n') && !summary.ends_with('\n')) fixed.pop_back();
  return fixed;
}

}  // namespace

Inspection::Inspection(const CheckInput& input, std::string_view language,
                       Dictionaries& dictionaries, std::optional<Entailment::Kind> model)
    : summary_(input.summary),
      source_(input.documents, dictionary_for(input, language, dictionaries)),
      model_(model) {
  if (source_.size() == 0) throw Error("the source is empty, so nothing can be checked");
  if (count_words(summary_) == 0) throw Error("the summary is empty, so there is nothing to check");
  if (model_) {
    std::string_view foreign =
        foreign_language(longest_text(input), source_.dictionary().language());
    if (foreign.empty() && language.empty()) foreign = other_language(summary_, source_);
    if (!foreign.empty()) {
      note_ = fmt::format("the entailment model cannot read {}", foreign);
      model_.reset();
    }
  }
  for (const SentenceRange range : find_claims(summary_, source_.dictionary())) {
    inquiries_.push_back(inquire(range.in(summary_), range.begin, source_, model_));
  }
  if (inquiries_.empty())
    throw Error("the summary is only a preamble, so there is nothing to check");
}

std::vector<Inquiry*> Inspection::claims() {
  std::vector<Inquiry*> all;
  for (Inquiry& inquiry : inquiries_) all.push_back(&inquiry);
  return all;
}

std::vector<Inquiry*> Inspection::repairs() {
  for (std::size_t index = 0; index < inquiries_.size(); ++index) {
    const Claim& claim = inquiries_[index].claim;
    if (!claim.is_flagged()) continue;
    const std::string_view text = SentenceRange{claim.begin, claim.end}.in(summary_);
    for (Proposal& proposal : propose_swaps(text, source_)) {
      Inquiry inquiry = inquire(proposal.applied_to(text), claim.begin, source_, model_);
      repairs_.push_back({index, std::move(proposal), std::move(inquiry)});
    }
  }
  std::vector<Inquiry*> all;
  for (Repair& repair : repairs_) all.push_back(&repair.inquiry);
  return all;
}

const Inspection::Repair* Inspection::confirmed_repair(std::size_t claim) const {
  const Signals& before = inquiries_[claim].claim.signals;
  const Repair* best = nullptr;
  double best_merit = 0;
  for (const Repair& repair : repairs_) {
    const Claim& after = repair.inquiry.claim;
    if (repair.claim != claim || after.signals.missing_facts > 0) continue;
    const double entailment = after.signals.verbatim ? 1 : after.signals.entailment.value_or(0);
    // A fact that the source does have may be right, so its rival must be far more convincing.
    const double needed = before.missing_facts > 0 ? 0 : before.entailment.value_or(0) + 0.3;
    if (entailment < std::max(needed, 0.6)) continue;
    // A model accepts almost any number that its premise has, so the wording counts for more.
    const double merit = entailment + 0.4 * repair.proposal.gain;
    if (merit <= best_merit) continue;
    best = &repair;
    best_merit = merit;
  }
  return best;
}

void Inspection::edit(Assessment& assessment, Fix fix) const {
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
    const auto add = [&](EditKind kind, std::size_t begin, std::size_t end, std::string after) {
      assessment.edits.push_back(
          {kind, index, begin, end, summary_.substr(begin, end - begin), std::move(after)});
    };
    if (!claim.is_flagged()) continue;
    if (const Repair* repair = confirmed_repair(index)) {
      for (const auto& [range, text] : repair->proposal.swaps) {
        add(EditKind::swap, claim.begin + range.begin, claim.begin + range.end, text);
      }
    } else if (fix == Fix::all || is_surely_false(claim)) {
      const Citation evidence = claim.evidence.empty() ? source_.cite(0) : claim.evidence.front();
      const bool is_all_that_is_left = removed + 1 == assessment.claims.size();
      if ((!claim.evidence.empty() && told.insert(place_of(evidence)).second) ||
          is_all_that_is_left) {
        add(EditKind::replace, claim.begin, claim.end, evidence.text);
      } else {
        add(EditKind::remove, claim.begin, claim.end, "");
        ++removed;
      }
    }
  }
  assessment.fixed = apply_edits(summary_, assessment.edits);
}

Assessment Inspection::conclude(Fix fix) {
  Assessment assessment{.note = note_};
  for (const Inquiry& inquiry : inquiries_) {
    assessment.claims.push_back(inquiry.claim);
    if (inquiry.question && !inquiry.claim.signals.entailment) {
      assessment.note =
          "a sentence is too long for the entailment model, or in letters that it lacks";
    }
  }
  sum_up(assessment);
  if (fix != Fix::none) edit(assessment, fix);
  return assessment;
}

}  // namespace pith::check

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/claim_signals.h"
#include "check/claims.h"
#include "check/plain_summary.h"
#include "check/repair/swaps.h"
#include "pith/check.h"

namespace pith::check {

/// A dictionary for each language met so far. Use one set a thread.
using Dictionaries = std::map<std::string, Dictionary, std::less<>>;

enum class Fix {
  none,
  swap,
  replace,  ///< Failing a swap, a flagged sentence is cut short, or goes if it is surely false.
  all       ///< No flagged sentence stays.
};

/// One summary under check. Call claims(), judge(), repairs() and conclude() in that order, and
/// give a Verifier the claims that each returns before going on.
class SummaryCheck {
 public:
  /// Throws if either text has nothing to check. It refers to `input` and `dictionaries`.
  SummaryCheck(const CheckInput& input, std::string_view language, Dictionaries& dictionaries,
               std::optional<Entailment::Kind> model);

  /// The summary's claims, with their signals.
  std::vector<PendingClaim*> claims();
  /// Gives them their verdicts. Returns the flagged ones whose error is yet to be located.
  std::vector<PendingClaim*> judge(const CheckOptions& options);
  /// The flagged claims with their likeliest swaps, and under Fix::replace cut short.
  std::vector<PendingClaim*> repairs(Fix fix);
  Assessment conclude(Fix fix);

 private:
  PendingClaim pending_for(std::string_view text, const ClaimPlace& place);
  std::string_view text_of(std::size_t claim) const;
  const Diagnosis& diagnosis_of(std::size_t claim);
  void mark_misplaced_fact(std::size_t index);
  bool is_surely_false(const Claim& claim) const;
  void edit(Assessment& assessment, Fix fix) const;

  const std::string& summary_;
  PlainSummary plain_;
  SourceText source_;
  std::optional<Entailment::Kind> model_;
  std::string note_;
  std::vector<PendingClaim> claims_;
  std::vector<ClaimPlace> places_;  // By claim.
  std::optional<SourceFacts> source_facts_;
  std::map<std::size_t, Diagnosis> diagnoses_;                  // By claim.
  std::map<std::size_t, std::vector<PendingClaim>> swapped_;    // By claim and proposal.
  std::map<std::size_t, std::vector<PendingClaim>> shortened_;  // By claim.
};

}  // namespace pith::check

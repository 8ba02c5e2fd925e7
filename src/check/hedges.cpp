#include "check/hedges.h"

#include <algorithm>
#include <vector>

#include "text/named_lists.h"

namespace pith::check {
namespace {

/// Not the "May" of a date, nor "the suspect".
bool is_hedge(const Phrase& phrase, std::size_t index) {
  return phrase.has(index, Role::doubt) &&
         !(phrase.has(index, Role::month) && phrase.is_capitalized(index)) &&
         !(phrase.is_word(index, "suspect") && phrase.is_word(index - 1, named_list("articles")));
}

bool has_hedge(const Phrase& phrase) {
  for (std::size_t index = 0; index < phrase.terms.size(); ++index) {
    if (is_hedge(phrase, index)) return true;
  }
  return phrase.text.ends_with('?');
}

/// Which words a hedge governs: the rest of its clause, and a short subject before it. A question
/// mark governs the last clause.
std::vector<bool> scope_of_hedges(const Phrase& phrase, bool doubts_questions) {
  constexpr std::size_t longest_subject = 5;
  std::vector<bool> governed(phrase.terms.size());
  std::size_t clause = 0;
  bool is_open = false;
  for (std::size_t index = 0; index < governed.size(); ++index) {
    const bool follows_hedge = is_hedge(phrase, index - 1);  // "Perhaps, ..."
    if (phrase.gap(index).find_first_of(",;") != npos && !follows_hedge &&
        !phrase.has_digits(index)) {
      clause = index;
      is_open = false;
    }
    if (is_hedge(phrase, index)) {
      const std::size_t first = std::max(clause, index - std::min(index, longest_subject));
      std::fill(governed.begin() + first, governed.begin() + index, true);
      is_open = true;
    }
    governed[index] = is_open;
  }
  if (doubts_questions && phrase.text.ends_with('?'))
    std::fill(governed.begin() + clause, governed.end(), true);
  return governed;
}

/// Of the claim's content words in a sentence, the share that it has only under a hedge.
double share_in_doubt(const Phrase& claim, std::size_t sentence, const SourceText& source) {
  if (is_under_doubt(sentence, source)) return 1;
  const Phrase given = source.sentence(sentence);
  if (!has_hedge(given)) return 0;
  // In a conversation, a mere "yes" may answer a question, and only the model can tell.
  const std::vector<bool> governed = scope_of_hedges(given, !source.is_conversation());
  int found = 0;
  int doubted = 0;
  for (const Term& term : claim.terms) {
    bool is_found = false;
    bool is_plain = false;
    for (std::size_t index = 0; index < governed.size() && !term->is_stop; ++index) {
      if (!same_stem(term, given.terms[index])) continue;
      is_found = true;
      is_plain = is_plain || !governed[index];
    }
    found += is_found ? 1 : 0;
    doubted += is_found && !is_plain ? 1 : 0;
  }
  return doubted / std::max(1.0, 1.0 * found);
}

}  // namespace

bool is_plain_statement(const Phrase& claim) {
  return !has_hedge(claim) && std::ranges::none_of(claim.terms, [](const Term& term) {
    return is_listed(term->spelling, named_list("non_assertive_words"));
  });
}

bool is_under_doubt(std::size_t sentence, const SourceText& source) {
  const SourceText::Setting setting = source.setting(sentence);
  return setting.kind == BlockKind::list_item && setting.lead &&
         has_hedge(source.sentence(*setting.lead));
}

double hedged_share(const Phrase& claim, const Overlap& overlap, const SourceText& source) {
  const std::vector<double> shares = overlap.shares();
  const std::size_t best = std::ranges::max_element(shares) - shares.begin();
  const double doubted = share_in_doubt(claim, best, source);
  double plain = 0;  // The most that another sentence says with no hedge.
  for (std::size_t index = 0; index < shares.size() && doubted > 0; ++index) {
    if (shares[index] <= plain || index == best) continue;
    plain = std::max(plain, shares[index] * (1 - share_in_doubt(claim, index, source)));
  }
  return std::max(doubted * shares[best] - plain, 0.0);
}

}  // namespace pith::check

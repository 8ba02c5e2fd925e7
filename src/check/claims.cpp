#include "check/claims.h"

#include <algorithm>

#include "io/ascii.h"
#include "io/document.h"

namespace pith::check {
namespace {

/// Whether the words speak only of the summary itself. Before a colon, one that starts as "Here is
/// a summary" may also name its subject.
bool is_preamble(std::span<const Term> terms, bool before_colon) {
  const auto is_marker = [](const Term& term) { return term->has(Role::marker); };
  const auto marker = std::ranges::find_if(terms, is_marker);
  if (marker == terms.end()) return false;
  const auto content = std::ranges::find_if(terms, [&](const Term& term) {
    return !term->is_stop && !term->has(Role::filler) && !is_marker(term) &&
           !(marker > terms.begin() && &term < &*marker && term->has(Role::number));
  });
  const bool announces = io::is_listed(terms.front()->spelling, "here below sure certainly");
  // "He was not sure." and "They had two points." are claims.
  const bool is_pointed =
      before_colon || announces || terms.size() <= 3 || (*marker)->spelling.starts_with("summar");
  return content == terms.end()
             ? is_pointed
             : before_colon && announces && marker < content && terms.size() < 30;
}

/// Where the claim in `sentence` starts: past a preamble, or at its end if there is no claim.
std::size_t claim_start(std::string_view sentence, Dictionary& dictionary) {
  const std::vector<Term> terms = dictionary.read(sentence);
  if (terms.empty()) return sentence.size();
  const Phrase phrase{sentence, terms};
  for (std::size_t count = 1; count <= terms.size(); ++count) {
    const std::string_view gap = phrase.gap(count);
    const bool has_colon = gap.find(':') != io::npos || gap.find("：") != io::npos;
    if (!has_colon && count < terms.size()) continue;
    if (!is_preamble(phrase.terms.first(count), has_colon)) break;
    if (count == terms.size()) return sentence.size();
    const std::size_t space = gap.find_last_of(" \n");
    return space == io::npos ? terms[count].begin : terms[count - 1].end + space + 1;
  }
  return 0;
}

}  // namespace

std::vector<SentenceRange> find_claims(const std::string& summary, Dictionary& dictionary) {
  const std::string_view language = dictionary.language();
  std::vector<SentenceRange> claims;
  for (const Block& block : parse_document(summary).blocks) {
    const std::string_view text =
        std::string_view(summary).substr(0, block.end).substr(block.begin);
    for (const SentenceRange range : split_sentences(text, language.empty() ? "en" : language)) {
      const std::size_t begin = range.begin + claim_start(range.in(text), dictionary);
      if (begin < range.end) claims.push_back({block.begin + begin, block.begin + range.end});
    }
  }
  return claims;
}

}  // namespace pith::check

#include "check/repair/shortening.h"

#include <algorithm>

#include "base/ascii.h"
#include "text/named_lists.h"

namespace pith::check {
namespace {

/// Whether a text closes every bracket and quotation that it opens.
bool is_closed(std::string_view text) {
  const auto closes = [&](std::string_view opener, std::string_view closer) {
    return text.find(closer, text.rfind(opener)) != npos || text.find(opener) == npos;
  };
  return std::ranges::count(text, '"') % 2 == 0 && closes("(", ")") && closes("“", "”");
}

}  // namespace

std::vector<std::string> shortenings(const Phrase& sentence) {
  constexpr std::size_t most = 5;
  constexpr std::size_t fewest_words = 5;
  std::vector<std::string> texts;
  bool has_verb = false;
  bool is_aside = false;  // In "Ruiz, who is 52, left", the first verb is not the sentence's.
  for (std::size_t index = 1; index < sentence.terms.size(); ++index) {
    const Term& last = sentence.terms[index - 1];
    const std::string_view gap = sentence.gap(index);
    const bool is_verb =
        is_listed(last->spelling, named_list("finite_verbs")) ||
        (last->spelling.ends_with("ed") && index > 1 && sentence.gap(index - 1) == " " &&
         !sentence.terms[index - 2]->is_stop && !sentence.is_capitalized(index - 1));
    is_aside = is_aside || is_listed(last->spelling, named_list("clause_openers"));
    has_verb = has_verb || (is_verb && !is_aside);
    const bool has_comma = gap.ends_with(", ");
    if (has_comma) is_aside = false;
    const bool opens_clause =
        sentence.is_word(index, named_list("clause_openers")) &&
        (has_comma || (gap == " " && !sentence.is_word(index, "and as who which")));
    // A verb may need its preposition, as in "insisted on".
    const bool opens_phrase = sentence.is_word(index, named_list("setting_prepositions")) &&
                              gap == " " && !last->spelling.ends_with("ed") &&
                              !last->spelling.ends_with("ing");
    const std::string_view kept =
        sentence.text.substr(0, last.end + (has_comma ? gap.size() - 2 : 0));
    if ((opens_clause || opens_phrase) && has_verb && index >= fewest_words && !last->is_stop &&
        is_closed(kept)) {
      texts.push_back(std::string(kept) + '.');
    }
  }
  std::reverse(texts.begin(), texts.end());
  texts.resize(std::min(texts.size(), most));
  return texts;
}

}  // namespace pith::check

#include "check/repair/source_facts.h"

#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "base/ascii.h"
#include "text/named_lists.h"

namespace pith::check {
namespace {

/// A longer run of capitals is a headline or a list.
constexpr std::size_t longest_name = 6;

/// Whether commas set the words off after a name, as in "Ana Ruiz, 52, said".
bool is_set_off(const Phrase& phrase, std::size_t first, std::size_t last) {
  return first > 0 && phrase.is_capitalized(first - 1) && trim(phrase.gap(first)) == "," &&
         !phrase.terms[first - 1]->has(Role::month) &&
         (last == phrase.terms.size() || trim(phrase.gap(last)).starts_with(','));
}

/// Tokenized text spreads a number out, as "3, 500" and "1. 7 million".
bool is_fragment(const Phrase& phrase, const Fact& number) {
  const auto is_seam = [&](std::size_t index) {
    return phrase.has_digits(index - 1) && phrase.has_digits(index) &&
           (phrase.gap(index) == ". " ||
            (phrase.gap(index) == ", " && phrase.terms[index]->digits.size() == 3));
  };
  return is_seam(number.first) || is_seam(number.last);
}

Use use_of_name(const Phrase& phrase, const Fact& name) {
  const std::size_t before = name.first - 1;  // Past the end, if there is none.
  if ((name.first > 0 && phrase.terms[before]->is_title) ||
      phrase.is_word(name.last, named_list("person_followers")) ||
      (phrase.has_digits(name.last) && is_set_off(phrase, name.last, name.last + 1))) {
    return Use::person;
  }
  if (phrase.is_word(before, named_list("place_prepositions"))) return Use::place;
  return phrase.is_word(before, named_list("articles")) ? Use::thing : Use::plain;
}

}  // namespace

Use use_of(const Phrase& phrase, const Fact& fact) {
  if (fact.kind == SpanKind::name) return use_of_name(phrase, fact);
  const std::size_t before = fact.first - 1;
  if (phrase.is_word(before, named_list("age_words")) ||
      is_set_off(phrase, fact.first, fact.last) ||
      (phrase.is_word(fact.last, "year years") && phrase.is_word(fact.last + 1, "old olds"))) {
    return Use::age;
  }
  const auto is_tied = [&](std::size_t other, std::size_t gap) {
    return phrase.has_digits(other) && is_listed(phrase.gap(gap), "- – / :");
  };
  if (is_tied(before, fact.first) || is_tied(fact.last, fact.last)) return Use::pair;
  return phrase.has(before, Role::month) || phrase.has(fact.last, Role::month) ? Use::date
                                                                               : Use::plain;
}

Fact whole_name(const Phrase& phrase, Fact name) {
  constexpr std::string_view particles = named_list("name_particles");
  const auto is_capitalized = [&](std::size_t index) {
    return index < phrase.terms.size() && phrase.is_capitalized(index);
  };
  const auto is_joined = [&](std::size_t index) {
    return phrase.gap(index) == " " || is_listed(phrase.gap(index), "- ' ’");
  };
  const auto is_name_word = [&](std::size_t index) {
    return is_capitalized(index) && !phrase.terms[index]->is_stop && !phrase.terms[index]->is_title;
  };
  // Whether the word goes on with a name whose next word, away from it, is `further`.
  const auto continues = [&](std::size_t index, std::size_t further) {
    return phrase.is_word(index, particles) &&
           (is_name_word(further) || phrase.is_word(further, particles));
  };
  for (bool extended = false; name.first > 0 && is_joined(name.first); extended = true) {
    const std::size_t index = name.first - 1;
    // "Will Smith" and "Six Nations", but not at the start of a sentence.
    const bool is_common = phrase.is_word(index, "will") || phrase.terms[index]->has(Role::number);
    const bool is_prefix =
        is_capitalized(index) &&
        (phrase.is_word(index, named_list("name_prefixes")) || (index > 0 && is_common));
    if (!is_prefix && !phrase.is_word(index, particles) && !(extended && is_name_word(index)))
      break;
    if (--name.first + longest_name <= name.last) break;
  }
  for (bool extended = false; name.last < phrase.terms.size() && is_joined(name.last);
       extended = true) {
    const bool is_prefix = is_capitalized(name.last) &&
                           phrase.is_word(name.last, named_list("name_prefixes")) &&
                           is_name_word(name.last + 1);
    if (!is_prefix && !continues(name.last, name.last + 1) &&
        !(extended && is_name_word(name.last)))
      break;
    if (++name.last >= name.first + longest_name) break;
  }
  return name;
}

std::string key_of(const Phrase& phrase, const Fact& fact) {
  if (fact.kind != SpanKind::name) {
    return fmt::format("{} {}", name_of(fact.kind)[0], fact.sign < 0 ? -fact.value : fact.value);
  }
  std::string key = " ";
  for (std::size_t index = fact.first; index < fact.last; ++index) {
    key += phrase.terms[index]->spelling + ' ';
  }
  return key;
}

bool is_part(std::string_view part, std::string_view whole) {
  return part.starts_with(' ') ? whole.starts_with(part) || whole.ends_with(part) : part == whole;
}

SourceFacts::SourceFacts(SourceText& source) {
  std::unordered_map<std::string, std::size_t> numbers;  // Of the items, by key.
  const auto add = [&](std::size_t sentence, const Fact& fact, const Fact& whole) {
    const Phrase phrase = source.sentence(sentence);
    const auto [place, is_new] = numbers.try_emplace(key_of(phrase, fact), items.size());
    if (is_new) items.push_back({place->first, fact.kind, mentions.size()});
    ++items[place->second].mentions;
    const bool is_whole = fact.first == whole.first && fact.last == whole.last;
    items[place->second].mentions_alone += is_whole ? 1 : 0;
    // The parts of a name are added right after the whole name.
    const std::size_t whole_item = is_whole ? place->second : mentions.back().whole_item;
    mentions.push_back({place->second, whole_item, sentence, fact, whole, use_of(phrase, whole)});
  };
  for (const auto& [sentence, fact] : source.numbers()) {
    const bool is_unsure =
        fact.kind == SpanKind::date ? fact.weak : is_fragment(source.sentence(sentence), fact);
    if (!is_unsure) add(sentence, fact, fact);
  }
  const std::size_t first_name = mentions.size();
  for (const auto& [sentence, name] : source.names()) {
    const Fact whole = whole_name(source.sentence(sentence), name);
    const bool is_known = mentions.size() > first_name && mentions.back().sentence == sentence &&
                          mentions.back().whole.last > name.first;
    if (is_known || whole.last - whole.first > longest_name) continue;
    add(sentence, whole, whole);
    for (std::size_t cut = whole.first + 1; cut < whole.last; ++cut) {
      const Phrase phrase = source.sentence(sentence);
      if (phrase.gap(cut) != " " || !phrase.is_capitalized(cut - 1)) continue;
      add(sentence, {SpanKind::name, whole.first, cut}, whole);
      add(sentence, {SpanKind::name, cut, whole.last}, whole);
    }
  }

  const auto surname_of = [&](const Mention& mention) {
    return source.sentence(mention.sentence).terms[mention.fact.last - 1].entry;
  };
  std::set<const Entry*> people;
  std::unordered_map<const Entry*, std::size_t> full_names;  // The commonest of two words.
  const std::size_t given = mentions.size();
  for (const Mention& mention : std::span(mentions).subspan(first_name)) {
    if (mention.fact.last != mention.whole.last) continue;
    if (mention.use == Use::person) people.insert(surname_of(mention));
    if (mention.fact.last - mention.fact.first != 2) continue;
    std::size_t& item = full_names.try_emplace(surname_of(mention), mention.item).first->second;
    if (items[mention.item].mentions > items[item].mentions) item = mention.item;
  }
  for (std::size_t index = first_name; index < given; ++index) {
    Mention mention = mentions[index];
    items[mention.item].is_person = people.contains(surname_of(mention));
    const auto full = full_names.find(surname_of(mention));
    if (mention.whole.last - mention.whole.first > 1 || full == full_names.end()) continue;
    mention.item = full->second;
    mention.is_short = true;
    mentions.push_back(mention);
  }
}

}  // namespace pith::check

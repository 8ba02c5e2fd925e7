#include "check/facts/qualifiers.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "base/ascii.h"
#include "base/strings.h"
#include "text/named_lists.h"

namespace pith::check {
namespace {

/// Whether the words from `index` on are `words`.
bool says(const Phrase& phrase, std::size_t index, std::string_view words) {
  while (!words.empty()) {
    if (!phrase.is_word(index++, take_until(words, ' '))) return false;
  }
  return true;
}

void set_value(Fact& fact, double value) {
  fact.value = fact.other_value = value;
  fact.weak = false;
}

/// The hours that "am" or "pm" adds, if one of them ends the fact or follows it. The fact takes it.
std::optional<double> take_meridiem(const Phrase& phrase, Fact& fact) {
  const Entry& last = *phrase.terms[fact.last - 1].entry;
  std::size_t next = fact.last;
  std::string_view word = std::string_view(last.spelling).substr(last.digits.size());
  if (!last.has_suffix) {
    if (next == phrase.terms.size() || phrase.gap(next) != " ") return std::nullopt;
    word = phrase.terms[next++]->spelling;
  }
  const bool is_dotted =
      is_listed(word, "a p") && says(phrase, next, "m") && phrase.gap(next) == ".";
  if (!is_dotted && !is_listed(word, "am pm")) return std::nullopt;
  fact.last = next + (is_dotted ? 1 : 0);
  return word.starts_with('p') ? 12 : 0;
}

void read_time(const Phrase& phrase, Fact& fact, bool is_english) {
  const auto is_part = [&](std::size_t index) {
    return phrase.has_digits(index) && phrase.gap(index) == ":" &&
           phrase.terms[index]->digits.size() == 2 && phrase.terms[index]->digits[0] < '6';
  };
  if (fact.value > 24 || fact.unit != 0) return;
  double hundredths = std::round(100 * fact.value);
  if (fact.last == fact.first + 1 && is_part(fact.last)) {
    hundredths += std::stoi(phrase.terms[fact.last++]->digits);
    const bool is_padded = phrase.terms[fact.first]->digits.starts_with('0');
    fact.clock = is_padded || fact.value > 12 ? Clock::exact : Clock::either_half;
  }
  if (const auto hours =
          is_english && fact.value < 13 ? take_meridiem(phrase, fact) : std::nullopt) {
    hundredths = std::fmod(hundredths, 1200) + 100 * *hours;
    fact.clock = Clock::exact;
  }
  if (fact.clock == Clock::none) return;
  set_value(fact, hundredths / 100);
  fact.other_value = (std::fmod(hundredths + 1100, 1200) + 100) / 100;  // On a clock's face.
  fact.rounded_to = 0;
}

/// Joins the parts of "two and a half million", "two point five" and "nineteen ninety". `after` are
/// the sentence's later numbers.
void read_spoken(const Phrase& phrase, Fact& fact, std::span<const Fact> after) {
  const auto number_at = [&](std::size_t index) {
    const auto found = std::ranges::lower_bound(after, index, {}, &Fact::first);
    const bool is_spoken = found != after.end() && found->first == index &&
                           found->kind == SpanKind::number && !phrase.has_digits(index);
    return is_spoken && (phrase.gap(index) == " " || phrase.gap(index) == "-") ? &*found : nullptr;
  };
  const auto take = [&](const Fact& next, double value) {
    set_value(fact, value);
    fact.last = next.last;
    fact.scale = next.scale;
    fact.unit = std::max(fact.unit, next.unit);
  };
  if (says(phrase, fact.last, "and a half")) {
    set_value(fact, fact.value + fact.scale / 2);
    fact.last += 3;
    const Fact* next = number_at(fact.last);
    if (next != nullptr && next->value == next->scale) take(*next, fact.value * next->scale);
  } else if (says(phrase, fact.last, "quarters of a") && number_at(fact.last + 3) != nullptr) {
    take(*number_at(fact.last + 3), fact.value * number_at(fact.last + 3)->value / 4);
  } else if (says(phrase, fact.last, "point") && number_at(fact.last + 1) != nullptr) {
    double value = fact.value;
    double place = 1;
    for (const Fact* next = number_at(fact.last + 1);
         next != nullptr && next->value < 10 * next->scale;
         next = next->scale == 1 ? number_at(fact.last) : nullptr) {
      place /= 10;
      value += place * next->value / next->scale;
      take(*next, std::round(value / place) * place * next->scale);
    }
  } else if (const Fact* next = number_at(fact.last);
             next != nullptr && phrase.is_word(fact.first, "nineteen twenty") && fact.value <= 20 &&
             next->value >= 10 && next->value < 100) {
    take(*next, 100 * fact.value + next->value);
    fact.is_year = true;
  } else if (fact.value == fact.scale && fact.scale > 1) {
    const std::size_t words = says(phrase, fact.first - 2, "half a")         ? 2
                              : says(phrase, fact.first - 3, "quarter of a") ? 3
                                                                             : 0;
    if (words > 0) set_value(fact, fact.value / (words == 2 ? 2 : 4));
    fact.first -= words;
  } else if (!phrase.has_digits(fact.first) && says(phrase, fact.last, "grand")) {
    fact.other_value = fact.value * 1000;
  }
}

/// What stands before a number and its currency's sign.
std::string_view marks_before(const Phrase& phrase, const Fact& fact) {
  std::string_view gap = phrase.gap(fact.first);
  const std::string_view symbol = symbol_of(fact.unit);
  if (fact.unit > 1 && gap.ends_with(symbol)) gap.remove_suffix(symbol.size());
  return gap;
}

void read_sign(const Phrase& phrase, Fact& fact, bool speaks_of_a_fall) {
  const std::string_view gap = marks_before(phrase, fact);
  // Not the hyphen of "Covid-19" or "3-5", nor a dash. One that starts the text may be a bullet.
  const bool has_hyphen =
      gap.ends_with('-') && !gap.ends_with("--") && phrase.has_digits(fact.first);
  const bool is_sign = has_hyphen && (gap.ends_with(" -") || gap.ends_with("(-") ||
                                      gap.ends_with("=-") || gap.ends_with("\n-"));
  const bool may_end_a_range = phrase.has_digits(fact.first - 1) && trim(gap) == "-";
  if (gap.ends_with("−") || (is_sign && !may_end_a_range) ||
      phrase.is_word(fact.first - 1, named_list("minus_words"))) {
    fact.sign = -1;
  } else if (speaks_of_a_fall || is_sign || (has_hyphen && fact.first == 0)) {
    fact.sign = 0;
  }
}

void read_bound(const Phrase& phrase, Fact& fact) {
  const std::string_view marks = trim(marks_before(phrase, fact));
  const auto ends_with_any = [&](std::string_view symbols) {
    while (!symbols.empty()) {
      if (marks.ends_with(take_until(symbols, ' '))) return true;
    }
    return false;
  };
  // ">" also ends an arrow or a tag, and starts a quotation.
  const bool is_markup =
      ends_with_any("-> => >>") || fact.first == 0 || phrase.gap(fact.first - 1).find('<') != npos;
  std::size_t word = fact.first - 1;
  if (says(phrase, word, "than")) --word;
  if (ends_with_any("< <= ≤") || (ends_with_any("> >= ≥") && !is_markup)) {
    fact.bound = ends_with_any("< <= ≤") ? Bound::upper : Bound::lower;
    fact.is_after_symbol = true;
  } else if (marks.empty()) {
    const bool is_lower = phrase.is_word(word, named_list("lower_bound_words"));
    const bool is_upper = phrase.is_word(word, named_list("upper_bound_words")) ||
                          says(phrase, word - 1, "at most") || says(phrase, word - 1, "up to");
    const bool is_denied = phrase.is_word(word - 1, "no not");
    if (is_lower || is_upper) fact.bound = is_lower != is_denied ? Bound::lower : Bound::upper;
  }
  if (fact.value == 0 && says(phrase, word, "below zero")) fact.weak = true;  // It is a sign.
  const bool is_hedged =
      phrase.has(fact.first - 1, Role::hedge) || fact.bound != Bound::none || ends_with_any("~ ≈");
  if (is_hedged && !fact.is_year && fact.value >= 1 && fact.value == std::floor(fact.value)) {
    double place = 1;
    while (place < 1e15 && std::fmod(fact.value, place * 10) == 0) place *= 10;
    fact.rounded_to = 2 * place;
  }
}

/// In "$3-5 million" the scale is both ends'. In "from 3 to 5 million" it may be.
void share_scale(const Phrase& phrase, Fact& low, const Fact& high) {
  if (low.kind != SpanKind::number || low.scale > 1 || low.value * high.scale >= high.value) return;
  if (high.first == low.last && is_listed(trim(marks_before(phrase, high)), "- – — --")) {
    set_value(low, low.value * high.scale);
    low.borrows_scale = true;
    low.rounded_to = (low.rounded_to > 0 ? low.rounded_to : 1) * high.scale;
  } else if (high.first == low.last + 1 && phrase.terms[low.last]->is_stop) {
    low.other_value = low.value * high.scale;
  }
}

}  // namespace

std::vector<Fact> qualified(const std::vector<Fact>& numbers, const Phrase& phrase,
                            std::string_view language) {
  const bool is_english = language.empty() || language == "en";
  const bool speaks_of_a_fall = !numbers.empty() && phrase.has_any(Role::fall);
  std::vector<Fact> facts;
  std::size_t done = 0;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    Fact fact = numbers[index];
    if (fact.kind == SpanKind::number) {
      if (fact.first < done) continue;
      read_time(phrase, fact, is_english);
      if (fact.clock == Clock::none) {
        if (is_english) read_spoken(phrase, fact, std::span(numbers).subspan(index + 1));
        read_sign(phrase, fact, speaks_of_a_fall);
        read_bound(phrase, fact);
      }
      if (fact.scale > 1 && !facts.empty()) share_scale(phrase, facts.back(), fact);
      done = fact.last;
    }
    facts.push_back(fact);
  }
  return facts;
}

}  // namespace pith::check

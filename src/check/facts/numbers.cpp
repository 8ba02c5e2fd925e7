#include "check/facts/numbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>

#include "base/ascii.h"
#include "check/facts/qualifiers.h"
#include "text/named_lists.h"

namespace pith::check {
namespace {

/// No number is written in more parts, and the limit keeps reading linear.
constexpr std::size_t most_parts = 16;

constexpr std::array<std::string_view, 7> symbols = {"", "%", "$", "£", "€", "¥", "₹"};

double to_number(const std::string& digits) {
  double value = HUGE_VAL;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

/// Reads one sentence from left to right.
class NumberReader {
 public:
  NumberReader(const Phrase& phrase, std::string_view language)
      : phrase_(phrase),
        terms_(phrase.terms),
        decimal_point_(is_listed(language, named_list("decimal_point_languages"))) {}

  std::vector<Fact> read() {
    for (std::size_t index = 0; index < terms_.size(); ++index) {
      const Entry& entry = *terms_[index].entry;
      if (entry.is_numeral()) {
        add_number(index);
        index = facts_.back().last - 1;
      } else if (entry.has(Role::month) || entry.has(Role::weekday)) {
        const bool is_plain = index > 0 && phrase_.is_capitalized(index) && is_in_a_date(index);
        add_date(index, entry.meaning.value + (entry.has(Role::weekday) ? 100 : 0),
                 entry.has(Role::weak) && !is_plain);
      }
    }
    return std::move(facts_);
  }

 private:
  bool has_digits(std::size_t index) const { return phrase_.has_digits(index); }

  /// Tells "in May" and "5 May" from "Theresa May".
  bool is_in_a_date(std::size_t index) const {
    return has_digits(index + 1) || !phrase_.is_capitalized(index - 1) ||
           terms_[index - 1]->is_stop;
  }

  void add_date(std::size_t index, double value, bool weak) {
    facts_.push_back({SpanKind::date, index, index + 1, value, value, 0, 0, weak});
  }

  void add_number(std::size_t first) {
    Fact fact{SpanKind::number, first, first};
    if (has_digits(first)) read_digits(fact);
    if (fact.last == first || !terms_[fact.last - 1]->has_suffix) read_words(fact);
    const std::size_t size = fact.last - first;
    fact.weak = size == 1 && (has_digits(first) ? terms_[first]->digits == "00"
                                                : terms_[first]->has(Role::weak));
    if (phrase_.is_word(first - 1, "pour") && fact.value == 100) fact.weak = true;
    read_unit(fact);
    fact.is_year = size == 1 && terms_[first]->digits.size() == 4 && fact.unit == 0 &&
                   fact.value >= 1500 && fact.value < 2100;
    relate_to_neighbours(fact);
    facts_.push_back(fact);
  }

  /// "2007-11" ends in 2011, and "2024-03-05" and "5/3/2024" name a month.
  void relate_to_neighbours(Fact& fact) {
    const std::size_t index = fact.first;
    if (fact.last != index + 1 || !has_digits(index) || terms_[index]->digits.size() > 2) return;
    const auto is_tied = [&](std::size_t to) {
      return to > 0 && has_digits(to - 1) && has_digits(to) &&
             is_listed(trim(phrase_.gap(to)), "- -- – / .");
    };
    if (is_tied(index) && !facts_.empty() && facts_.back().is_year) {
      fact.other_value = std::floor(facts_.back().value / 100) * 100 + fact.value;
    }
    const bool in_three_parts = is_tied(index + 1) && (is_tied(index) || is_tied(index + 2));
    if (in_three_parts && fact.value <= 12) add_date(index, fact.value, true);
  }

  /// Whether the digits at `index` go on from those before, as in "3,000" and "2.5".
  bool continues(std::size_t index) const {
    if (!has_digits(index) || terms_[index - 1]->has_suffix) return false;
    const std::string_view gap = phrase_.gap(index);
    const std::string& digits = terms_[index]->digits;
    if (gap == "." || gap == "," || gap == "٫" || gap == "．") return true;
    if (digits.size() != 3 || terms_[index - 1]->digits.size() > 3) return false;
    if (gap == " " || gap == ", ") return digits[0] == '0' || (gap == " " && !decimal_point_);
    return is_listed(gap, "' ’ ٬ \u00A0 \u2009 \u202F");
  }

  /// Whether [first, last) are one whole number in groups, which in India have two digits.
  bool is_grouped(std::size_t first, std::size_t last) const {
    if (last == first + 1) return true;
    if (terms_[first]->digits.size() > 3 || terms_[first]->digits[0] == '0') return false;
    for (std::size_t index = first + 1; index < last; ++index) {
      const std::size_t size = terms_[index]->digits.size();
      const bool fits = size == 3 || (size == 2 && index + 1 < last && phrase_.gap(index) == ",");
      if (!fits || (phrase_.gap(index) == ".") != (phrase_.gap(first + 1) == ".")) return false;
    }
    return true;
  }

  void read_digits(Fact& fact) {
    const std::size_t first = fact.first;
    std::size_t last = first + 1;
    while (first >= list_end_ && last - first < most_parts && continues(last)) ++last;
    const std::string_view mark = last > first + 1 ? phrase_.gap(last - 1) : "";
    bool whole = is_grouped(first, last);
    bool decimal = is_listed(mark, ". , ٫ ．") && is_grouped(first, last - 1) &&
                   (last == first + 2 || mark != phrase_.gap(first + 1));
    if (decimal_point_ && mark == ",") decimal = false;
    if (decimal_point_ && decimal) whole = false;
    if (!whole && !decimal) {  // A date, a version or a list, whose parts stand alone.
      list_end_ = last;
      last = first + 1;
    }
    std::string digits;
    for (const Term& term : terms_.subspan(first, last - first)) digits += term->digits;
    const double place = decimal ? std::pow(10.0, -std::ssize(terms_[last - 1]->digits)) : 1;
    fact.last = last;
    fact.other_value = to_number(digits) * place;
    fact.value = whole ? to_number(digits) : fact.other_value;
    if (decimal && !whole) fact.rounded_to = place;

    const bool attached = terms_[last - 1]->has_suffix;
    if (!attached && (last == terms_.size() || phrase_.gap(last) != " ")) return;
    const Entry& suffix = *terms_[attached ? last - 1 : last].entry;
    if (!attached && !suffix.digits.empty()) return;
    if (!suffix.has(Role::suffix) && !(attached && suffix.has(Role::scale))) return;
    const double plain = fact.value;
    scale(fact, suffix.meaning.value);
    if (suffix.has(Role::suffix)) fact.other_value = plain;
    if (!attached) ++fact.last;
  }

  static void scale(Fact& fact, double factor) {
    fact.scale = factor;
    fact.value *= factor;
    fact.other_value *= factor;
    fact.rounded_to = (fact.rounded_to > 0 ? fact.rounded_to : 1) * factor;
  }

  /// Goes on through number words. The number so far is a sum of falling parts, and a scale
  /// multiplies those that are below it: 2000 + 3, then "hundred", gives 2000 + 300.
  void read_words(Fact& fact) const {
    std::vector<double> parts;
    if (fact.last > fact.first) parts.push_back(fact.value);
    std::optional<Fact> at_last_scale;
    for (std::size_t index = fact.last; index < terms_.size() && index < fact.first + most_parts;
         ++index) {
      const Entry& entry = *terms_[index].entry;
      const std::string_view gap = phrase_.gap(index);
      if (!parts.empty() && !gap.empty() && gap != " " && gap != "-") break;
      if (entry.has(Role::joiner) && entry.digits.empty() && !has_digits(fact.last - 1)) continue;
      if (entry.has(Role::scale) && entry.digits.empty()) {
        if (index > fact.last) break;
        if (!multiply(parts, entry.meaning.value)) {  // "two hundred and three hundred"
          fact = at_last_scale.value_or(fact);
          return;
        }
        scale(fact, entry.meaning.value);
      } else if (append(parts, index, at_last_scale.has_value())) {
        fact.rounded_to = 0;
      } else {
        break;
      }
      const bool was_scaled_digits =
          index == fact.last && has_digits(index - 1) && index > fact.first;
      fact.value = std::accumulate(parts.begin(), parts.end(), 0.0);
      if (!was_scaled_digits || parts.size() > 1) fact.other_value = fact.value;
      fact.last = index + 1;
      if (entry.has(Role::scale)) at_last_scale = fact;
    }
  }

  static bool multiply(std::vector<double>& parts, double factor) {
    double sum = 0;
    for (; !parts.empty() && parts.back() < factor; parts.pop_back()) sum += parts.back();
    if (sum == 0 && parts.size() == 1 && factor >= 1000) {  // "2,500 thousand"
      parts.back() *= factor;
      return true;
    }
    parts.push_back((sum > 0 ? sum : 1) * factor);
    return parts.size() == 1 || parts.back() < parts[parts.size() - 2];
  }

  bool append(std::vector<double>& parts, std::size_t index, bool scaled) const {
    const Entry& entry = *terms_[index].entry;
    const bool unspaced = phrase_.gap(index).empty();
    if (has_digits(index) ? !scaled || !unspaced : !entry.has(Role::number)) return false;
    const double value = has_digits(index) ? to_number(entry.digits) : entry.meaning.value;
    if (!parts.empty() && has_digits(index - 1)) return false;
    if (!parts.empty() && unspaced && !scaled) {  // Digit by digit, as Chinese writes years.
      parts.back() = parts.back() * 10 + value;
      return true;
    }
    if (!parts.empty()) {
      const double before = parts.back();
      if (value >= before || std::fmod(before, 10) != 0) return false;
      // "ten" takes no units in English; "năm" and "second" may be nouns of time.
      if (before == 10 && decimal_point_ && !unspaced) return false;
      if (entry.has(Role::weak) && value != 1 && !unspaced && phrase_.gap(index) != "-" &&
          !phrase_.has(index + 1, Role::scale)) {
        return false;
      }
    }
    parts.push_back(value);
    return true;
  }

  void read_unit(Fact& fact) const {
    const std::string_view before = trim(phrase_.gap(fact.first));
    const std::string_view after = phrase_.gap(fact.last);
    if (trim(after).starts_with("%") || after.starts_with("％")) fact.unit = 1;
    for (int unit = 2; unit < std::ssize(symbols) && fact.unit == 0; ++unit) {
      // In "5 $10 notes" the sign is the next number's.
      const bool follows = trim(after).starts_with(symbol_of(unit)) && !has_digits(fact.last);
      if (follows || before.ends_with(symbol_of(unit))) fact.unit = unit;
    }
    std::size_t next = fact.last;
    if (phrase_.is_word(next, "per")) ++next;
    if (fact.unit == 0 && after == " " && phrase_.has(next, Role::unit)) {
      fact.unit = static_cast<int>(terms_[next]->meaning.value);
    }
    if (fact.unit > 1 && fact.rounded_to >= 1000) fact.other_value = fact.value;  // "$3m"
  }

  const Phrase& phrase_;
  std::span<const Term> terms_;
  bool decimal_point_;
  std::size_t list_end_ = 0;
  std::vector<Fact> facts_;
};

}  // namespace

std::vector<Fact> find_numbers(const Phrase& phrase, std::string_view language) {
  return qualified(NumberReader(phrase, language).read(), phrase, language);
}

std::string_view symbol_of(int unit) {
  return symbols.at(unit);
}

bool agrees(const Fact& claimed, const Fact& given) {
  if (claimed.kind != given.kind) return false;
  if (claimed.unit != 0 && given.unit != 0 && claimed.unit != given.unit) return false;
  if (claimed.sign * given.sign < 0) return false;
  if (claimed.clock == Clock::exact && given.clock == Clock::exact) {
    return claimed.value == given.value;
  }
  const bool drops_symbol = given.is_after_symbol && claimed.rounded_to <= claimed.scale;
  if (claimed.bound != given.bound && given.bound != Bound::none &&
      (claimed.bound != Bound::none || drops_symbol)) {
    return false;
  }
  const bool is_floor = claimed.bound == Bound::lower && claimed.rounded_to >= 20;
  if (is_floor && given.value >= claimed.value && given.value < 1.4 * claimed.value) return true;
  for (const double claim : {claimed.value, claimed.other_value}) {
    // Rounding may move a number by half of its last place, and by no more than a tenth.
    const double slack =
        claim == claimed.value ? std::min(claimed.rounded_to / 2, claim / 10) * 0.999 : 0;
    for (const double value : {given.value, given.other_value}) {
      if (claim == value || std::abs(claim - value) <= slack + claim * 1e-15) return true;
    }
  }
  return false;
}

}  // namespace pith::check

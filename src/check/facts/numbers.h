#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "check/facts/dictionary.h"
#include "pith/check.h"

namespace pith::check {

enum class Bound : std::uint8_t { none, lower, upper };
/// A time of day has its hours and minutes as a decimal, so half past three is 3.30 or 15.30.
enum class Clock : std::uint8_t { none, either_half, exact };

/// A name, number or date in a sentence.
struct Fact {
  SpanKind kind = SpanKind::name;
  std::size_t first = 0;  ///< Its words are [first, last).
  std::size_t last = 0;

  /// A number, a month from 1, or a weekday from 101.
  double value = 0;
  /// A second reading, as of "3m" or of "1.500" in German; otherwise the same.
  double other_value = 0;
  /// The place of its last digit if it may have been rounded, as in "2.5 million"; else 0.
  double rounded_to = 0;
  int unit = 0;  ///< As in data/fact_words.txt; 0 for none.
  /// It may support a claim, but is too ambiguous to be one: "one", "may".
  bool weak = false;
  bool is_year = false;
  double scale = 1;            ///< What its words multiply it by: 1e6 in "2.5 million".
  bool borrows_scale = false;  ///< From the other end of its range, as in "3-5 million".
  /// -1 after a minus. 0 if the wording may hold the sign, as in "fell by 5%".
  int sign = 1;
  Bound bound = Bound::none;
  bool is_after_symbol = false;  ///< Its bound is written as in "<5".
  Clock clock = Clock::none;
};

/// The numbers, amounts, months and weekdays of a sentence, in order.
std::vector<Fact> find_numbers(const Phrase& phrase, std::string_view language);

/// Such as "%" or "€"; empty for no unit.
std::string_view symbol_of(int unit);

/// Whether the source's number or date is the one claimed, rounds to it, or is a little
/// above a round lower bound. Their signs and bounds must not conflict.
bool agrees(const Fact& claimed, const Fact& given);

}  // namespace pith::check

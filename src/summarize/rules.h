#pragma once

#include <stdexcept>
#include <string_view>

#include <embedded/summary_rules.h>

#include "text/named_lists.h"

// The entries of data/summary_rules.txt. The compiler looks them up, so they cost nothing at
// start-up, and a wrong name does not build.

namespace pith::summarizing {

consteval std::string_view rule_list(std::string_view name) {
  return named_entry(embedded::summary_rules, name);
}

consteval double rule_number(std::string_view name) {
  double digits = 0;
  double divisor = 0;
  for (const char byte : named_entry(embedded::summary_rules, name)) {
    if (byte != '.' && !is_digit(byte)) throw std::logic_error("the rule is no plain decimal");
    divisor = byte == '.' ? 1 : divisor * 10;
    if (byte != '.') digits = digits * 10 + (byte - '0');
  }
  return divisor == 0 ? digits : digits / divisor;
}

}  // namespace pith::summarizing

#pragma once

#include <string_view>

#include <embedded/named_lists.h>

#include "base/ascii.h"
#include "base/strings.h"

namespace pith {

/// What follows "name: " on a line of `file`.
constexpr std::string_view named_entry(std::string_view file, std::string_view name) {
  while (!file.empty()) {
    const std::string_view line = take_line(file);
    if (line.starts_with(name) && line.substr(name.size(), 2) == ": ") {
      return line.substr(name.size() + 2);
    }
  }
  throw "the data file has no entry of this name";
}

/// A list of data/named_lists.txt, for is_listed(). It is found at compile time, so it costs
/// nothing at start-up, and an unknown name does not compile.
consteval std::string_view named_list(std::string_view name) {
  return named_entry(embedded::named_lists, name);
}

/// Whether `test` holds for one of a list's phrases, which commas part.
template <typename Test>
bool any_phrase(std::string_view list, const Test& test) {
  while (!list.empty()) {
    if (test(trim(take_until(list, ',')))) return true;
  }
  return false;
}

}  // namespace pith

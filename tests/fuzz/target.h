#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pith::fuzz {

/// What is done with each input. It may throw pith::Error, which is how bad input is refused.
using Function = void (*)(std::string_view input);

/// Registers a target. NAME_fuzz.cpp defines one, and seeds/NAME/ holds its first inputs.
struct Target {
  Target(const char* name, Function function);
};

const std::map<std::string, Function>& targets();

/// Runs a target on one input, and says whether it took the input without a pith::Error.
bool accepts(Function function, std::string_view input);

/// Reports a broken promise as a finding.
void require(bool holds, const char* promise);

}  // namespace pith::fuzz

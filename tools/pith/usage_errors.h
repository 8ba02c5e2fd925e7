#pragma once

#include <string>
#include <string_view>

#include "reference.h"

namespace pith::cli {

/// What to say about a word that `command` does not know, with the name that was likely meant.
std::string explain_unknown(std::string_view word, const CommandReference& command,
                            const CommandReference& program);

/// A message of the parser, in the words that pith's own checks use.
std::string reworded(const std::string& message);

}  // namespace pith::cli

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pith::document {

/// A program that reads a document from its standard input.
struct Converter {
  const char* program;
  const char* package;           ///< What to install if the program is missing.
  const char* timeout_variable;  ///< The environment variable that overrides the time limit.
  std::size_t max_output_bytes;
};

struct Conversion {
  bool succeeded = false;
  std::string output;    ///< Empty unless it succeeded.
  std::string messages;  ///< Its standard error.
};

/// Runs the converter on open files, so no name of a user's reaches its command line. Throws if it
/// is missing, takes too long or writes too much. `what` names the input, as in "a PDF".
Conversion convert(const Converter& converter, const std::vector<std::string>& arguments,
                   std::string_view input, std::string_view what);

}  // namespace pith::document

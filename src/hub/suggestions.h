#pragma once

#include <string_view>
#include <vector>

namespace pith::hub {

/// A published checkpoint that is worth trying.
struct Suggestion {
  std::string_view name;
  /// An ISO 639-1 code, or "many".
  std::string_view language;
  int million_parameters;
  /// As its publisher states it; empty where that could not be confirmed.
  std::string_view license;
  /// Whether pith has been run with its real weights, and not only with a tiny model of its family.
  bool tested;
  std::string_view use;
};

/// By language, and then by size. With an ISO 639-1 code, only those that may know that language.
std::vector<Suggestion> suggest_models(std::string_view language = {});

}  // namespace pith::hub

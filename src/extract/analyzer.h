#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "extract/corpus.h"
#include "extract/lexicon.h"
#include "pith/document.h"

namespace pith::extract {

/// Turns documents into a Corpus. Use one a thread.
class Analyzer {
 public:
  /// An empty `language` is detected for each corpus; an unknown one is an error.
  Analyzer(std::string_view language, bool stem);

  Corpus analyze(std::span<const Document> documents, std::string_view query,
                 std::span<const std::string> references);

 private:
  std::string language_;
  bool stem_;
  std::map<std::string, Lexicon> lexicons_;
};

}  // namespace pith::extract

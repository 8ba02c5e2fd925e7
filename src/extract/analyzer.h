#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "extract/corpus.h"
#include "pith/document.h"

namespace pith::extract {

/// Gives the words of one language their tokens in a corpus, and stems each word only once.
class Lexicon {
 public:
  Lexicon(std::string_view language, bool stem);

  WordRule rule() const { return words_.rule(); }
  /// Ends a corpus: its tokens lose their meaning.
  void reset();

  /// The token of a folded word. A new one is added to `terms`.
  Token token(std::string_view word, std::vector<Term>& terms) {
    const Token spelling = words_.token(word);
    if (spelling == entries_.size()) learn(word);
    const Entry& entry = entries_[spelling];
    Token& token = token_of_stem_[entry.stem];
    if (token == unused) {
      token = static_cast<Token>(terms.size());
      terms.push_back({.roles = entry.roles, .number = entry.number, .letters = entry.letters});
      used_stems_.push_back(entry.stem);
    }
    return token;
  }

 private:
  static constexpr Token unused = UINT32_MAX;

  struct Entry {
    Token stem = 0;
    WordRoles roles;
    bool number = false;
    std::uint8_t letters = 0;
  };

  void learn(std::string_view word);

  std::string language_;
  bool stem_;
  const WordLists* lists_;
  Stemmer stemmer_;
  Vocabulary words_;
  Vocabulary stems_;
  std::vector<Entry> entries_;  // By token of words_.
  std::vector<Token> stem_numbers_;  // Entry::stem, by token of stems_.
  std::vector<Token> token_of_stem_;
  std::vector<Token> used_stems_;
};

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

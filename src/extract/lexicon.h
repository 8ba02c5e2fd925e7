#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "extract/corpus.h"

namespace pith::extract {

/// Gives the words of one language their tokens in a corpus, and stems each word only once.
class Lexicon {
 public:
  Lexicon(std::string_view language, bool stem);

  /// Ends a corpus: its tokens lose their meaning.
  void reset();

  /// Appends the tokens of `text`. New ones are added to `terms`.
  void encode(std::string_view text, std::vector<Token>& tokens, std::vector<Term>& terms);
  /// The token of the word that `text` starts with.
  Token first_token(std::string_view text, std::vector<Term>& terms);

 private:
  static constexpr Token unused = UINT32_MAX;

  struct Entry {
    Token stem = 0;
    WordRoles roles;
    bool number = false;
    std::uint8_t letters = 0;
  };

  Token token_of(Token spelling, std::vector<Term>& terms);
  void learn(std::string_view word);

  std::string language_;
  bool stem_;
  const WordLists* lists_;
  Stemmer stemmer_;
  Vocabulary words_;
  Vocabulary stems_;
  std::vector<Entry> entries_;       // By token of words_.
  std::vector<Token> stem_numbers_;  // Entry::stem, by token of stems_.
  std::vector<Token> token_of_stem_;
  std::vector<Token> used_stems_;
};

}  // namespace pith::extract

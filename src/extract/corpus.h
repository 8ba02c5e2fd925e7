#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "text/vocabulary.h"
#include "text/word_lists.h"

namespace pith::extract {

inline std::uint8_t at_most_255(std::size_t count) {
  return static_cast<std::uint8_t>(std::min<std::size_t>(count, 255));
}

/// What the words that share a token have in common.
struct Term {
  WordRoles roles;
  bool number = false;
  bool in_heading = false;
  std::uint8_t letters = 0;    ///< Of its first spelling.
  std::uint32_t capitals = 0;  ///< Uses with a capital, a sentence's first word aside.

  bool is_content() const { return !roles.has(WordRole::stop); }
};

/// Counts of a sentence's marks, which stop at 255.
struct Punctuation {
  std::uint8_t capitals = 0;
  std::uint8_t commas = 0;
  std::uint8_t quotes = 0;
  std::uint8_t brackets = 0;
  std::uint8_t colons = 0;
  std::uint8_t questions = 0;
  std::uint8_t symbols = 0;
  bool has_end_mark = false;
  bool starts_in_lower_case = false;
};

/// A sentence that may be chosen: it has words, and no earlier one has the same.
struct Sentence {
  std::uint32_t first_token = 0;
  std::uint32_t words = 0;
  std::uint32_t passage = 0;       ///< Its place in Corpus::passages.
  std::uint32_t source = 0;        ///< Its document.
  std::uint32_t position = 0;      ///< Among that document's sentences.
  std::uint8_t copies = 0;         ///< Later copies of it in the same document.
  std::uint8_t echoes = 0;         ///< Copies in other documents.
  std::uint8_t since_heading = 0;  ///< 255 if that is far back, or there is none.
  std::uint8_t speaker_words = 0;  ///< In the name of whoever says it.
  bool opens_turn = false;         ///< Then that name is among its words.
  bool opens_block = false;
  Punctuation punctuation;

  /// The most words that it adds to a summary, where it may be shown with its speaker.
  std::uint32_t shown_words() const { return opens_turn ? words : words + speaker_words; }
  std::uint32_t spoken_words() const { return shown_words() - speaker_words; }
};

/// Any sentence or heading of a document, by its bytes.
struct Passage {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  bool heading = false;
  std::int32_t turn = -1;  ///< Its place in Document::turns, if a named speaker says it.
};

/// A heading or a speaker's name, which a query sees in each of the sentences [first, last).
struct Scope {
  std::vector<Token> words;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// A document, or a cluster, as numbers. Tokens count up as words first appear in it.
struct Corpus {
  struct Source {
    std::uint32_t first_passage = 0;
    std::uint32_t sentences = 0;  ///< Copies included.
  };

  std::string language;
  std::vector<Source> sources;
  std::vector<Passage> passages;
  std::vector<Sentence> sentences;
  std::vector<Token> tokens;
  std::vector<Term> terms;  ///< By token. Some occur only in a heading, the query or a reference.
  std::vector<Token> query;
  std::vector<Scope> scopes;  ///< Only if there is a query.
  std::vector<std::vector<Token>> references;

  std::size_t size() const { return sentences.size(); }
  bool is_cluster() const {
    return !sentences.empty() && sentences[0].source != sentences.back().source;
  }

  std::span<const Token> words(std::size_t sentence) const {
    return std::span(tokens).subspan(sentences[sentence].first_token, sentences[sentence].words);
  }
};

}  // namespace pith::extract

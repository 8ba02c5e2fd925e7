#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/ascii.h"
#include "text/vocabulary.h"
#include "text/word_lists.h"

namespace pith::check {

/// The keys of data/fact_words.txt, which explains them.
enum class Role : std::uint8_t {
  number,
  scale,
  suffix,
  weak,
  joiner,
  month,
  weekday,
  unit,
  hedge,
  opener,
  place,
  marker,
  filler,
  fall,
  doubt
};

struct Meaning {
  std::uint16_t roles = 0;
  double value = 0;

  bool has(Role role) const { return (roles >> static_cast<int>(role) & 1) != 0; }
  void add(Role role) { roles |= 1 << static_cast<int>(role); }
};

/// All that is known of one spelling.
struct Entry {
  std::string spelling;  ///< Folded.
  Token stem = 0;
  bool is_stop = false;
  bool is_title = false;    ///< Such as "Dr".
  std::string digits{};     ///< The digits that it starts with, in ASCII.
  bool has_suffix = false;  ///< Letters follow the digits.
  Meaning meaning{};        ///< Of the word, or of what follows its digits.

  bool has(Role role) const { return meaning.has(role); }
  bool is_numeral() const { return !digits.empty() || has(Role::number) || has(Role::scale); }
};

struct Term {
  const Entry* entry;
  std::uint32_t begin;  ///< Byte offsets in its sentence.
  std::uint32_t end;

  const Entry* operator->() const { return entry; }
};

inline bool same_stem(const Term& one, const Term& other) {
  return one->stem == other->stem;
}

/// Whether `words` has `run` in it. Clang 14 cannot compile std::ranges::search.
template <typename Same>
bool has_run(std::span<const Term> words, std::span<const Term> run, Same same) {
  return std::search(words.begin(), words.end(), run.begin(), run.end(), same) != words.end();
}

/// A sentence with its words. Owns nothing.
struct Phrase {
  std::string_view text;
  std::span<const Term> terms;

  /// What stands before a word and after the one before it. `index` may be past the last.
  std::string_view gap(std::size_t index) const;
  bool is_capitalized(std::size_t index) const;

  // These are false for an index past the last word.
  bool has_digits(std::size_t index) const {
    return index < terms.size() && !terms[index]->digits.empty();
  }
  bool has(std::size_t index, Role role) const {
    return index < terms.size() && terms[index]->has(role);
  }
  bool has_any(Role role) const {
    return std::ranges::any_of(terms, [role](const Term& term) { return term->has(role); });
  }
  bool is_word(std::size_t index, std::string_view list) const {
    return index < terms.size() && is_listed(terms[index]->spelling, list);
  }
};

/// The words of one language that have been met so far. Use one a thread.
class Dictionary {
 public:
  /// An empty `language` is one that could not be told; English lists serve it.
  explicit Dictionary(std::string_view language);

  const std::string& language() const { return language_; }
  const std::map<std::string_view, Meaning>& meanings() const { return meanings_; }
  /// Every stem is below this.
  std::size_t size() const { return entries_.size(); }
  bool is_large() const { return spellings_.is_large(); }

  /// Appends the words of `text`. They last as long as the dictionary.
  void read(std::string_view text, std::vector<Term>& terms);
  std::vector<Term> read(std::string_view text);

 private:
  void learn(std::string_view word);
  Meaning meaning_of(std::string_view word) const;
  Meaning compound_number(std::string_view word) const;

  std::string language_;
  const WordLists& lists_;
  std::map<std::string_view, Meaning> meanings_;
  Stemmer stemmer_;
  Vocabulary spellings_;
  Vocabulary stems_;
  std::deque<Entry> entries_;  // By token of spellings_.
};

}  // namespace pith::check

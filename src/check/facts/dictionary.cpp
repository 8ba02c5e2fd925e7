#include "check/facts/dictionary.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <embedded/fact_words.h>
#include <unicode/uchar.h>

#include "base/ascii.h"
#include "base/strings.h"
#include "text/code_points.h"

namespace pith::check {
namespace {

// In the order of Role.
constexpr std::array<std::string_view, 15> keys = {"number", "scale",   "suffix", "weak",  "joiner",
                                                   "month",  "weekday", "unit",   "hedge", "opener",
                                                   "place",  "marker",  "filler", "fall",  "doubt"};

std::map<std::string_view, Meaning> read_meanings(std::string_view language) {
  std::map<std::string_view, Meaning> meanings;
  bool applies = false;
  for (std::string_view rest = embedded::fact_words; !rest.empty();) {
    std::string_view line = take_line(rest);
    std::string_view key = take_until(line, ' ');
    if (key == "language") applies = line == "all" || is_listed(language, line);
    const bool weak = key.starts_with("weak");
    if (weak) key = key == "weak" ? "number" : key.substr(5);
    const auto* role = std::ranges::find(keys, key);
    while (applies && role != keys.end() && !line.empty()) {
      const std::string_view field = take_until(line, ' ');
      const std::size_t equals = field.find('=');
      Meaning& meaning = meanings[field.substr(0, equals)];
      meaning.add(static_cast<Role>(role - keys.begin()));
      if (weak) meaning.add(Role::weak);
      if (equals != npos) std::from_chars(&field[equals + 1], field.end(), meaning.value);
    }
  }
  return meanings;
}

}  // namespace

std::string_view Phrase::gap(std::size_t index) const {
  const std::size_t begin = index == 0 ? 0 : terms[index - 1].end;
  const std::size_t end = index < terms.size() ? terms[index].begin : text.size();
  const std::string_view between = text.substr(begin, std::max(begin, end) - begin);
  // A line's end counts as a space. Before digits the kind matters, since some group thousands.
  if (between.empty() || between == " " || has_digits(index)) return between;
  return skip_while(between, 0, is_blank) == between.size() ? " " : between;
}

bool Phrase::is_capitalized(std::size_t index) const {
  return is_capital(code_point_at(text, terms[index].begin).value);
}

Dictionary::Dictionary(std::string_view language)
    : language_(language),
      lists_(WordLists::of(language)),
      meanings_(read_meanings(language.empty() ? "en" : language)),
      stemmer_(stemmer_for(language)),
      spellings_({}, word_rule_for(language)) {}

void Dictionary::read(std::string_view text, std::vector<Term>& terms) {
  for (WordReader words(text, spellings_.rule()); words.next();) {
    const Token token = spellings_.token(words.word());
    if (token == entries_.size()) learn(words.word());
    terms.push_back({&entries_[token], static_cast<std::uint32_t>(words.begin()),
                     static_cast<std::uint32_t>(words.end())});
  }
}

std::vector<Term> Dictionary::read(std::string_view text) {
  std::vector<Term> terms;
  read(text, terms);
  return terms;
}

void Dictionary::learn(std::string_view word) {
  const WordRoles roles = lists_.roles(word);
  Entry entry{.spelling = std::string(word),
              .is_stop = roles.has(WordRole::stop),
              .is_title = roles.has(WordRole::title)};
  std::string_view rest = word;
  for (CodePoint next; (next = code_point_at(rest, 0)).size != 0 && u_isdigit(next.value) != 0;) {
    entry.digits += static_cast<char>('0' + u_charDigitValue(next.value));
    rest.remove_prefix(next.size);
  }
  entry.has_suffix = !entry.digits.empty() && !rest.empty();
  entry.meaning = meaning_of(rest);
  const bool stems = stemmer_ && !entry.is_stop && entry.digits.empty();
  entry.stem = stems_.token(stems ? stemmer_(word) : entry.spelling);
  entries_.push_back(std::move(entry));
}

Meaning Dictionary::meaning_of(std::string_view word) const {
  const auto found = meanings_.find(word);
  if (found != meanings_.end()) return found->second;
  return language_ == "de" ? compound_number(word) : Meaning{};
}

/// German writes "dreitausendeinundzwanzig" as one word.
Meaning Dictionary::compound_number(std::string_view word) const {
  constexpr std::size_t longest_part = 10;
  double thousands = 0;
  double rest = 0;
  while (!word.empty()) {
    std::size_t size = std::min(word.size(), longest_part);
    while (size > 0 && !meanings_.contains(word.substr(0, size))) --size;
    if (size == 0) return {};
    const Meaning& part = meanings_.at(word.substr(0, size));
    if (part.has(Role::scale)) {
      rest = std::max(rest, 1.0) * part.value;
      if (part.value >= 1000) thousands += std::exchange(rest, 0);
    } else if (part.has(Role::number)) {
      rest += part.value;
    } else if (!part.has(Role::joiner)) {
      return {};
    }
    word.remove_prefix(size);
  }
  Meaning meaning{.value = thousands + rest};
  if (meaning.value > 12) meaning.add(Role::number);
  return meaning;
}

}  // namespace pith::check

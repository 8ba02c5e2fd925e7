#include "text/language.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <unordered_map>

#include <unicode/uloc.h>
#include <unicode/uscript.h>

#include "pith/error.h"
#include "text/code_points.h"
#include "text/word_lists.h"

namespace pith {
namespace {

struct Script {
  UScriptCode script;
  std::string_view language;  // Unless function words point to another.
  int weight;                 // An ideograph says as much as several letters.
};

constexpr std::array<Script, 14> scripts = {{{USCRIPT_LATIN, "", 1},
                                             {USCRIPT_HAN, "zh", 4},
                                             {USCRIPT_HIRAGANA, "ja", 12},
                                             {USCRIPT_KATAKANA, "ja", 4},
                                             {USCRIPT_HANGUL, "ko", 3},
                                             {USCRIPT_CYRILLIC, "ru", 1},
                                             {USCRIPT_ARABIC, "ar", 1},
                                             {USCRIPT_DEVANAGARI, "hi", 1},
                                             {USCRIPT_GREEK, "el", 1},
                                             {USCRIPT_HEBREW, "he", 1},
                                             {USCRIPT_THAI, "th", 1},
                                             {USCRIPT_ARMENIAN, "hy", 1},
                                             {USCRIPT_TAMIL, "ta", 1},
                                             {USCRIPT_BENGALI, "bn", 1}}};

/// Letters that give a language away in a text too short to have many function words.
constexpr std::array<std::pair<std::string_view, std::u32string_view>, 5> telltale_letters = {
    {{"es", U"ñ"}, {"pl", U"łąężź"}, {"tr", U"ğış"}, {"uk", U"їєі"}, {"vi", U"ơưạảếệốộớờ"}}};

std::size_t row_of(std::string_view language) {
  return &WordLists::of(language) - WordLists::all().data();
}

/// The row of `scripts`, or one past the last.
std::size_t script_of(char32_t letter) {
  if (letter < 0x250) return 0;
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(static_cast<UChar32>(letter), &status);
  return std::ranges::find(scripts, script, &Script::script) - scripts.begin();
}

/// For each stop word, one bit for each of WordLists::all() that has it.
const std::unordered_map<std::string_view, std::uint64_t>& stop_word_languages() {
  static const auto index = [] {
    std::unordered_map<std::string_view, std::uint64_t> words(4096);
    std::uint64_t bit = 1;
    for (const WordLists& lists : WordLists::all()) {
      lists.for_each_word([&](WordRole role, std::string_view word) {
        if (role == WordRole::stop) words[word] |= bit;
      });
      bit <<= 1;
    }
    return words;
  }();
  return index;
}

class Evidence {
 public:
  void read(std::string_view sample) {
    const auto& known = stop_word_languages();
    for (std::size_t position = 0; position < sample.size();) {
      const std::size_t begin = skip_while(sample, position, std::not_fn(is_alphabetic));
      position = skip_while(sample, begin, [this](char32_t character) {
        if (!is_alphabetic(character)) return false;
        const std::size_t row = script_of(character);
        if (row < scripts.size()) letters_[row] += scripts[row].weight;
        return true;
      });
      // A lone ASCII letter is an initial or a symbol as often as a word. Before a colon, "Hans" is
      // a speaker and no Danish pronoun.
      if (position - begin < 2 || sample.substr(position).starts_with(':')) continue;
      ++words_;
      const std::string word = fold_word(sample.substr(begin, position - begin));
      count_telltales(word);
      const auto found = known.find(word);
      if (found == known.end()) continue;
      for (std::uint64_t bits = found->second; bits != 0; bits &= bits - 1) {
        ++votes_[std::countr_zero(bits)];
      }
    }
  }

  /// Whether one language leads so far that more text is unlikely to change the result.
  bool is_clear() const {
    const int best = std::ranges::max(votes_);
    return std::ranges::count_if(votes_, [&](int votes) { return best < 2 * votes + 6; }) == 1;
  }

  std::string_view language() const {
    const Script& script = scripts[std::ranges::max_element(letters_) - letters_.begin()];
    if (script.script != USCRIPT_LATIN && script.script != USCRIPT_CYRILLIC) return script.language;
    const auto* best = std::ranges::max_element(votes_);
    // Prose is a quarter to a half function words; far fewer are chance matches.
    if (*best == 0 || *best * 12 < words_) return script.language;
    const std::size_t usual = row_of(script.language);
    return WordLists::all()[votes_[usual] == *best ? usual : best - votes_.begin()].code();
  }

 private:
  void count_telltales(std::string_view word) {
    for (std::size_t position = 0; position < word.size();) {
      const char32_t letter = text::next_code_point(word, position);
      if (letter < 0x80) continue;
      for (const auto& [language, letters] : telltale_letters) {
        if (is_among(letter, letters)) ++votes_[row_of(language)];
      }
    }
  }

  std::array<int, scripts.size()> letters_{};
  std::array<int, 64> votes_{};
  int words_ = 0;
};

}  // namespace

std::string_view detect_language(std::string_view text) {
  // Samples come from all over the text, since a title page or an abstract may differ.
  constexpr std::size_t sample_size = 96;
  constexpr std::array<std::size_t, 16> order = {8, 3,  13, 0,  6, 10, 15, 1,
                                                 5, 11, 2,  14, 7, 9,  4,  12};
  Evidence evidence;
  if (text.size() <= 4 * sample_size) {
    evidence.read(text);
    return evidence.language();
  }
  for (std::size_t taken = 0; taken < order.size(); ++taken) {
    if (taken >= 3 && evidence.is_clear()) break;
    std::string_view sample = text.substr(text.size() / order.size() * order[taken], sample_size);
    // Half a word may look like another language's word.
    const std::size_t first = sample.find(' ');
    const std::size_t last = sample.rfind(' ');
    if (first != last && last - first > sample_size / 2)
      sample = sample.substr(first, last - first);
    evidence.read(sample);
  }
  return evidence.language();
}

std::string language_code(std::string_view name) {
  std::string lower = fold_word(name.substr(0, name.find_first_of("-_")));
  for (const WordLists& lists : WordLists::all()) {
    if (lower == fold_word(lists.name())) return std::string(lists.code());
  }
  for (const char* const* code = uloc_getISOLanguages(); *code != nullptr; ++code) {
    if (lower == *code) return lower;
  }
  throw Error("found the language \"" + std::string(name) + "\"",
              "set `language` to an ISO 639-1 code such as en, de or zh");
}

std::string_view language_name(std::string_view code) {
  const WordLists& lists = WordLists::of(code);
  return lists.code() == code ? lists.name() : code;
}

}  // namespace pith

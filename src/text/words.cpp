#include "text/words.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "text/characters.h"

namespace pith {
namespace {

constexpr char32_t dotted_capital_i = 0x130;
constexpr char32_t dotless_i = 0x131;
constexpr char32_t dot_above = 0x307;
constexpr char32_t kelvin_sign = 0x212A;

constexpr bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

constexpr std::array<bool, 256> ascii_separators = [] {
  std::array<bool, 256> table{};
  for (int byte = 0; byte < 0x80; ++byte) {
    const int lower = byte | 0x20;
    table[byte] = !(byte >= '0' && byte <= '9') && !(lower >= 'a' && lower <= 'z');
  }
  return table;
}();

bool is_ascii_separator(char byte) {
  return ascii_separators[static_cast<unsigned char>(byte)];
}

// The general way to fold a run. Punctuation that folding brings out, as in ⑴, becomes a space.
std::string fold_run(std::string_view run, bool turkic) {
  std::string source;
  for (std::size_t position = 0; position < run.size();) {
    const char32_t code = read_character(run, position).code;
    const bool dotless = turkic && code == 'I' && !run.substr(position).starts_with("\u0307");
    append_character(source, dotless ? dotless_i : code);
  }
  const std::string folded = fold_text(source);
  std::string words;
  for (std::size_t position = 0; position < folded.size();) {
    const Character character = read_character(folded, position);
    // İ folds to i and a second dot, which would keep İzmir from matching izmir.
    if (character.code == dot_above && words.ends_with('i')) continue;
    append_character(words, character.role == CharacterRole::separator ? ' ' : character.code);
  }
  return words;
}

}  // namespace

bool WordReader::next() {
  if (!pieces_.empty() && take_piece()) return true;
  while (true) {
    std::size_t position = end_;
    while (position < text_.size() && is_ascii_separator(text_[position])) ++position;
    if (position == text_.size()) return false;
    begin_ = position;
    if (rule_ != WordRule::turkic && read_short_ascii()) return true;

    folded_.clear();
    end_ = begin_;
    if (rule_ == WordRule::rouge_score || rule_ == WordRule::perl) {
      read_ascii();
    } else {
      read_unicode();
    }
    pieces_ = folded_;
    if (take_piece()) return true;
  }
}

// Finds and folds a word of under 16 ASCII bytes with no branch on its length.
inline bool WordReader::read_short_ascii() {
  static_assert(std::endian::native == std::endian::little);
  using Bytes = std::uint8_t __attribute__((vector_size(16)));
  Bytes bytes{};
  const std::size_t left = text_.size() - begin_;
  if (left >= sizeof bytes) {
    std::memcpy(&bytes, text_.data() + begin_, sizeof bytes);
  } else {
    std::memcpy(&bytes, text_.data() + begin_, left);
  }
  const Bytes lower = bytes | 0x20;  // Digits have this bit already.
  const auto outside =
      std::bit_cast<std::array<std::uint64_t, 2>>(~((lower - 'a' < 26) | (bytes - '0' < 10)));
  const std::size_t low = std::countr_zero(outside[0]) / 8;
  const std::size_t size = low + (low / 8) * (std::countr_zero(outside[1]) / 8);
  if (size == sizeof bytes || (size < left && !is_ascii(text_[begin_ + size]))) return false;
  std::memcpy(short_word_.data(), &lower, sizeof lower);
  word_ = {short_word_.data(), size};
  end_ = begin_ + size;
  return true;
}

void WordReader::read_ascii() {
  const bool python = rule_ == WordRule::rouge_score;
  while (end_ < text_.size() && !is_ascii_separator(text_[end_])) {
    std::size_t after = end_;
    const char32_t code = read_character(text_, after).code;
    // Two other characters lower-case into ASCII. The dot that İ leaves behind ends the word.
    if (code < 0x80) {
      folded_ += static_cast<char>(code | 0x20U);
    } else if (python && (code == kelvin_sign || code == dotted_capital_i)) {
      folded_ += code == kelvin_sign ? 'k' : 'i';
    } else {
      if (folded_.empty()) end_ = after;
      return;
    }
    end_ = after;
    if (code == dotted_capital_i) return;
  }
}

void WordReader::read_unicode() {
  Character character = read_character(text_, end_);
  const CharacterRole first = character.role;
  if (first == CharacterRole::separator || first == CharacterRole::mark) return;

  const bool turkic = rule_ == WordRule::turkic;
  bool simple = true;
  while (true) {
    simple = simple && character.folded != 0 && !(turkic && character.code == 'I');
    append_character(folded_, character.folded);
    if (end_ == text_.size()) break;
    std::size_t after = end_;
    character = read_character(text_, after);
    const bool joins = first == CharacterRole::letter && character.role == CharacterRole::letter;
    if (!joins && character.role != CharacterRole::mark) break;
    end_ = after;
  }
  if (!simple) folded_ = fold_run(text_.substr(begin_, end_ - begin_), turkic);
}

bool WordReader::take_piece() {
  pieces_.remove_prefix(std::min(pieces_.find_first_not_of(' '), pieces_.size()));
  word_ = pieces_.substr(0, std::find(pieces_.begin(), pieces_.end(), ' ') - pieces_.begin());
  pieces_.remove_prefix(word_.size());
  return !word_.empty();
}

std::vector<Word> split_words(std::string_view text, WordRule rule) {
  std::vector<Word> words;
  for (WordReader reader(text, rule); reader.next();) {
    words.push_back({std::string(reader.word()), reader.begin(), reader.end()});
  }
  return words;
}

std::size_t count_words(std::string_view text, WordRule rule) {
  std::size_t count = 0;
  for (WordReader reader(text, rule); reader.next();) ++count;
  return count;
}

}  // namespace pith

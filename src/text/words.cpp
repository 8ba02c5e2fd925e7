#include "text/words.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include "base/ascii.h"
#include "text/characters.h"
#include "text/code_points.h"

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
  for (int byte = 0; byte < 0x80; ++byte) table[byte] = !is_digit(byte) && !is_letter(byte);
  return table;
}();

bool is_ascii_separator(char byte) {
  return ascii_separators[static_cast<unsigned char>(byte)];
}

static_assert(std::endian::native == std::endian::little);
using Bytes = std::uint8_t __attribute__((vector_size(16)));
using Halves = std::array<std::uint64_t, 2>;

Bytes load(const char* bytes) {
  Bytes loaded;
  std::memcpy(&loaded, bytes, sizeof loaded);
  return loaded;
}

// Sets the bit that makes an ASCII letter lower case. Digits have it already.
Bytes lower_case(Bytes bytes) {
  return bytes | 0x20;
}

// 0xFF for each ASCII letter or digit.
Halves word_bytes(Bytes bytes) {
  return std::bit_cast<Halves>((lower_case(bytes) - 'a' < 26) | (bytes - '0' < 10));
}

// Packs the top bit of each of the 16 bytes into one number.
std::uint64_t top_bits(Halves halves) {
  const auto gather = [](std::uint64_t half) {
    return (half & 0x8080808080808080U) * 0x0002040810204081U >> 56U;
  };
  return gather(halves[0]) | gather(halves[1]) << 8U;
}

// The general way to fold a run. Punctuation that folding brings out, as in ⑴, becomes a space.
std::string fold_run(std::string_view run, bool turkic) {
  std::string source;
  for (std::size_t position = 0; position < run.size();) {
    const char32_t code = text::next_code_point(run, position);
    const bool dotless = turkic && code == 'I' && !run.substr(position).starts_with("\u0307");
    text::append_code_point(source, dotless ? dotless_i : code);
  }
  const std::string folded = fold_text(source);
  std::string words;
  for (std::size_t position = 0; position < folded.size();) {
    const char32_t code = text::next_code_point(folded, position);
    // İ folds to i and a second dot, which would keep İzmir from matching izmir.
    if (code == dot_above && words.ends_with('i')) continue;
    text::append_code_point(words, classify(code).role == CharacterRole::separator ? ' ' : code);
  }
  return words;
}

bool is_plain_digit(char32_t code) {
  return code >= '0' && code <= '9';
}

/// Of a digit: 1 for a superscript, -1 for a subscript, and otherwise 0.
int height_of(char32_t digit) {
  if (digit >= U'₀' && digit <= U'₉') return -1;
  return std::u32string_view(U"⁰¹²³⁴⁵⁶⁷⁸⁹").find(digit) != std::u32string_view::npos ? 1 : 0;
}

}  // namespace

bool WordReader::next() {
  if (!pieces_.empty() && take_piece()) return true;
  while (true) {
    std::size_t position = end_;
    while (position < text_.size() && is_ascii_separator(text_[position])) ++position;
    if (position == text_.size()) return false;
    begin_ = position;
    if ((rule_ != WordRule::turkic && read_short_ascii()) || read_other()) return true;
  }
}

// Out of line, so that the common case needs few registers.
[[gnu::noinline]] bool WordReader::read_other() {
  folded_.clear();
  end_ = begin_;
  if (rule_ == WordRule::rouge_score || rule_ == WordRule::perl) {
    read_ascii();
  } else {
    read_unicode();
  }
  pieces_ = folded_;
  return take_piece();
}

// Finds and folds a word of under 16 ASCII bytes with no branch on its length.
inline bool WordReader::read_short_ascii() {
  const std::size_t left = text_.size() - begin_;
  if (left < sizeof(Bytes) || !is_ascii(text_[begin_])) return false;
  const Bytes bytes = load(&text_[begin_]);
  const std::size_t size = std::countr_one(top_bits(word_bytes(bytes)));
  if (size == sizeof(Bytes) || !is_ascii(text_[begin_ + size])) return false;
  short_word_ = std::bit_cast<decltype(short_word_)>(lower_case(bytes));
  word_ = {short_word_.data(), size};
  end_ = begin_ + size;
  return true;
}

std::size_t WordReader::next_several(std::array<PackedWord, 32>& words) {
  constexpr std::size_t window = 64;
  if (end_ < next_window_ || end_ == text_.size() || !pieces_.empty() || rule_ == WordRule::turkic)
    return 0;
  const char* start = &text_[end_];
  const std::size_t left = text_.size() - end_;
  std::array<char, window + sizeof(Bytes)> padded{};
  if (left < padded.size()) start = static_cast<char*>(std::memcpy(padded.data(), start, left));

  std::uint64_t inside = 0;
  Bytes any{};
  for (std::size_t offset = 0; offset < window; offset += sizeof(Bytes)) {
    inside |= top_bits(word_bytes(load(start + offset))) << offset;
    any |= load(start + offset);
  }
  if (top_bits(std::bit_cast<Halves>(any)) != 0) {
    next_window_ = end_ + window;
    return 0;
  }

  constexpr Bytes places{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  std::uint64_t begins = inside & ~(inside << 1U);
  std::size_t count = 0;
  for (std::uint64_t ends = ~inside & inside << 1U; ends != 0; ends &= ends - 1) {
    const int begin = std::countr_zero(begins);
    const std::uint64_t size = std::countr_zero(ends) - begin;
    if (size >= sizeof(Bytes)) break;
    const auto bits = std::bit_cast<Halves>(lower_case(load(start + begin)) &
                                            (places < static_cast<std::uint8_t>(size)));
    words[count++].bits = {bits[0], bits[1] | size << 56U};
    begins &= begins - 1;
  }
  // The reader resumes at the first word that was not taken.
  end_ += std::min<std::size_t>(std::countr_zero(begins), left);
  return count;
}

void WordReader::read_ascii() {
  const bool python = rule_ == WordRule::rouge_score;
  while (end_ < text_.size() && !is_ascii_separator(text_[end_])) {
    std::size_t after = end_;
    const char32_t code = text::next_code_point(text_, after);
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
  char32_t code = text::next_code_point(text_, end_);
  Character character = classify(code);
  const CharacterRole first = character.role;
  if (first == CharacterRole::separator || first == CharacterRole::mark) return;

  const bool turkic = rule_ == WordRule::turkic;
  bool simple = true;
  while (true) {
    simple = simple && character.folded != 0 && !(turkic && code == 'I');
    text::append_code_point(folded_, character.folded);
    if (end_ == text_.size()) break;
    std::size_t after = end_;
    const char32_t before = std::exchange(code, text::next_code_point(text_, after));
    const bool after_digit = is_plain_digit(std::exchange(character, classify(code)).folded);
    // Folding would make "106" of "10⁶".
    if (after_digit && is_plain_digit(character.folded) && height_of(before) != height_of(code))
      break;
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
  std::array<PackedWord, 32> words;
  for (WordReader reader(text, rule);; ++count) {
    while (const std::size_t several = reader.next_several(words)) count += several;
    if (!reader.next()) break;
  }
  return count;
}

}  // namespace pith

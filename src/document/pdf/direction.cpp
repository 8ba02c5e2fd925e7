#include "document/pdf/direction.h"

#include <algorithm>
#include <cstdint>
#include <memory>

#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "pith/error.h"
#include "text/code_points.h"
#include "text/normalization.h"

namespace pith::document::pdf {
namespace {

/// 1 for a letter that is written leftward, -1 for another letter, and otherwise 0.
int direction_of(char32_t character) {
  const UCharDirection direction = u_charDirection(static_cast<UChar32>(character));
  if (direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC) return 1;
  return direction == U_LEFT_TO_RIGHT ? -1 : 0;
}

bool has_leftward_letter(std::string_view text) {
  const auto is_other = [](char32_t code) { return code < 0x590 || direction_of(code) <= 0; };
  return skip_while(text, 0, is_other) < text.size();
}

/// Some programs name a bracket's glyph by its shape, and others by the character that was typed,
/// which in leftward text is its mirror image. Only shapes face their words.
bool brackets_are_shapes(std::string_view drawn) {
  int facing = 0;
  char32_t left = U' ';
  for (std::size_t position = 0; position < drawn.size();) {
    const char32_t character = text::next_code_point(drawn, position);
    const char32_t right = position < drawn.size() ? code_point_at(drawn, position).value : U' ';
    const int opens = is_among(character, U"([«") ? 1 : is_among(character, U")]»") ? -1 : 0;
    facing += opens * ((is_alphanumeric(right) ? 1 : 0) - (is_alphanumeric(left) ? 1 : 0));
    left = character;
  }
  return facing >= 0;
}

constexpr char16_t left_to_right_mark = 0x200E;

/// "Windows 10" and "10 Windows" are drawn alike in leftward text. A name with its number is the
/// more common, and a mark after the number makes ICU read it so.
icu::UnicodeString with_numbered_names_marked(std::string_view drawn) {
  icu::UnicodeString marked;
  bool in_name = false;
  for (std::size_t position = 0; position < drawn.size();) {
    const char32_t character = text::next_code_point(drawn, position);
    marked.append(static_cast<UChar32>(character));
    if (character >= U'0' && character <= U'9') {
      if (in_name) marked.append(left_to_right_mark);
    } else if (!is_among(character, U" -./")) {
      in_name = direction_of(character) < 0;
    }
  }
  return marked;
}

}  // namespace

std::ptrdiff_t right_to_left_margin(std::string_view text) {
  std::ptrdiff_t margin = 0;
  for (std::size_t position = 0; position < text.size();) {
    margin += direction_of(text::next_code_point(text, position));
  }
  return margin;
}

std::string in_reading_order(std::string_view drawn, bool right_to_left) {
  if (!has_leftward_letter(drawn)) return std::string(drawn);
  const icu::UnicodeString source = with_numbered_names_marked(drawn);
  const std::unique_ptr<UBiDi, void (*)(UBiDi*)> bidi(ubidi_open(), ubidi_close);
  UErrorCode status = U_ZERO_ERROR;
  ubidi_setReorderingMode(bidi.get(), UBIDI_REORDER_INVERSE_LIKE_DIRECT);
  ubidi_setPara(bidi.get(), source.getBuffer(), source.length(),
                right_to_left || right_to_left_margin(drawn) > 0 ? 1 : 0, nullptr, &status);
  std::u16string written(source.length(), u'\0');
  const std::uint16_t mirroring = brackets_are_shapes(drawn) ? UBIDI_DO_MIRRORING : 0;
  written.resize(
      ubidi_writeReordered(bidi.get(), written.data(), source.length(), mirroring, &status));
  if (U_FAILURE(status) != 0) throw Error("ICU cannot put a line of the PDF in reading order");

  constexpr char16_t kashida = 0x640;  // It only stretches a word to fill the line.
  icu::UnicodeString plain;
  for (const char16_t unit : written) {
    const bool is_shape = unit >= 0xFB1D && unit <= 0xFEFC;
    if (is_shape) {
      plain += text::nfkc().normalize(icu::UnicodeString(unit), status).trim();
    } else if (unit != kashida && u_hasBinaryProperty(unit, UCHAR_BIDI_CONTROL) == 0) {
      plain += unit;
    }
  }
  // The glyph of lam with alef gives its two letters in written order, so they are now swapped.
  // That shows after another alef, since no word has two in a row.
  for (std::int32_t at = 2; at < plain.length(); ++at) {
    if (plain[at] == u'ل' && plain[at - 2] == u'ا' && is_among(plain[at - 1], U"اأإآ")) {
      plain.setCharAt(at, plain[at - 1]).setCharAt(at - 1, u'ل');
    }
  }
  std::string line;
  plain.toUTF8String(line);
  return line;
}

}  // namespace pith::document::pdf

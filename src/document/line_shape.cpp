#include "document/line_shape.h"

#include <algorithm>

#include <unicode/uchar.h>

#include "base/ascii.h"
#include "text/code_points.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

/// No wrapped line, heading or table row is longer, so longer lines need no closer look.
constexpr std::size_t long_line = 1000;

}  // namespace

std::size_t width_of(std::string_view line) {
  if (line.size() > long_line) return line.size();
  std::size_t width = 0;
  for (const char character : line) {
    const auto byte = static_cast<unsigned char>(character);
    width += (byte & 0xC0) == 0x80 ? 0 : byte >= 0xE3 ? 2 : 1;
  }
  return width;
}

bool ends_sentence(std::string_view line) {
  for (int skipped = 0; skipped < 8 && !line.empty(); ++skipped) {
    const auto [last, size] = code_point_before(line, line.size());
    if (last == U'…' || u_hasBinaryProperty(static_cast<UChar32>(last), UCHAR_S_TERM) != 0) {
      return true;
    }
    if (!is_among(last, U"\"')]*_ ”“’»«」』）")) return false;
    line.remove_suffix(size);
    if (last == U']') {
      const std::size_t before = line.find_last_not_of("0123456789");
      if (before != npos && line[before] == '[') line = line.substr(0, before);
    }
  }
  return false;
}

bool ends_in_mid_phrase(std::string_view line) {
  if (is_among(text::last_code_point(line), U",，、\u00AD")) return true;
  if (line.size() > 1 && line.ends_with('-') && !is_space(line[line.size() - 2])) return true;
  const std::string_view word = line.substr(line.find_last_of(' ') + 1);
  return word.size() < line.size() && is_listed(word, named_list("mid_phrase_words"));
}

bool starts_in_lower_case(std::string_view line) {
  if (line.starts_with('(') || line.starts_with('"')) line.remove_prefix(1);
  return u_islower(static_cast<UChar32>(code_point_at(line, 0).value)) != 0;
}

bool starts_sentence(std::string_view line) {
  return is_listed(line.substr(0, line.substr(0, 8).find(' ')), named_list("sentence_starters"));
}

bool starts_with_speaker(std::string_view line) {
  const std::size_t colon = line.substr(0, 32).find(": ");
  if (colon == npos || colon == 0 || starts_in_lower_case(line)) return false;
  const std::string_view name = line.substr(0, colon);
  return std::ranges::count(name, ' ') <= 2 && name.find_first_of(",;\"") == npos &&
         !starts_in_lower_case(name.substr(name.find_last_of(' ') + 1));
}

std::size_t list_marker_size(std::string_view line) {
  if (line.empty()) return 0;
  std::size_t size = 0;
  const char32_t first = text::next_code_point(line, size);
  const bool bullet = is_among(first, U"•◦▪▫●○■‣⁃・\uF0B7");
  if (!bullet && !is_among(first, U"-*+–·")) {
    const std::size_t begin = first == U'(' ? 1 : 0;
    size = begin;
    while (size < line.size() && size < begin + 2 && is_digit(line[size])) ++size;
    const bool number = size > begin;
    if (!number && size < line.size() && line[size] >= 'a' && line[size] <= 'z') ++size;
    if (size == begin || size == line.size()) return 0;
    if (line[size] != ')' && (line[size] != '.' || !number || begin == 1)) return 0;
    ++size;
  }
  const std::string_view item = trim_start(line.substr(size));
  const std::size_t marker = line.size() - item.size();
  return !item.empty() && (bullet || marker > size) ? marker : 0;
}

bool is_marked_heading(std::string_view line) {
  if (!line.starts_with('#') && !line.starts_with("==")) return false;
  const std::size_t marks = line.find_first_not_of(line.front());
  return marks <= 6 && line[marks] == ' ' && width_of(line) <= 160;
}

bool could_be_heading(std::string_view line) {
  constexpr std::size_t widest = 90;
  if (line.size() > 3 * widest) return false;  // No column takes more than three bytes.
  return width_of(line) <= widest && std::ranges::count(line, ' ') < 12 && !ends_sentence(line) &&
         !ends_in_mid_phrase(line) && !starts_in_lower_case(line) && !starts_with_speaker(line) &&
         !line.ends_with(';') && line.find("。") == npos &&
         (!line.ends_with(':') || std::ranges::count(line, ' ') < 3) &&
         line.find(". ", std::min<std::size_t>(line.size(), 12)) == npos;
}

bool is_rule(std::string_view line) {
  return line.size() >= 3 && line.find_first_not_of("-=_*~#^ ") == npos;
}

bool is_table_rule(std::string_view line) {
  return line.find('|') != npos && line.find_first_not_of("|-: ") == npos;
}

bool is_code_fence(std::string_view line) {
  return line.starts_with("```") && line.find('`', line.find_first_not_of('`')) == npos;
}

bool looks_like_code(std::string_view line) {
  if (line.size() > 160) return false;
  if (line.starts_with("$ ") && line.size() > 2 && is_letter(line[2])) return true;
  if (line.starts_with(">>> ") || line.starts_with("#include") || line.ends_with('{')) return true;
  if (line == "}" || line == "};" || line.ends_with("();")) return true;
  return line.ends_with(';') &&
         (line.find(" = ") != npos || line.starts_with("return ") || line.starts_with('}') ||
          (line.ends_with(");") && line.find(" (") == npos) ||
          (line.find_first_of("*_") != npos && std::ranges::count(line, ' ') < 4));
}

bool is_table_row(std::string_view line) {
  if (line.size() > long_line || line.size() < 3) return false;
  if (line.starts_with("+--") || line.starts_with("+==")) return true;
  if (line.front() == '|' && line.back() == '|') return true;
  return (is_digit(line.back()) || line.back() == '.') &&
         (line.find("........") != npos || line.find(". . . . . . .") != npos);
}

bool has_columns(std::string_view line) {
  if (line.size() > 200 || (line.find('\t') == npos && line.find("   ") == npos)) return false;
  int gaps = 0;
  for (std::size_t position = 0; position < line.size(); ++position) {
    const std::string_view rest = line.substr(position);
    if (!rest.starts_with('\t') && !rest.starts_with("   ")) continue;
    ++gaps;
    position = line.size() - trim_start(rest).size();
  }
  return gaps >= 2 && !ends_sentence(line);
}

bool is_cue_timing(std::string_view line) {
  const std::size_t arrow = line.find_first_not_of("0123456789:,. \t");
  return arrow != npos && line.substr(arrow).starts_with("-->") && line.find(':') < arrow;
}

}  // namespace pith::document

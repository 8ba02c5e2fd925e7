#include "document/lines.h"

#include <algorithm>
#include <cstring>

#include "base/ascii.h"
#include "document/line_shape.h"

namespace pith::document {
namespace {

/// Removes the next line from `rest`, which ends where its string does, and returns it trimmed.
std::string_view next_line(std::string_view& rest) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the string ends in a zero byte.
  std::string_view line = rest.substr(0, std::strcspn(rest.data(), "\r\n"));
  rest.remove_prefix(line.size());
  rest.remove_prefix(rest.starts_with("\r\n") ? 2 : rest.empty() ? 0 : 1);
  for (std::size_t size = npos; size != line.size();) {
    size = line.size();
    line = trim(line);
    for (const std::string_view space : {"\u00A0", "\u3000", "\uFEFF", "\u200E"}) {
      if (line.starts_with(space)) line.remove_prefix(space.size());
      if (line.ends_with(space)) line.remove_suffix(space.size());
    }
  }
  return line;
}

/// The ">" marks before a quoted line, with their spaces. `expected` is for a line that its
/// neighbours show to be quoted, and `seen` for a text that has quoted before.
std::string_view quote_marks(std::string_view line, bool expected, bool seen) {
  const std::string_view marks = line.substr(0, line.find_first_not_of("> \t"));
  if (marks.size() == line.size()) return marks;
  // ">>> x" is Python's prompt, and "> 5 mg" or ">= 5" is a comparison.
  if (!seen && (marks.starts_with(">>>") || is_digit(line[marks.size()]))) return {};
  return is_space(marks.back()) || (expected && line[marks.size()] != '=') ? marks : "";
}

/// Extends a line that opens fenced code to the closing fence, if there is one.
void take_fenced_code(std::string_view text, std::string_view& rest, Line& line) {
  for (std::string_view ahead = rest; !ahead.empty();) {
    const std::string_view fence = next_line(ahead);
    if (!is_code_fence(fence)) continue;
    line.kind = BlockKind::code;
    line.end = offset_in(text, fence) + static_cast<std::uint32_t>(fence.size());
    rest = ahead;
    return;
  }
}

}  // namespace

std::vector<Line> split_lines(std::string& text) {
  std::vector<Line> lines;
  bool after_blank = true;
  bool has_quoted = false;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view written = next_line(rest);
    Line line;
    if (written.starts_with('>')) {
      const bool expected =
          rest.starts_with('>') ||
          (!lines.empty() && (lines.back().depth > 0 || text[lines.back().end - 1] == ':'));
      const std::string_view marks = quote_marks(written, expected, has_quoted);
      line.depth = static_cast<std::uint8_t>(std::min<long>(std::ranges::count(marks, '>'), 255));
      std::fill_n(text.begin() + offset_in(text, written), marks.size(), ' ');
      written = trim_start(written);
      has_quoted = has_quoted || line.depth > 0;
    }
    if (!written.empty()) {
      line.begin = offset_in(text, written);
      line.end = line.begin + static_cast<std::uint32_t>(written.size());
      line.after_blank = after_blank;
      if (line.depth == 0 && is_code_fence(written)) take_fenced_code(text, rest, line);
      lines.push_back(line);
    }
    after_blank = written.empty() || line.kind == BlockKind::code;
  }
  return lines;
}

void close_gap(std::string& text, std::uint32_t begin, std::uint32_t end) {
  std::fill(text.begin() + begin, text.begin() + end, ' ');
  text[begin] = '\n';
}

}  // namespace pith::document

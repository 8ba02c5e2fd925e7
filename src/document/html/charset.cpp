#include <algorithm>
#include <string>

#include "base/ascii.h"
#include "document/html/tags.h"
#include "document/markup.h"
#include "text/code_points.h"
#include "text/encoding.h"

namespace pith::document {
namespace {

/// The value after `name` and "=", as in charset="utf-8" or content="text/html; charset=utf-8".
std::string value_after(std::string_view attributes, std::string_view name) {
  const std::string lower = to_lower(attributes);
  const std::size_t at = lower.find(name);
  if (at == npos) return {};
  const std::string_view rest = trim_start(std::string_view(lower).substr(at + name.size()));
  const std::size_t begin = rest.find_first_not_of("=\"' ");
  if (!rest.starts_with('=') || begin == npos) return {};
  return std::string(rest.substr(begin, rest.find_first_of("\"'; /?", begin) - begin));
}

/// The characters beyond ASCII in a page's text, outside its tags, scripts and comments.
struct Census {
  std::size_t valid = 0;
  std::size_t invalid = 0;
  std::size_t first_invalid = npos;

  explicit Census(std::string_view html) {
    std::size_t position = 0;
    for (Tag tag; next_tag(html, tag); position = tag.end) add(html.substr(0, tag.begin), position);
    add(html, position);
  }

  /// Text in another encoding is seldom valid UTF-8 by chance.
  bool is_utf8() const { return 10 * invalid <= valid; }

 private:
  void add(std::string_view html, std::size_t position) {
    while (position < html.size()) {
      if (html.substr(position).starts_with("<!--")) {
        position = html.find("-->", position + 2);
        continue;
      }
      const text::Decoded next = text::character_at(html, position);
      if (next.code < 0 && invalid++ == 0) first_invalid = position;
      valid += next.code >= 0x80 ? 1 : 0;
      position += next.size;
    }
  }
};

}  // namespace

std::optional<std::string> html_charset(std::string_view bytes) {
  // A page that was saved again as UTF-8 often keeps its old declaration. ISO 2022 shifts with
  // escapes, and so passes for UTF-8.
  if (bytes.find('\x1B') == npos &&
      (text::find_invalid_utf8(bytes) == npos || Census(bytes).is_utf8())) {
    return std::nullopt;
  }
  std::string charset;
  for (Tag tag; charset.empty() && next_tag(bytes, tag);) {
    if (tag.name == "meta") charset = value_after(tag.attributes, "charset");
  }
  if (charset.empty() && bytes.starts_with("<?xml")) {
    charset = value_after(bytes.substr(0, bytes.find('>')), "encoding");
  }
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  if (charset.empty() || charset.find("utf") != npos || charset.find("unicode") != npos ||
      charset.find("ucs-2") != npos) {
    return std::nullopt;
  }
  return is_listed(charset, "us-ascii ascii ansi_x3.4-1968 x-user-defined") ? "windows-1252"
                                                                            : charset;
}

std::size_t find_invalid_html(std::string_view html) {
  if (text::find_invalid_utf8(html) == npos) return npos;
  const std::size_t first = Census(html).first_invalid;
  // The parser puts U+FFFD for each bad byte.
  return first != npos && parse_html(html).text.find("\uFFFD") != npos ? first : npos;
}

}  // namespace pith::document

#include "document/html/fragment.h"

#include <string>

#include <gumbo.h>

#include "base/ascii.h"
#include "document/html/tags.h"
#include "document/markup.h"
#include "text/characters.h"

namespace pith::document {

std::optional<Document> parse_if_html(std::string_view text) {
  bool is_page = false;
  bool has_blocks = false;
  bool has_spans = false;
  // What HTML would delete, such as "vector<int>", or the "<s>" around a data set's sentences.
  bool has_others = false;
  for (Tag tag; next_tag(text, tag);) {
    // Markdown shows tags as code.
    if (!has_blocks && tag.begin > 0 && text[tag.begin - 1] == '`') return std::nullopt;
    is_page = is_page || (tag.closing && is_listed(tag.name, "html head body"));
    has_blocks = has_blocks || (tag.closing && is_listed(tag.name, block_tags)) ||
                 (tag.name == "p" &&
                  (tag.begin == 0 || std::string_view(".?!>").find(text[tag.begin - 1]) != npos));
    has_spans =
        has_spans || (tag.closing ? is_listed(tag.name, "a b i u em strong span sup sub font")
                                  : tag.name == "br");
    has_others =
        has_others || tag.name == "s" || gumbo_tag_enum(tag.name.c_str()) == GUMBO_TAG_UNKNOWN;
  }
  if (!has_blocks && !has_spans && !is_page) return std::nullopt;
  const bool starts_with_tag = trim_start(text).starts_with('<');
  if (is_page && starts_with_tag) return parse_html(text);
  if (has_others && !(has_blocks && starts_with_tag)) return std::nullopt;
  if (has_blocks && starts_with_tag) return parse_whole_html(text);
  // Text with a few tags in it, as in a review or a blog's post, is still laid out by its lines.
  std::string html;
  Tag tag;
  for (std::size_t position = 0; position < text.size(); position = tag.end) {
    if (!next_tag(text, tag)) tag.begin = tag.end = text.size();
    html += replace_all(text.substr(position, tag.begin - position), "\n", "<br>");
    html += text.substr(tag.begin, tag.end - tag.begin);
  }
  return parse_whole_html(html);
}

}  // namespace pith::document

#include "document/html/hints.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/html/tags.h"
#include "document/line_shape.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

using Hint = HtmlPage::Hint;

bool lists_any(std::string_view list, std::string_view words) {
  while (!words.empty()) {
    if (is_listed(take_until(words, ' '), list)) return true;
  }
  return false;
}

bool has_class(const GumboElement& element, std::string_view list) {
  return lists_any(list, attribute_of(element, "class"));
}

/// What a word in a class or an id can say, as bits.
enum Meaning : std::uint16_t {
  modifier = 1,
  comments = 2,
  clutter = 4,
  links = 8,
  byline = 16,
  caption = 32,
  note = 64,
  references = 128,
  tooltip = 256,
};

/// All that the words say. A page has thousands of them, so each is looked up only once.
unsigned meanings_of(std::string_view words) {
  static const auto table = [] {
    std::unordered_map<std::string_view, unsigned> meanings;
    for (auto [list, meaning] : {std::pair(named_list("html_modifier_words"), modifier),
                                 {named_list("html_comment_words"), comments},
                                 {named_list("html_clutter_words"), clutter},
                                 {named_list("html_link_words"), links},
                                 {named_list("html_byline_words"), byline},
                                 {named_list("html_caption_words"), caption},
                                 {named_list("html_note_words"), note},
                                 {named_list("html_reference_words"), references},
                                 {named_list("html_tooltip_words"), tooltip}}) {
      while (!list.empty()) meanings[take_until(list, ' ')] |= meaning;
    }
    return meanings;
  }();
  unsigned meanings = 0;
  while (!words.empty()) {
    const auto found = table.find(take_until(words, ' '));
    if (found != table.end()) meanings |= found->second;
  }
  return meanings;
}

/// "post footer links" for "postFooter_links". In a name such as "has-sidebar" or "tag-social",
/// what follows the modifier does not say what the element is, and is left out.
std::string words_in(std::string_view names) {
  std::string words;
  while (!names.empty()) {
    const std::string_view name = take_until(names, ' ');
    for (std::size_t begin = 0, end = 0; begin < name.size(); begin = std::max(end, begin + 1)) {
      for (end = begin; end < name.size() && is_letter(name[end]); ++end) {
        if (end > begin && name[end] < 'a' && name[end - 1] >= 'a') break;
      }
      if (end == begin) continue;
      const std::string word = to_lower(name.substr(begin, end - begin));
      if (meanings_of(word) == modifier) break;
      append_part(words, " ", word);
    }
  }
  return words;
}

std::string style_of(const GumboElement& element) {
  std::string style = to_lower(attribute_of(element, "style"));
  std::erase(style, ' ');
  return style;
}

/// The first child that is not blank.
const GumboNode* first_content(const GumboElement& element) {
  for (const GumboNode* child : children_of(element)) {
    if (child->type != GUMBO_NODE_WHITESPACE && child->type != GUMBO_NODE_COMMENT) return child;
  }
  return nullptr;
}

bool links_within_page(const GumboNode* node) {
  return node != nullptr && node->type == GUMBO_NODE_ELEMENT &&
         attribute_of(node->v.element, "href").find('#') != npos;
}

/// Whether the id is made from the heading that the element starts with, and so may be any words.
bool is_named_after_heading(const GumboElement& element, std::string_view id) {
  const GumboNode* heading = first_content(element);
  if (heading == nullptr || heading->type != GUMBO_NODE_ELEMENT ||
      !is_listed(name_of(heading->v.element), heading_tags)) {
    return false;
  }
  const GumboNode* title = first_content(heading->v.element);
  return title != nullptr && is_text(*title) && words_in(title->v.text.text) == words_in(id);
}

Part part_of(std::string_view tag, std::string_view role, unsigned meanings) {
  if (is_listed(role, "doc-bibliography doc-biblioentry") || (meanings & references) != 0) {
    return Part::references;
  }
  if (is_listed(role, "doc-footnote doc-endnote doc-endnotes") || (meanings & note) != 0) {
    return Part::note;
  }
  if (is_listed(tag, "figcaption caption") || (meanings & caption) != 0) {
    return Part::caption;
  }
  return tag == "address" || tag == "time" || (meanings & byline) != 0 ? Part::header : Part::body;
}

}  // namespace

bool is_unread(const GumboElement& element, std::string_view tag) {
  if (is_listed(tag, named_list("html_unread_tags"))) return true;
  if (tag == "sup" && links_within_page(first_content(element))) return true;
  if (element.attributes.length == 0 || tag == "html" || tag == "body") return false;
  const GumboNode* first = tag == "a" ? first_content(element) : nullptr;
  if (first != nullptr && first->type == GUMBO_NODE_ELEMENT &&
      first->v.element.tag == GUMBO_TAG_SUP && attribute_of(element, "href").find('#') != npos) {
    return true;
  }
  return has_class(element, named_list("html_unread_classes")) ||
         is_listed(attribute_of(element, "role"), "doc-noteref doc-backlink") ||
         style_of(element).find("line-through") != npos ||
         (tag == "sup" && has_class(element, "reference"));
}

bool is_hidden(const GumboElement& element, std::string_view tag) {
  if (tag == "dialog") return gumbo_get_attribute(&element.attributes, "open") == nullptr;
  if (tag == "noscript" || tag == "template") return true;
  if (element.attributes.length == 0 || tag == "html" || tag == "body") return false;
  for (const char* name : {"hidden", "popover"}) {
    const GumboAttribute* attribute = gumbo_get_attribute(&element.attributes, name);
    if (attribute != nullptr && std::string_view(attribute->value) != "until-found") return true;
  }
  const std::string style = style_of(element);
  if (style.find("display:none") != npos || style.find("visibility:hidden") != npos) return true;
  // "hidden md:block" and "d-none d-md-block" hide it only on a small screen.
  const std::string_view classes = attribute_of(element, "class");
  return has_class(element, named_list("html_hidden_classes")) &&
         !lists_any("sm md lg xl", words_in(classes));
}

bool is_inline_note(const GumboElement& element, std::string_view tag) {
  if (element.attributes.length == 0 || is_listed(tag, "a sup button abbr label")) return false;
  const std::string_view role = attribute_of(element, "role");
  if (is_listed(role, "tooltip note doc-footnote")) return true;
  const std::string words = words_in(attribute_of(element, "class"));
  const unsigned meanings = meanings_of(words);
  if ((meanings & note) != 0) return true;
  // These names are also given to the words that carry a note.
  if ((meanings & tooltip) == 0) return false;
  const GumboNode* first = first_content(element);
  return lists_any("text content body inner", words) ||
         (first != nullptr && is_text(*first) && ends_sentence(trim(first->v.text.text)) &&
          std::ranges::count(trim(first->v.text.text), ' ') >= 3);
}

bool is_article_body(const GumboElement& element, std::string_view tag) {
  return tag == "main" || attribute_of(element, "role") == "main" ||
         attribute_of(element, "itemprop") == "articleBody";
}

Shift shift_of(const GumboElement& element, std::string_view tag) {
  const std::string style = style_of(element);
  if (tag == "sup" || style.find("vertical-align:super") != npos ||
      has_class(element, "sup superscript")) {
    return Shift::up;
  }
  return tag == "sub" || style.find("vertical-align:sub") != npos || has_class(element, "subscript")
             ? Shift::down
             : Shift::none;
}

void read_hints(const GumboElement& element, std::string_view tag, bool in_article,
                HtmlPage::Region& region) {
  if (tag == "body" || tag == "html") return;
  // A blog adds a post's topics to its classes, so the others say nothing.
  if (is_article_body(element, tag) || has_class(element, "hentry h-entry")) {
    region.hint = Hint::article;
    return;
  }
  // A manual's sections take their ids from their titles, which may be about anything.
  std::string_view id = attribute_of(element, "id");
  if (!id.empty() && !is_listed(id, "comments footnotes references") &&
      (tag == "section" || tag.size() <= 2 ||
       has_class(element, named_list("html_section_classes")) ||
       is_named_after_heading(element, id))) {
    id = "";
  }
  const unsigned meanings =
      meanings_of(words_in(attribute_of(element, "class"))) | meanings_of(words_in(id));
  const std::string_view role = attribute_of(element, "role");
  if (tag != "article") region.part = part_of(tag, role, meanings);
  if ((meanings & comments) != 0) {
    region.hint = Hint::comments;
  } else if (tag == "article") {
    region.hint = Hint::article;
  } else if (region.part != Part::note && (is_listed(tag, "aside footer nav") ||
                                           is_listed(role, named_list("html_clutter_roles")))) {
    region.hint = Hint::aside;
  } else if (tag == "form" || attribute_of(element, "aria-hidden") == "true" ||
             (meanings & clutter) != 0) {
    region.hint = Hint::clutter;
  } else if ((meanings & links) != 0 ||
             (!in_article && (tag == "header" || is_listed(id, named_list("html_header_ids"))))) {
    region.hint = Hint::links;
  }
}

}  // namespace pith::document

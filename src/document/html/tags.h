#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pith::document {

// Kinds of element, for is_listed().
constexpr std::string_view heading_tags = "h1 h2 h3 h4 h5 h6";
constexpr std::string_view row_group_tags = "tbody thead tfoot";
constexpr std::string_view block_tags =
    "p div li td h1 h2 h3 h4 h5 h6 tr th ul ol dl dt dd pre table blockquote section article main "
    "aside header footer form figure address hr center details summary fieldset caption body "
    "button nav object template figcaption legend dialog menu hgroup";
/// The inline elements that a parser reopens after a misplaced end tag, and the other inline ones.
constexpr std::string_view formatting_tags =
    "a b big code em font i nobr s small strike strong tt u";
constexpr std::string_view phrase_tags =
    "abbr bdi cite data del dfn ins kbd mark q samp span sub sup time var wbr";

struct Tag {
  std::string name;  ///< In lower case.
  bool closing = false;
  std::string_view attributes;
  std::size_t attribute_count = 0;
  bool raw = false;  ///< Its content is no markup, and [begin, end) is the whole element.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Moves `tag` to the next tag of the page, past any comments, or returns false. This rough scan
/// needs no parser: `for (Tag tag; next_tag(html, tag);)`.
bool next_tag(std::string_view html, Tag& tag);

}  // namespace pith::document

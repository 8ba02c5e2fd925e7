#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pith/document.h"

namespace pith::document {

/// A page's text, and what its markup says about each part.
struct HtmlPage {
  struct Paragraph {
    BlockKind kind = BlockKind::prose;
    std::string text;
    std::size_t linked_bytes = 0;
    std::uint8_t level = 0;  ///< Of a heading.
    bool is_hidden = false;  ///< No reader sees it unless a script shows it.
    Part part = Part::body;
    std::uint16_t quote_depth = 0;  ///< The <blockquote> elements around it.

    bool is_title() const { return level == 1; }
    /// How many of its bytes read like an article's.
    std::size_t prose_bytes() const;
    bool is_mostly_links() const;
  };

  enum class Hint : std::uint8_t {
    none,
    article,   ///< Marked as the content.
    links,     ///< Named as a list of links, with a word such as "related" that has other uses.
    clutter,   ///< Named as a menu, a footer, an advertisement or the like.
    aside,     ///< Marked as such by its tag or role, which misleads less often than a name.
    comments,  ///< Clutter that can outweigh the article.
  };

  /// An element that holds the paragraphs [begin, end).
  struct Region {
    std::size_t begin = 0;
    std::size_t end = 0;
    Hint hint = Hint::none;
    Part part = Part::body;       ///< What its name suggests.
    bool holds_landmark = false;  ///< An <h1>, a <main> or the article's body is inside it.

    bool holds(const Region& other) const { return begin <= other.begin && other.end <= end; }
  };

  std::vector<Paragraph> paragraphs;
  std::vector<Region> regions;  ///< Each before those inside it. None is empty.
};

HtmlPage read_html_page(std::string_view html);

}  // namespace pith::document

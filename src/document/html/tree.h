#pragma once

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <gumbo.h>

namespace pith::document {

/// A parsed page. Throws for one that is past a limit on its size, shape or parsing time.
class HtmlTree {
 public:
  explicit HtmlTree(std::string_view html);

  /// The <html> element.
  const GumboNode& root() const { return *root_; }

 private:
  void* allocate(std::size_t size);

  std::string source_;  // The tree points into it.
  std::pmr::monotonic_buffer_resource memory_;
  std::size_t bytes_left_;
  std::optional<double> start_seconds_;
  const GumboNode* root_ = nullptr;
};

inline bool is_text(const GumboNode& node) {
  return node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE ||
         node.type == GUMBO_NODE_CDATA;
}

inline std::span<GumboNode* const> children_of(const GumboElement& element) {
  return {reinterpret_cast<GumboNode**>(element.children.data), element.children.length};
}

/// In lower case, unless gumbo does not know the element: then as it is written.
inline std::string_view name_of(const GumboElement& element) {
  if (element.tag != GUMBO_TAG_UNKNOWN) return gumbo_normalized_tagname(element.tag);
  const std::string_view tag(element.original_tag.data, element.original_tag.length);
  return tag.empty() ? tag : tag.substr(1, tag.find_first_of(" \t\r\n/>") - 1);
}

/// Empty if the element has no such attribute.
inline std::string_view attribute_of(const GumboElement& element, const char* name) {
  const GumboAttribute* attribute = gumbo_get_attribute(&element.attributes, name);
  return attribute == nullptr ? "" : attribute->value;
}

[[noreturn]] void refuse_html_nesting();

}  // namespace pith::document

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/scanner.h"

namespace pith::document {

/// A value of pandoc's JSON, read in place, since a tree of values would take many times its size.
/// What is missing is an empty node, with no items and no text.
struct Node {
  std::string_view json;

  std::vector<Node> items() const {
    std::vector<Node> items;
    if (!json.starts_with('[')) return items;
    for (const JsonMember& member : json_members(json)) items.push_back({member.value(json)});
    return items;
  }

  Node operator[](std::size_t index) const {
    const std::vector<Node> all = items();
    return index < all.size() ? all[index] : Node();
  }

  Node member(std::string_view name) const {
    if (!json.starts_with('{')) return {};
    for (const JsonMember& member : json_members(json)) {
      if (member.key(json).substr(1, member.key(json).size() - 2) == name) {
        return {member.value(json)};
      }
    }
    return {};
  }

  std::string text() const { return json.starts_with('"') ? json_string(json) : ""; }
  /// An element's type, such as "Para".
  std::string type() const { return member("t").text(); }
  /// An element's fields.
  Node content() const { return member("c"); }

  /// A value of an element's attributes, which are its id, its classes and some pairs.
  std::string attribute(std::string_view name) const {
    for (const Node& pair : (*this)[2].items()) {
      if (pair[0].text() == name) return pair[1].text();
    }
    return {};
  }
};

}  // namespace pith::document

#include "document/html/formula.h"

#include <algorithm>
#include <vector>

#include "base/ascii.h"
#include "base/limits.h"
#include "document/baseline.h"
#include "text/code_points.h"

namespace pith::document {
namespace {

bool is_math(const GumboNode* node) {
  return node->type == GUMBO_NODE_ELEMENT && node->v.element.tag == GUMBO_TAG_MATH;
}

std::string grouped(const std::string& term) {
  return skip_while(term, 0, is_alphanumeric) == term.size() ? term : '(' + term + ')';
}

std::string written(const GumboNode& node, std::size_t depth) {
  if (depth > max_nesting) refuse_html_nesting();
  if (node.type != GUMBO_NODE_ELEMENT) {
    const std::string_view text = is_text(node) ? trim(node.v.text.text) : "";
    // U+2061 to U+2064 are operators that are not drawn.
    return text >= "\u2061" && text <= "\u2064" ? "" : std::string(text);
  }
  const std::string_view name = name_of(node.v.element);
  if (name.starts_with("annotation") || name == "mphantom") return "";
  std::vector<std::string> terms;
  for (const GumboNode* child : children_of(node.v.element)) {
    if (child->type != GUMBO_NODE_WHITESPACE) terms.push_back(written(*child, depth + 1));
  }
  if (name == "mfrac" && terms.size() == 2) return grouped(terms[0]) + '/' + grouped(terms[1]);
  if (name == "mroot" && terms.size() == 2) return grouped(terms[0]) + "^(1/" + terms[1] + ')';
  const bool lowers = is_listed(name, "msub msubsup munder munderover");
  const bool raises = is_listed(name, "msup msubsup mover munderover");
  std::string text;
  for (std::size_t index = 0; index < terms.size(); ++index) {
    const std::string& term = terms[index];
    if (index > 0 && (lowers || raises)) {
      text += off_baseline(text, term, lowers && index == 1 ? Shift::down : Shift::up);
      continue;
    }
    // A whole number before a fraction, or two cells of a matrix, are not one number.
    if (!text.empty() && !term.empty() && is_digit(text.back()) && is_digit(term[0])) text += ' ';
    text += term;
  }
  if (name == "msqrt") return "√" + grouped(text);
  return is_listed(name, "mtext mtd mspace") ? ' ' + text + ' ' : text;
}

}  // namespace

const GumboNode* formula_of(const GumboNode& node) {
  if (is_math(&node)) return &node;
  const auto children = children_of(node.v.element);
  if (children.size() < 2 || children.size() > 5) return nullptr;
  const GumboNode* math = nullptr;
  bool has_copy = false;
  for (const GumboNode* child : children) {
    if (child->type == GUMBO_NODE_TEXT) return nullptr;
    if (child->type != GUMBO_NODE_ELEMENT) continue;
    const auto inner = children_of(child->v.element);
    if (attribute_of(child->v.element, "aria-hidden") == "true") {
      has_copy = true;
    } else if (is_math(child)) {
      math = child;
    } else if (const auto found = std::ranges::find_if(inner, is_math); found != inner.end()) {
      math = *found;
    } else {
      return nullptr;
    }
  }
  return has_copy ? math : nullptr;
}

std::string text_of_formula(const GumboNode& math) {
  return written(math, 0);
}

}  // namespace pith::document

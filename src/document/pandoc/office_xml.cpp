#include "document/pandoc/office_xml.h"

#include <utility>

#include "base/ascii.h"
#include "document/html/tags.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

bool opens(const Tag& tag) {
  return !tag.closing && !tag.attributes.ends_with('/');
}

/// How a tag changes the depth of its kind of element.
int step_of(const Tag& tag) {
  return tag.closing ? -1 : opens(tag) ? 1 : 0;
}

/// Moves `tag` to the end tag of the element of this name that it opens or lies in, and returns
/// what is between them.
std::string_view skip_to_end(std::string_view xml, Tag& tag, const std::string& name) {
  const std::size_t begin = tag.end;
  for (int depth = 1; next_tag(xml, tag);) {
    if (tag.name == name && (depth += step_of(tag)) == 0) {
      return xml.substr(begin, tag.begin - begin);
    }
  }
  tag.begin = tag.end = xml.size();
  return xml.substr(begin);
}

bool has(const Tag& tag, std::string_view text) {
  return tag.attributes.find(text) != npos;
}

std::string simplified(std::string_view xml, int box_depth) {
  constexpr int deepest_box = 4;  // Each level passes over its content again.
  std::string out;
  std::string boxes;       // They follow the paragraph that they are anchored in.
  std::size_t run = npos;  // Where in `out` Word's open run of text starts.
  int paragraphs = 0;
  int cells = 0;
  std::size_t position = 0;
  for (Tag tag; next_tag(xml, tag); position = tag.end) {
    out += xml.substr(position, tag.begin - position);
    std::string_view source = xml.substr(tag.begin, tag.end - tag.begin);
    const std::string name = tag.name;
    if (name == "w:r") run = opens(tag) ? out.size() : npos;
    if (name == "w:vanish" && run != npos && !has(tag, "\"0\"") && !has(tag, "\"false\"")) {
      out.resize(std::exchange(run, npos));
      skip_to_end(xml, tag, "w:r");
      continue;
    }
    if (opens(tag) && (is_listed(name, named_list("office_unread_elements")) ||
                       (name == "text:section" && has(tag, "display=\"none\"")))) {
      skip_to_end(xml, tag, name);
      continue;
    }
    if (opens(tag) && (name == "w:txbxcontent" || name == "draw:text-box") &&
        box_depth < deepest_box) {
      const std::string_view content = skip_to_end(xml, tag, name);
      // pandoc does read the box that holds a picture and its caption.
      if (content.find("<draw:image") == npos) {
        boxes += simplified(content, box_depth + 1);
      } else {
        out.append(source).append(content).append(xml.substr(tag.begin, tag.end - tag.begin));
      }
      continue;
    }
    // In a cell of ODT's, pandoc reads only paragraphs.
    const bool is_cell = name == "table:table-cell";
    if (is_cell && tag.closing) --cells;
    const bool in_cell = cells > 0;
    if (is_cell && opens(tag)) ++cells;
    if (in_cell && name == "text:h") {
      source = tag.closing ? "</text:p>" : opens(tag) ? "<text:p>" : "";
    }
    const bool wraps = is_listed(name, named_list("office_wrappers")) ||
                       name.starts_with("text:sender-") ||
                       (in_cell && (name.starts_with("table:") || name.starts_with("text:list")));
    if (!wraps) out += source;
    if (is_listed(name, "w:p text:p text:h") && (paragraphs += step_of(tag)) == 0) {
      out += std::exchange(boxes, {});
    }
  }
  return out.append(xml.substr(position)).append(box_depth > 0 ? boxes : "");
}

}  // namespace

std::string simplify_office_xml(std::string_view xml) {
  return simplified(xml, 0);
}

}  // namespace pith::document

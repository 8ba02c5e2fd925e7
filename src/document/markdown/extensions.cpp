#include "document/markdown/extensions.h"

#include <algorithm>
#include <vector>

#include "base/ascii.h"
#include "base/strings.h"

namespace pith::document {
namespace {

constexpr std::size_t tab_size = 4;

std::size_t indent_of(std::string_view line) {
  const std::string_view space = line.substr(0, line.size() - trim_start(line).size());
  return space.size() + (tab_size - 1) * std::ranges::count(space, '\t');
}

/// The run of backticks or tildes that opens or closes fenced code, or nothing.
std::string_view fence_of(std::string_view line) {
  if (!line.starts_with("```") && !line.starts_with("~~~")) return {};
  const std::string_view fence = line.substr(0, line.find_first_not_of(line.front()));
  return line.find('`', fence.size()) == npos ? fence : "";
}

}  // namespace

bool is_admonition_line(std::string_view line) {
  if (line.starts_with(":::")) return true;
  const std::string_view mark = take_until(line, ' ');
  if (mark == "===") return line.starts_with('"');
  // A type in one word, and then perhaps a title in quotes.
  const std::string_view type = trim(line.substr(0, line.find('"')));
  return is_listed(mark, "!!! ??? ???+") && !line.empty() &&
         (type.find(' ') == npos || line.ends_with('"') || type.find(" inline") != npos);
}

std::string_view admonition_title(std::string_view line) {
  if (!line.starts_with(':')) {
    line.remove_prefix(std::min(line.find('"'), line.size()));
  } else {
    line.remove_prefix(std::min(line.find_first_not_of(": "), line.size()));
    line.remove_prefix(std::min(line.find_first_of(" ["), line.size()));
  }
  line = trim(line);
  const bool is_enclosed = line.size() > 1 && ((line.starts_with('"') && line.ends_with('"')) ||
                                               (line.starts_with('[') && line.ends_with(']')));
  return is_enclosed ? line.substr(1, line.size() - 2) : line.ends_with('}') ? "" : line;
}

std::string_view footnote_mark(std::string_view text) {
  if (!text.starts_with("[^")) return {};
  const std::size_t end = text.substr(0, 64).find_first_of("] \n");
  return end != npos && end > 2 && text[end] == ']' ? text.substr(0, end + 1) : "";
}

PreparedMarkdown prepare_extensions(std::string_view markdown) {
  PreparedMarkdown prepared;
  prepared.text.reserve(markdown.size());
  std::vector<std::size_t> open;  // The indent of the text of each open admonition or footnote.
  std::string_view fence;
  while (!markdown.empty()) {
    const std::string_view line = take_line(markdown);
    const std::string_view words = trim(line);
    const std::size_t indent = indent_of(line);
    while (!words.empty() && !open.empty() && indent < open.back()) open.pop_back();
    const std::size_t left = words.empty() ? 0 : indent - tab_size * open.size();
    const std::string_view mark = footnote_mark(words);
    const bool is_footnote = !mark.empty() && words.substr(mark.size()).starts_with(':');
    const bool is_title = is_admonition_line(words);
    const bool opens = fence.empty() && left < tab_size && (is_footnote || is_title);
    if (opens) prepared.text += '\n';
    if (open.empty() && !opens) {
      prepared.text += line;
    } else if (opens && is_footnote) {
      // With its colon, md4c might read it as a link's definition.
      prepared.text.append(left, ' ').append(mark).append(" ").append(
          words.substr(mark.size() + 1));
    } else {
      prepared.text.append(left, ' ').append(trim_start(line));
    }
    prepared.text += opens && is_title ? "\n\n" : "\n";
    if (opens && is_footnote) prepared.footnotes.emplace(mark);
    if (opens && !words.starts_with(':')) open.push_back(indent + tab_size);
    if (fence.empty()) {
      fence = fence_of(words);
    } else if (words.starts_with(fence) && fence_of(words) == words) {
      fence = {};
    }
  }
  return prepared;
}

}  // namespace pith::document

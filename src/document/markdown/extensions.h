#pragma once

#include <set>
#include <string>
#include <string_view>

// The syntax that GitHub, MkDocs and Docusaurus add to Markdown, and that md4c does not know.

namespace pith::document {

struct PreparedMarkdown {
  std::string text;
  std::set<std::string, std::less<>> footnotes;  ///< The marks that are defined, such as "[^1]".
};

/// Makes a paragraph of each admonition's title and of each footnote, and takes the indent off the
/// text under them, which md4c would read as code.
PreparedMarkdown prepare_extensions(std::string_view markdown);

/// Whether a line opens or closes an admonition, as `!!! note "Title"` and ":::" do.
bool is_admonition_line(std::string_view line);
/// The title in such a line, if it has one.
std::string_view admonition_title(std::string_view line);
/// The "[^1]" at the start of `text`, or nothing.
std::string_view footnote_mark(std::string_view text);

}  // namespace pith::document

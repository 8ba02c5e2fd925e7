#pragma once

#include <string>
#include <string_view>

// pandoc drops a LaTeX command that it does not know, with its arguments. Definitions that go
// before the source keep their words. They hold no line break, so pandoc's line numbers stay right.

namespace pith::document {

/// \textcolor is the command that lets a name of our choice reach the syntax tree, as a span's
/// style. These are the styles of a caption, and of the argument of a command that pandoc skipped.
constexpr std::string_view caption_style = "color: caption";
constexpr std::string_view skipped_style = "color: skipped";

/// For captions, which pandoc keeps only beside a picture; tables that are scaled to fit, which it
/// loses; bibliographies; tracked changes; and the ways to include a file of which it does not
/// warn.
constexpr std::string_view latex_definitions =
    R"(\renewcommand{\caption}[2][]{\textcolor{caption}{#2}})"
    R"(\newcommand{\captionof}[1]{\caption})"
    R"(\renewcommand{\resizebox}[3]{#3}\renewcommand{\scalebox}[2]{#2}\def\centering{})"
    R"(\def\tiny{}\def\scriptsize{}\def\footnotesize{}\def\small{})"
    R"(\newenvironment{thebibliography}[1]{\begin{references}}{\end{references}})"
    R"(\newcommand{\bibitem}[2][]{\par})"
    R"(\newcommand{\replaced}[3][]{#2})"
    R"(\newcommand{\import}[2]{\input{#1#2}})"
    R"(\newcommand{\subimport}[2]{\input{#1#2}})";

/// Definitions that keep the last argument of each command that pandoc's `messages` say it skipped,
/// unless the command is one of layout or a comment.
std::string define_skipped_commands(std::string_view messages);

/// Appends a formula as plain text, such as "α ≤ 3.5%" for "\alpha \le 3.5\%".
void append_formula(std::string& text, std::string_view tex);

}  // namespace pith::document

// Markup never makes a number or a word that the author did not write, and loses none.

#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/ascii.h"
#include "document/document.h"

namespace pith {
namespace {

using Words = std::vector<std::string>;

/// The runs of ASCII letters and digits in a document's body.
Words words_in(const Document& document) {
  Words words(1);
  for (const Block& block : document.blocks) {
    if (block.part != Part::body) continue;
    for (const char byte : std::string(document::text_of(document, block)) + ' ') {
      if (is_letter(byte) || is_digit(byte)) {
        words.back() += byte;
      } else if (!words.back().empty()) {
        words.emplace_back();
      }
    }
  }
  words.pop_back();
  return words;
}

/// In each pattern, "@" is a new word and "%" a new number. "GONE" must not be read.
void expect_the_authors_words(Format format, const std::string& start, const Words& patterns,
                              const Words& separators, const std::string& end = "",
                              int rounds = 300) {
  std::mt19937 random(16);
  for (int round = 0; round < rounds; ++round) {
    std::string source = start + "The wall";
    Words written = {"The", "wall"};
    for (auto count = 1 + random() % 12; count > 0; --count) {
      source += separators[random() % separators.size()];
      for (const char byte : patterns[random() % patterns.size()]) {
        const bool is_slot = byte == '@' || byte == '%';
        if (is_slot)
          written.push_back((byte == '@' ? "w" : "") + std::to_string(100 + written.size()));
        source += is_slot ? written.back() : std::string(1, byte);
      }
    }
    source += "." + end;
    ASSERT_EQ(words_in(parse_document(source, format)), written) << source;
  }
}

Words with_inline_html(Words patterns) {
  for (const char* pattern :
       {"@", "%", "%<sup>-%</sup>", "%<sup>%</sup>", "%<sub>%</sub>", "<b>@</b>", "@<br>@",
        "%<br/>%", "@ <s>GONE</s> @", "%<del>GONE</del> %", "% &lt; %", "%&ndash;%", "%&nbsp;%",
        "@ <!-- GONE -->", "<a href='GONE'>@</a> @ @", "% < % > %"}) {
    patterns.emplace_back(pattern);
  }
  return patterns;
}

TEST(Markup, MarkdownKeepsTheAuthorsWords) {
  expect_the_authors_words(
      Format::markdown, "",
      with_inline_html({"%~%", "~%", "%~~%", "@ ~~GONE~~ @", "@ ~~**GONE**~~ @", "@ %*%*%",
                        "@ %**%**%", "@ *@*", "@ **@**", "@_@_@", "`@`", "`~~@~~`", "[@](GONE) @",
                        "%![GONE](x)%", "%[^a]", "@[^a]@", "%^%^", "%\\*%"}),
      {" ", ", ", " -\n( "}, "\n\n[^a]: GONE\n");
}

TEST(Markup, HtmlKeepsTheAuthorsWords) {
  expect_the_authors_words(Format::html, "<p>",
                           with_inline_html({"<span>@</span>", "@<div>@</div>@"}),
                           {" ", ", ", "\n", ".<p>"});
}

TEST(Markup, SubtitlesKeepTheAuthorsWords) {
  const Words patterns = {"@",
                          "%",
                          "<i>@</i>",
                          "<% @ >%",
                          "@ <@",
                          "%>%",
                          "{\\an8}@",
                          "% &amp; %",
                          "<font color=\"GONE\">@</font>",
                          "@<00:01.500><c> @</c>",
                          "@ -%",
                          "<ruby>@<rt>GONE</rt></ruby>",
                          "@<br>@"};
  for (const std::string cue :
       {"\n\n7\n00:00:01,000 --> 00:00:02,000\n", "\n\n00:01.000 --> 00:02.000\n"}) {
    const bool web = cue.find(',') == npos;
    expect_the_authors_words(Format::subtitles, (web ? "WEBVTT" : "") + cue, patterns,
                             {" ", "\n", cue});
  }
}

TEST(Markup, PandocsFormatsKeepTheAuthorsWords) {
  constexpr int rounds = 12;  // Each starts a process.
  expect_the_authors_words(
      Format::latex, "\\documentclass{article}\\begin{document}",
      {"@", "%~%", "%--%", "\\emph{@}", "%\\textsuperscript{%}", "%\\textsubscript{%}", "$%^{%}$",
       "$\\frac{%}{%}$", "%\\footnote{GONE}", "@\\\\@", "%\\,\\&\\,%", "@\\label{GONE}"},
      {" ", ", ", "\n"}, "\\end{document}", rounds);
  expect_the_authors_words(
      Format::rst, "",
      {"@", "%~%", "*@*", "``@``", "%\\ :sup:`%`", "%\\ :sub:`%`", "`@ <GONE>`__", "%*%*%"},
      {" ", ", ", "\n"}, "\n\n.. GONE\n", rounds);
}

std::string markdown(const std::string& source) {
  return document::running_text(parse_document(source, Format::markdown));
}

TEST(Markdown, StrikesOutOnlyBetweenDoubleTildes) {
  EXPECT_EQ(
      markdown("It takes 3~5 days or 10~20, on ~~3 May~~ 4 May, ~~ or \\~\\~so\\~\\~ <s>late."),
      "It takes 3~5 days or 10~20, on 4 May, ~~ or ~~so~~ late.");
}

TEST(Markdown, ReadsTheCommonExtensions) {
  EXPECT_EQ(
      markdown("## Road {#road}\n\n!!! warning \"Closed\"\n    It is shut.\n\n    ??? tip\n\n"
               "        Walk.\n\n> [!NOTE]\n> It reopens.[^1]\n\n:::tip Later\nDrive.\n:::\n\n"
               "[^1]: In May.\n\n```\n!!! note\n    code\n```\n\nUse `[^1]` or [^a-z].\n"),
      "Road\nIt is shut.\nWalk.\nIt reopens.\nDrive.\nUse [^1] or [^a-z].");
  const Document noted = parse_document("It sank.[^n]\n\n[^n]: Slowly.\n", Format::markdown);
  EXPECT_EQ(noted.blocks.at(1).part, Part::note);
  EXPECT_EQ(document::text_of(noted, noted.blocks[1]), "Slowly.");
}

}  // namespace
}  // namespace pith

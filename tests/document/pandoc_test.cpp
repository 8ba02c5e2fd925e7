#include "document/pandoc/pandoc.h"

#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "document/listing.h"
#include "document/pandoc/latex.h"
#include "document/pandoc/zip.h"
#include "support/support.h"
#include "text/characters.h"

namespace pith::document {
namespace {

using test::error_of;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::MatchesRegex;
using testing::Not;

/// The file that pandoc writes for some Markdown.
std::string written_as(std::string_view format, std::string_view markdown) {
  const test::Outcome outcome = test::run_shell(fmt::format("pandoc -t {} -o -", format), markdown);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

/// A Word or ODT file with this XML inside its one run of text.
std::string holding(std::string_view format, std::string_view xml) {
  return rewrite_zip(written_as(format, "PLACE"),
                     [&](std::string_view entry) { return replace_all(entry, "PLACE", xml); });
}

std::vector<std::string> latex(std::string_view body) {
  return listing_of(parse_with_pandoc(
      fmt::format("\\documentclass{{article}}\\begin{{document}}\n{}\n\\end{{document}}", body),
      Format::latex));
}

TEST(Pandoc, EveryFormatKeepsItsStructure) {
  const test::TemporaryFolder folder;
  for (const std::string format : {"docx", "odt", "epub", "rst", "latex"}) {
    const std::string bytes = written_as(format,
                                         "# Wall\n\nIt took 10^6^ bricks.[^1]\n\n## Costs\n\n"
                                         "- Stone is dear.\n\n[^1]: By our count.\n");
    const auto path = folder.write(format == "latex" ? "a.tex" : "a." + format, bytes);
    EXPECT_THAT(listing_of(read_document(path)),
                AllOf(IsSupersetOf({"heading 1: Wall", "It took 10^6 bricks.", "heading 2: Costs",
                                    "item: Stone is dear."}),
                      Contains(MatchesRegex("note: (item: )?By our count."))))
        << format;
  }
}

TEST(Pandoc, PipedFilesAreKnownByTheirStart) {
  for (const char* format : {"docx", "odt", "epub", "latex -s"}) {
    const test::Outcome outcome =
        test::run_shell("gzip | pith extract", written_as(format, "The wall *fell* in May."));
    EXPECT_EQ(outcome.out, "The wall fell in May.\n") << format << outcome.err;
  }
}

TEST(Pandoc, WordsChangesAreAcceptedAndItsCommentsDropped) {
  const std::string bytes =
      written_as("docx",
                 "It cost [4]{.deletion author=A}[7]{.insertion author=A} million"
                 "[Too much]{.comment-start id=0 author=A}.[]{.comment-end id=0}\n\n"
                 "Year | Cost\n--|--\n2020 | 7\n\n: Costs\n\n"
                 "::: {custom-style=Bibliography}\nLee, A. Walls. 2020.\n:::\n");
  EXPECT_THAT(listing_of(parse_with_pandoc(bytes, Format::docx)),
              ElementsAre("It cost 7 million.", "caption: Costs", "table: Year\tCost\n2020\t7",
                          "references: Lee, A. Walls. 2020."));
}

TEST(Pandoc, WordIsReadAsItsPageShows) {
  const std::string bytes = holding("docx", R"(Pay by </w:t></w:r>
<w:r><w:rPr><w:vanish/></w:rPr><w:t>unseen</w:t></w:r>
<w:r><mc:AlternateContent xmlns:mc="urn:mc"><mc:Choice>
<w:txbxContent><w:p><w:r><w:t>In a box.</w:t></w:r></w:p></w:txbxContent></mc:Choice><mc:Fallback>
<w:txbxContent><w:p><w:r><w:t>In a box.</w:t></w:r></w:p></w:txbxContent></mc:Fallback>
</mc:AlternateContent></w:r>
<w:fldSimple w:instr="DATE"><w:r><w:t>3 May</w:t></w:r></w:fldSimple><w:r><w:t>.)");
  EXPECT_THAT(listing_of(parse_with_pandoc(bytes, Format::docx)),
              ElementsAre("Pay by 3 May.", "In a box."));
}

TEST(Pandoc, OdtIsReadAsItsPageShows) {
  const std::string bytes = holding(
      "odt",
      "Pay by <text:date>3 May</text:date><office:annotation><text:p>Why?</text:p>"
      "</office:annotation><draw:frame><draw:text-box><text:p>In a box.</text:p></draw:text-box>"
      "</draw:frame>.</text:p><text:section><text:p>In a section.</text:p></text:section>"
      "<text:section text:display=\"none\"><text:p>Unseen.</text:p></text:section>"
      "<table:table><table:table-header-rows><table:table-row><table:table-cell><text:list>"
      "<text:list-item><text:p>Stone</text:p></text:list-item></text:list></table:table-cell>"
      "</table:table-row></table:table-header-rows></table:table><text:p>");
  EXPECT_THAT(listing_of(parse_with_pandoc(bytes, Format::odt)),
              ElementsAre("Pay by 3 May.", "In a box.", "In a section.", "table: Stone"));
}

TEST(Pandoc, SphinxShowsItsLabelsAndNotItsMarkup) {
  EXPECT_THAT(listing_of(parse_with_pandoc(".. A comment.\n\n.. toctree::\n\n   intro\n\n"
                                           ".. function:: run(path)\n\n"
                                           "   See :ref:`the guide <g>` or :func:`~os.open`.\n\n"
                                           ".. [Lee] Walls.\n",
                                           Format::rst)),
              ElementsAre("code: run(path)", "See the guide or open.", "references: heading 6: Lee",
                          "references: Walls."));
}

TEST(Latex, CommandsThatPandocLacksKeepTheirWords) {
  EXPECT_THAT(latex(R"(It is \stress{not} \replaced{safe}{sound}\todo{Check} for \numprint{1200}
                       people\vspace{2mm}. % Or is it?)"),
              ElementsAre("It is not safe for 1200 people."));
}

TEST(Latex, ACitationStaysOnlyAsANoun) {
  EXPECT_THAT(latex(R"(Walls sink~\cite{a}. \citet{b} agree, as in~\cite{c}.)"),
              ElementsAre("Walls sink. [b] agree, as in [c]."));
}

TEST(Latex, CaptionsAndBibliographiesAreNotTheBody) {
  EXPECT_THAT(latex(R"(\begin{figure*}\caption{A wall.}\label{w}\end{figure*}
\begin{thebibliography}{99}\bibitem{a} Lee. Walls. \bibitem[B]{b} Bo. Seas.\end{thebibliography})"),
              ElementsAre("caption: A wall.", "references: Lee. Walls.", "references: Bo. Seas."));
}

TEST(Latex, ATableThatPandocCannotParseDoesNotCostTheText) {
  EXPECT_THAT(latex(R"(It fell.
\begin{tabular}{ll}\begin{tabular}[c]{@{}l@{}}a \\ b\end{tabular} & c \\ \end{tabular})"),
              AllOf(Contains("It fell."), Contains(AllOf(HasSubstr("table: "), HasSubstr("c")))));
}

TEST(Latex, ATableThatIsScaledToFitIsStillATable) {
  for (const char* scaling : {"\\resizebox{5cm}{!}{", "\\scalebox{0.8}{", "{\\small\\centering"}) {
    EXPECT_THAT(latex(scaling + std::string(R"(\begin{tabular}{ll}a & 1\end{tabular}})")),
                ElementsAre("table: a\t1"));
  }
}

TEST(Pandoc, ACarriageReturnEndsALine) {
  EXPECT_THAT(latex("It % was\rfell\rin May."), ElementsAre("It fell in May."));
}

TEST(Latex, FormulasBecomePlainText) {
  for (const auto& [tex, expected] :
       std::vector<std::pair<std::string, std::string>>{{R"(\alpha \le 3.5\%)", "α ≤ 3.5%"},
                                                        {R"(2\times10^{-6})", "2×10^-6"},
                                                        {R"(2\frac{1}{2})", "2 1/2"},
                                                        {R"(\frac{a+b}2)", "(a+b)/2"},
                                                        {R"(10^23)", "10^2 3"},
                                                        {R"(1{,}200\,\mathrm{km})", "1,200 km"},
                                                        {R"(30^\circ)", "30°"}}) {
    std::string text;
    append_formula(text, tex);
    EXPECT_EQ(text, expected);
  }
}

TEST(Latex, MarkupNeverJoinsTwoNumbers) {
  const std::vector<std::string> marks = {"77",
                                          "\\textsuperscript{77}",
                                          "$^{77}$",
                                          "\\textsubscript{77}",
                                          "$_{77}$",
                                          "\\sout{77}",
                                          "$77$",
                                          "\\cite{key}",
                                          "$\\sqrt{77}$",
                                          "\\footnote{77}",
                                          "$\\frac{77}{77}$"};
  std::mt19937 random(1);
  std::string body;
  // The same mark twice is one number on the page too.
  for (std::size_t count = 1, mark = 0; count < 2000; ++count) {
    mark = (mark + 1 + random() % (marks.size() - 1)) % marks.size();
    body += marks[mark] + (count % 10 == 0 ? "\n\nSee " : marks[mark].ends_with('$') ? "{}" : "");
  }
  for (const std::string& block : latex("See " + body)) EXPECT_THAT(block, Not(HasSubstr("777")));
}

TEST(Pandoc, AnIncludedFileIsNeitherReadNorSilentlyLost) {
  const test::TemporaryFolder folder;
  const std::string other = folder.write("other.tex", "Private words.");
  for (const char* command : {"\\input", "\\include", "\\subfile", "\\import{}"}) {
    EXPECT_THAT(error_of([&] { latex(fmt::format("{}{{{}}}", command, other)); }),
                HasSubstr("it includes \"" + other));
  }
  EXPECT_THAT(error_of([&] { parse_with_pandoc(".. include:: " + other + "\n", Format::rst); }),
              HasSubstr("it includes \"" + other));
  EXPECT_THAT(error_of([&] {
                parse_with_pandoc(".. csv-table::\n   :file: " + other + "\n", Format::rst);
              }),
              AllOf(HasSubstr("other.tex"), Not(HasSubstr("Private"))));
}

TEST(Pandoc, DamagedFilesAreErrors) {
  const std::string bytes = written_as("docx", "Text.");
  EXPECT_THAT(error_of([&] { parse_with_pandoc(bytes.substr(0, 3000), Format::docx); }),
              HasSubstr("damaged"));
  EXPECT_THAT(error_of([] { parse_with_pandoc(written_as("odt", "A."), Format::epub); }),
              HasSubstr("an EPUB book"));
  EXPECT_THAT(error_of([] { latex("\\emph{a"); }), HasSubstr("line 3"));
}

TEST(Pandoc, AnArchiveHasALimitOnWhatItUnpacksTo) {
  EXPECT_THAT(error_of([] {
                parse_with_pandoc(holding("docx", std::string(129 << 20, ' ')), Format::docx);
              }),
              HasSubstr("limit of 128 MiB"));
}

TEST(Pandoc, AProgramThatIsMissingOrFailsIsAClearError) {
  const test::TemporaryFolder folder;
  const test::ScopedVariable path("PATH", folder.path().string());
  const test::ScopedVariable timeout("PITH_PANDOC_TIMEOUT", "1");
  const auto read = [] { return error_of([] { parse_with_pandoc("Text.", Format::rst); }); };
  EXPECT_THAT(read(), HasSubstr("reStructuredText needs pandoc"));
  for (const auto& [script, message] : std::vector<std::pair<std::string, std::string>>{
           {"exec /bin/sleep 600", "pandoc took over 1 s"},
           {"echo 'pandoc: Heap exhausted;' >&2; exit 251", "limit of 2048 MiB"},
           {"echo 'Unknown option --sandbox.' >&2; exit 6", "too old"}}) {
    std::filesystem::permissions(folder.write("pandoc", "#!/bin/sh\n" + script),
                                 std::filesystem::perms::owner_all);
    EXPECT_THAT(read(), HasSubstr(message));
  }
}

}  // namespace
}  // namespace pith::document

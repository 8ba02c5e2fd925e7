#include "document/document.h"

#include <array>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/ascii.h"
#include "pith/error.h"
#include "support/support.h"
#include "text/encoding.h"
#include "text/sentences.h"

namespace pith {
namespace {

using test::error_of;
using testing::ElementsAre;
using testing::HasSubstr;

/// Each block as "kind: text".
std::vector<std::string> outline(const Document& document) {
  constexpr std::array<const char*, 6> kinds = {"prose", "item", "cue", "heading", "code", "table"};
  std::vector<std::string> lines;
  lines.reserve(document.blocks.size());
  for (const Block& block : document.blocks) {
    lines.push_back(std::string(kinds.at(static_cast<std::size_t>(block.kind))) + ": " +
                    document::unwrap(document::text_of(document, block)));
  }
  return lines;
}

std::vector<std::string> outline(std::string content, Format format = Format::text) {
  return outline(parse_document(std::move(content), format));
}

std::string with_line_end(std::string_view text, std::string_view line_end) {
  std::string changed;
  for (const char byte : text) changed += byte == '\n' ? line_end : std::string_view(&byte, 1);
  return changed;
}

TEST(PlainText, JoinsWrappedLinesUnderAnyLineEnd) {
  const std::string text =
      "Bridge to close\n"
      "The council voted on Monday to close the old bridge after engineers met\n"
      "Leeds officials and found cracks in two of its piers, according to Mr.\n"
      "Hale. Repairs will take a year.\n";
  for (const char* line_end : {"\n", "\r\n", "\r", "  \n"}) {
    EXPECT_THAT(outline(with_line_end(text, line_end)),
                ElementsAre("heading: Bridge to close",
                            "prose: The council voted on Monday to close the old bridge after "
                            "engineers met Leeds officials and found cracks in two of its piers, "
                            "according to Mr. Hale. Repairs will take a year."));
  }
}

TEST(PlainText, FindsHeadingsOnlyAboveSentences) {
  EXPECT_THAT(outline("She left in May.\n\nLater years\n\nShe taught.\n\n2. Methods\n\nWe dug."),
              ElementsAre("prose: She left in May.", "heading: Later years", "prose: She taught.",
                          "heading: 2. Methods", "prose: We dug."));
  EXPECT_THAT(outline("## Costs\nIt cost more.\n\nDelays\n------\nIt was late."),
              ElementsAre("heading: ## Costs", "prose: It cost more.", "heading: Delays",
                          "prose: It was late."));
  EXPECT_THAT(outline("Closed"), ElementsAre("prose: Closed"));
  EXPECT_THAT(outline("Great battery\nPoor screen"),
              ElementsAre("prose: Great battery", "prose: Poor screen"));
}

TEST(PlainText, SetsListsCodeAndTablesApart) {
  EXPECT_THAT(
      outline("Bring these things with you:\n- a rope, which\n  must be dry\n2) Tape.\n\n"
              "```\nrun it. Now.\n```\n| a | b |\n| 1 | 2 |\n"),
      ElementsAre("prose: Bring these things with you:", "item: a rope, which must be dry",
                  "item: Tape.", "code: ``` run it. Now. ```", "table: | a | b | | 1 | 2 |"));
}

TEST(PlainText, TakesNoWrappedNumberForAListItem) {
  EXPECT_THAT(outline("The keeper counted the boats again and made the total\n"
                      "12. Nobody believed him."),
              testing::SizeIs(1));
}

TEST(PlainText, KeepsTheLinesOfATranscript) {
  const Document document = parse_document("so we fix the wheel\nfirst take the chain off");
  ASSERT_EQ(document.blocks.size(), 1U);
  EXPECT_THAT(document.text, HasSubstr("wheel\nfirst"));
  EXPECT_THAT(outline("Ana: I baked\nBen: Good"),
              ElementsAre("prose: Ana: I baked", "prose: Ben: Good"));
}

TEST(PlainText, JoinsHyphenatedWordsAndKeepsOffsets) {
  const std::string text =
      "The engi-\nneers used a well-\nknown test of pre-\nand post-war steel. A sea-wall is a "
      "sea-\nwall. Ask Jean-\nPaul.";
  const Document document = parse_document(text);
  EXPECT_THAT(outline(document),
              ElementsAre("prose: The engineers used a well-known test of pre- and post-war steel. "
                          "A sea-wall is a sea-wall. Ask Jean-Paul."));
  EXPECT_EQ(document.text.size(), text.size());
  EXPECT_EQ(document.text.find("steel."), text.find("steel."));
}

TEST(PlainText, DropsTheHyphenThatManAdds) {
  EXPECT_THAT(outline("It has a system-de\u2010\nfined limit."),
              ElementsAre("prose: It has a system-defined limit."));
  EXPECT_THAT(outline("A well\u2010\nknown and far\u2010off limit."),
              ElementsAre("prose: A well\u2010known and far\u2010off limit."));
}

TEST(PlainText, KeepsHyphensWhereWrapsSplitNoSyllables) {
  EXPECT_THAT(
      outline("A sea-\nwall, a tide-\ngate and a year-\nround sea-wall with a tide-gate."),
      ElementsAre("prose: A sea-wall, a tide-gate and a year-round sea-wall with a tide-gate."));
}

TEST(PlainText, AWrappedLeadInIsOneSentence) {
  const Document document = parse_document(
      "A keeper who retires early may choose one of two\nways to work out a pension:");
  EXPECT_EQ(split_sentences(document.text).size(), 1U);
}

TEST(PlainText, CarriesASentenceOverAPageBreak) {
  const Document document = parse_document(
      "Harbour Report 2031\n\nThe dredger worked through the winter and cleared the\n\nPage 1\n\f"
      "Harbour Report 2031\n\nchannel by March.\n\nPage 2\n\f");
  ASSERT_THAT(outline(document), ElementsAre("prose: The dredger worked through the winter and "
                                             "cleared the channel by March."));
  EXPECT_EQ(split_sentences(document::text_of(document, document.blocks[0])).size(), 1U);
}

TEST(PlainText, KeepsPagesThatAreAllAlike) {
  EXPECT_THAT(outline("Gate 1 is shut\n\fGate 2 is shut\n\f"), testing::SizeIs(2));
}

TEST(PlainText, DropsTheMarksOfQuotedMail) {
  EXPECT_THAT(outline("> The pump failed and\n> we sent a spare.\n"),
              ElementsAre("prose: The pump failed and we sent a spare."));
}

TEST(Markdown, GivesTextWithoutMarkup) {
  EXPECT_THAT(
      outline(
          "---\ntitle: Notes\n---\n## Costs\nThe *tunnel* cost [more](http://x) than\n`planned` "
          "&amp; ran late.![a chart](c.png)\n\n1. Dig.\n   - Deeper.\n\n    \n```sh\nrm x\n```\n\n"
          "|a|b|\n|---|---|\n|1|2|\n\nc|d\n-|:-:\n\n<!-- Hidden. -->\n\n<p>Raw &lt;HTML&gt;.</p>\n",
          Format::markdown),
      ElementsAre("heading: ## Costs", "prose: The tunnel cost more than planned & ran late.",
                  "item: Dig.", "item: Deeper.", "code: rm x", "table: a b 1 2",
                  "table: c|d -|:-:", "prose: Raw <HTML>."));
}

TEST(Markdown, DropsFrontMatter) {
  for (const std::string settings :
       {"---\ntitle: Notes\n---\n", "---\nTitle: Notes\nAuthor: Kim\n...\n",
        "---\n# Edit this freely.\n\nlayout: home\n---\n",
        "---\ndate created: 2031-05-03\ntags:\n- a\n- b\nog:title: x\n---\n",
        "---\nabstract: |\n  One.\n\n  ---\n  Two.\nlist: [\n  a\n]\n---\n",
        "+++\n[extra]\ntitle = \"Notes\"\ntext = \"\"\"\nAny words.\n\"\"\"\n+++\n"}) {
    for (const char* line_end : {"\n", "\r\n"}) {
      EXPECT_THAT(outline(with_line_end(settings + "It rained.\n", line_end), Format::markdown),
                  ElementsAre("prose: It rained."))
          << settings;
    }
  }
}

TEST(Markdown, KeepsASectionBetweenRules) {
  for (const std::string section :
       {"# Findings\n\nThe bridge is unsafe.\n", "# The bridge is unsafe\n",
        "# Findings\n\nWarning: the bridge is unsafe.\n", "Date: 3 May\n\nThe bridge is unsafe.\n",
        "Date: 3 May\n- The bridge is unsafe.\n", "\nWarning: the bridge is unsafe.\n",
        "**Warning**: the bridge is unsafe.\n", "https://example.org says the bridge is unsafe.\n",
        "status: open\nThe engineer told the council: the bridge is unsafe.\n"}) {
    EXPECT_THAT(parse_document("---\n" + section + "\n---\nIt rained.\n", Format::markdown).text,
                HasSubstr("bridge is unsafe"))
        << section;
  }
}

TEST(Html, KeepsTheArticleAlone) {
  EXPECT_THAT(
      outline(R"(<!DOCTYPE html><title>Site</title><script>var a = "No. Not this.";</script>
<nav>Go home now.</nav><div class="cookie-banner"><p>We use cookies.</p></div>
<div class="page has-sidebar"><article><h1>Pier reopens</h1>
<p>The pier reopened on <a href="/x">Monday</a>.<sup class="reference">[1]</sup> Caf&eacute;s
followed.<p hidden>Secret.<p>Boats came<br>back.<br><br>Crowds cheered.
<ul><li>It is longer.</ul><pre>x = 1;</pre><table><tr><th>Year<td>2031</table>
<p><a href="/y">Read more about piers here.</a></article>
<div id="comments"><p>I have walked that pier for forty years and it was better before, as all of
you would know if you had ever seen it in the snow.</div></div>
<footer>All rights reserved.</footer>)",
              Format::html),
      ElementsAre("heading: Pier reopens", "prose: The pier reopened on Monday. Cafés followed.",
                  "prose: Boats came back.", "prose: Crowds cheered.", "item: It is longer.",
                  "code: x = 1;", "table: Year 2031"));
}

TEST(Html, ReadsPagesLaidOutWithFormsAndTables) {
  EXPECT_THAT(outline("<form><table><tr><td><a href=a>Home</a><td><font>The mill ground its last "
                      "sack of flour in the spring.</font></table></form>",
                      Format::html),
              ElementsAre("prose: The mill ground its last sack of flour in the spring."));
}

TEST(Html, LosesNoTextToAScriptThatIsNone) {
  EXPECT_THAT(
      outline(
          "<script src='a'/><p title='<b><script>'>One.<!-- <script> --><p>Two.<script>x</script>",
          Format::html),
      ElementsAre("prose: One.", "prose: Two."));
}

TEST(Html, RefusesDeepNestingButNotManyUnclosedParagraphs) {
  std::string deep;
  std::string flat;
  for (int count = 0; count < 5000; ++count) {
    deep += "<div>";
    flat += "<p>Rain fell.<br>";
  }
  EXPECT_THAT(error_of([&] { parse_document(deep, Format::html); }), HasSubstr("limit of 1000"));
  EXPECT_EQ(parse_document(flat, Format::html).blocks.size(), 5000U);
}

TEST(Subtitles, GiveTheSpokenWordsACueALine) {
  const Document document = parse_document(
      "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>We met in\nthe year</i>\n\n"
      "2\n00:00:02,000 --> 00:00:03,000\n1999\n\n3\n00:00:03,000 --> 00:00:04,000\n[Music]\n"
      "4\n00:00:04,000 --> 00:00:05,000\n- Did we?\n",
      Format::subtitles);
  EXPECT_EQ(document.text, "We met in the year\n1999\n\nDid we?\n");
}

TEST(Subtitles, DropNotesAndTheRepeatsOfRollingCaptions) {
  EXPECT_THAT(
      outline("WEBVTT\nKind: captions\n\nNOTE not spoken\n\nintro\n00:01.000 --> 00:02.000 "
              "align:start\n \nsalt<00:01.500><c> &amp; oil</c>\n\nNOTE nor this\n\n00:02.000 --> "
              "00:03.000\nsalt &amp; oil\ngo in\n\n00:03.000 --> 00:04.000\n<v Bo>Why?\n",
              Format::subtitles),
      ElementsAre("cue: salt & oil go in", "prose: Bo:", "cue: Why?"));
}

std::string pdf_of(std::string_view drawing) {
  return "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
         "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
         "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font"
         "<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<</Length " +
         std::to_string(drawing.size()) + ">>stream\n" + std::string(drawing) +
         "\nendstream endobj\ntrailer<</Root 1 0 R>>\n";
}

TEST(Pdf, IsReadWhateverItsName) {
  const test::TemporaryFolder folder;
  const auto path = folder.write("-o $(x) 'a'.dat",
                                 pdf_of("BT /F 12 Tf 14 TL 50 700 Td (The lock gates were re-) Tj "
                                        "(placed in June.) ' ET"));
  EXPECT_THAT(outline(read_document(path)),
              ElementsAre("prose: The lock gates were replaced in June."));
}

TEST(Pdf, LargerTypeIsAHeading) {
  const std::string pdf = pdf_of(
      "BT /F 16 Tf 14 TL 50 700 Td (Why the lock gates on the lower reach failed) Tj /F 11 Tf "
      "(libgate logged each opening of the lock for a year.) ' ET");
  EXPECT_THAT(outline(pdf, Format::pdf),
              ElementsAre("heading: Why the lock gates on the lower reach failed",
                          "prose: libgate logged each opening of the lock for a year."));
}

TEST(Pdf, SaysWhyItCannotBeRead) {
  EXPECT_THAT(error_of([] { parse_document(pdf_of(""), Format::pdf); }), HasSubstr("scan"));
  EXPECT_THAT(error_of([] { parse_document("%PDF-1.4\ncut", Format::pdf); }), HasSubstr("damaged"));
  const test::ScopedVariable path("PATH", "/nonexistent");
  EXPECT_THAT(error_of([] { parse_document(pdf_of(""), Format::pdf); }),
              HasSubstr("poppler-utils"));
}

TEST(Document, RunningTextLeavesOutCode) {
  EXPECT_EQ(
      document::running_text(parse_document("# Use\nRun\nit.\n\n    x = 1\n", Format::markdown)),
      "Use\nRun it.");
}

void expect_sound_blocks(const Document& document, const std::string& source) {
  EXPECT_EQ(text::find_invalid_utf8(document.text), npos) << source;
  std::size_t end = 0;
  for (const Block& block : document.blocks) {
    ASSERT_TRUE(end <= block.begin && block.begin < block.end && block.end <= document.text.size())
        << source;
    const std::string_view text = document::text_of(document, block);
    EXPECT_EQ(trim(text), text) << source;
    EXPECT_EQ(text::find_invalid_utf8(text), npos) << source;
    end = block.end;
  }
}

TEST(Document, AnyMixtureGivesOrderedBlocksAndPlainTextLosesNoLetter) {
  const std::vector<std::string> pieces = {"\n",
                                           "\n",
                                           "\n\n",
                                           "\r\n",
                                           "\r",
                                           " ",
                                           "\t",
                                           "word",
                                           "Word",
                                           "z",
                                           ".",
                                           "-\n",
                                           "\u00AD\n",
                                           "- ",
                                           "1. ",
                                           "## ",
                                           "```",
                                           "---",
                                           "> ",
                                           "|",
                                           "桥。",
                                           "\u00A0",
                                           "é",
                                           ":",
                                           "<p>",
                                           "<td>",
                                           "<table>",
                                           "</b>",
                                           "<a href=x>",
                                           "&amp;",
                                           "<!--",
                                           "[",
                                           "](y)",
                                           "\n00:01,0 --> 00:02,0\n",
                                           "the long line that fills most of a narrow page"};
  std::mt19937 random(7);
  for (int round = 0; round < 1500; ++round) {
    std::string source;
    for (auto count = random() % 30; count > 0; --count) source += pieces[random() % pieces.size()];
    expect_sound_blocks(parse_document(source, Format::markdown), source);
    expect_sound_blocks(parse_document(source, Format::html), source);
    expect_sound_blocks(parse_document("WEBVTT\n" + source, Format::subtitles), source);
    expect_sound_blocks(parse_document(std::string(source).append("\f").append(source)), source);

    const Document plain = parse_document(source);
    expect_sound_blocks(plain, source);
    EXPECT_EQ(plain.text.size(), source.size());
    std::string kept;
    for (const Block& block : plain.blocks) kept += document::text_of(plain, block);
    std::erase_if(kept, std::not_fn(is_letter));
    std::string letters = source;
    std::erase_if(letters, std::not_fn(is_letter));
    EXPECT_EQ(kept, letters) << source;
  }
}

}  // namespace
}  // namespace pith

// Degenerate input gets its result or a refusal. tools/bench/growth.py measures how long that
// takes.

#include <string>

#include <gmock/gmock.h>

#include "pith/document.h"
#include "support/support.h"

namespace pith {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int index = 0; index < count; ++index) all += text;
  return all;
}

std::string error_in(const std::string& content, Format format) {
  return test::error_of([&] { parse_document(content, format); });
}

TEST(HtmlLimits, RefuseTagsThatPileUp) {
  for (const char* tags :
       {"<li><dd>", "<b><div></b>", "<span><div></span>", "<rt>", "<td><div>", "<span/>"}) {
    EXPECT_THAT(error_in(repeated(tags, 100'000), Format::html),
                HasSubstr("nested deeper than the limit of 1000"))
        << tags;
  }
}

TEST(HtmlLimits, CountWhatWouldSlowTheParser) {
  EXPECT_THAT(error_in(repeated("<b><div></b></div>", 20'000), Format::html),
              HasSubstr("misnested"));
  EXPECT_THAT(error_in(repeated("<div><object></div>", 2000), Format::html), HasSubstr("nested"));
  EXPECT_THAT(error_in(repeated("<body a>", 20'000), Format::html), HasSubstr("attributes"));
}

TEST(HtmlLimits, AllowOmittedEndTagsAndOrdinaryMistakes) {
  for (const char* part :
       {"<li>Go.", "<dt>A<dd>B", "<font><p>Go.</font>", "<b><div>Go.</b></div>", "<a name=x/>Go.",
        "<span><p>Go.</span>", "<ruby>a<rp>(<rt>b<rp>)</ruby>", "<svg><path/><g/></svg>",
        "<html><body><p>Go.</body></html>", "<select><optgroup><option>a<option>b</select>"}) {
    EXPECT_EQ(error_in(repeated(part, 3000), Format::html), "no error") << part;
  }
  EXPECT_EQ(error_in("<table>" + repeated("<tr><th><b>A<td><p>B", 3000), Format::html), "no error");
  EXPECT_EQ(error_in("<svg>" + repeated("<path d='M 0 0'/>", 3000), Format::html), "no error");
}

TEST(HtmlLimits, CountAttributesButNotTheWordsOfTheirValues) {
  for (const char* attribute : {" a", " a=1", "a='1'"}) {
    EXPECT_THAT(error_in("<p " + repeated(attribute, 1001) + ">", Format::html),
                HasSubstr("more attributes than the limit of 1000"));
    EXPECT_EQ(error_in("<p " + repeated(attribute, 1000) + ">", Format::html), "no error");
  }
  EXPECT_EQ(error_in("<p title='" + repeated("a ", 5000) + "'>", Format::html), "no error");
}

TEST(MarkdownLimits, RefuseWhatWouldTakeQuadraticTimeOrMuchMemory) {
  constexpr int many = 100'000;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {repeated("[", 2'000'001), "more marks between blank lines"},
      {repeated("[a]\n", many), "too many brackets"},
      {repeated("[", many) + repeated("]", many) + "\n\n[a]: b", "too many brackets"},
      {"[x]: " + repeated("x", many) + "\n" + repeated("\n[x]\n", many), "long link definitions"},
      {repeated("|a", 8000) + "|\n" + repeated("|---", 8000) + "|\n" + repeated("|x\n", 8000),
       "missing cells"},
      {repeated("- ", 1001) + "a", "nested deeper"},
      {repeated(">", 1001) + "a", "nested deeper"}};
  for (const auto& [markdown, cause] : cases) {
    EXPECT_THAT(error_in(markdown, Format::markdown), HasSubstr(cause));
  }
}

TEST(MarkdownLimits, AllowLongListsAndTables) {
  EXPECT_EQ(parse_document(repeated("- See [the plan](plan.md).\n", 20'000), Format::markdown)
                .blocks.size(),
            20'000U);
  EXPECT_EQ(error_in("|a|b|c|\n|---|---|---|\n" + repeated("|1|\n", 20'000), Format::markdown),
            "no error");
  EXPECT_EQ(error_in(repeated("- ", 1000) + "a", Format::markdown), "no error");
}

TEST(MarkdownLimits, AnErrorInsideABlockEndsTheParse) {
  EXPECT_THAT(error_in("> " + repeated("<div>", 2000) + "\n\nGo.", Format::markdown),
              HasSubstr("HTML is nested"));
}

}  // namespace
}  // namespace pith

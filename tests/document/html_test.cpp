#include <random>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "document/markup.h"
#include "document/visible_text.h"
#include "outline.h"
#include "support/support.h"

namespace pith {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* wall =
    "The town will rebuild its sea wall next spring, after two wet winters.";
constexpr const char* survey =
    "Engineers found that the old wall had sunk by half a metre at the quay.";
constexpr const char* cost =
    "The council expects the work to take nine months and to close the road.";

std::string story() {
  return std::string("<p>") + wall + "<p>" + survey + "<p>" + cost + "</p>";
}

std::vector<std::string> read(const std::string& html) {
  return test::labelled_blocks(parse_document(html, Format::html));
}

std::vector<std::string> read_file(const std::string& bytes) {
  const test::TemporaryFolder folder;
  return test::labelled_blocks(read_document(folder.write("page.html", bytes)));
}

TEST(HtmlSentences, SayWhatThePageShows) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"10<sup>6</sup> or 10<sup>-3</sup>", "10^6 or 10^-3"},
      {"5 m<sup>2</sup> of CO<sub>2</sub>", "5 m² of CO₂"},
      {"101<sub>2</sub>, 2<sup>n+1</sup> and x<sub>i</sub>", "101_2, 2^(n+1) and x_i"},
      {"the 21<sup>st</sup> Acme<sup>®</sup>", "the 21st Acme®"},
      {"10<span style='vertical-align: super'>6</span>", "10^6"},
      {"in 2019<sup><a href='#n3'>3</a></sup> and 2020<a href='#n4'><sup>4</sup></a>",
       "in 2019 and 2020"},
      {"on <s>3</s> <del>4</del> <span style='text-decoration: line-through'>5</span> 6 May",
       "on 6 May"},
      {"3<img src=times.png>4", "3 4"},
      {"by <button>Acme</button> and <label>Byrne</label> today", "by Acme and Byrne today"},
      {"by Acme<span class=hidden> not</span> today", "by Acme today"},
      {"by <span class='hidden md:inline'>Acme</span>", "by Acme"},
      {"<math><mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><mo>+</mo><msup><mn>10</mn><mn>3</mn></"
       "msup></math>",
       "2 1/2+10^3"},
      {"<span><span style='display:none'><math><mi>x</mi></math></span><img "
       "aria-hidden=true></span>",
       "x"},
  };
  for (const auto& [markup, shown] : cases) {
    EXPECT_THAT(read("<p>It is " + markup + ".</p>"), ElementsAre("It is " + shown + '.'));
  }
}

TEST(HtmlSentences, HaveNoNumberThatTheAuthorDidNotWrite) {
  const std::vector<std::pair<std::string, std::string>> marks = {
      {"<sup>", "</sup>"},
      {"<sub>", "</sub>"},
      {"<s>", "</s>"},
      {"<p>", "</p>"},
      {"<br>", " "},
      {"<li>", "</li>"},
      {"<span hidden>", "</span>"},
      {"<span class=sidenote>", "</span>"},
      {"<figcaption>", "</figcaption>"},
      {"<math><mn>", "</mn></math>"},
      {"<img>", "<img>"},
      {"<table><tr><td>", "</table>"},
      {"<button>", "</button>"}};
  const std::regex number("[0-9]+");
  std::mt19937 random(5);
  for (int round = 0; round < 200; ++round) {
    std::set<std::string> written;
    const auto next = [&] { return *written.insert(std::to_string(10 + random() % 90)).first; };
    std::string html = "<div>";
    for (int count = 0; count < 4; ++count) {
      const auto& [open, close] = marks[random() % marks.size()];
      html += next() + open;
      html += next() + close;
    }
    const std::string text = parse_document(html, Format::html).text;
    for (std::sregex_iterator found(text.begin(), text.end(), number), end; found != end; ++found) {
      EXPECT_THAT(written, Contains(found->str())) << html;
    }
  }
}

TEST(HtmlSentences, KeepASuperscriptApartAsClaimsToo) {
  EXPECT_THAT(document::visible_text("<p>10<sup>6</sup> litres", Format::html).text,
              HasSubstr("10^6 litres"));
}

TEST(HtmlArticle, KeepsItsOtherPartsApartFromTheBody) {
  EXPECT_THAT(
      read("<article><h1>Sea wall</h1><div class=byline>By <a href=/ines>Ines Varga</a></div>" +
           story() +
           "<figure><figcaption>The wall in May.</figcaption></figure><h3>Past</h3>"
           "<p>Convicts<span role=tooltip>Or sailors.</span> built it."
           "<ol class=references><li>Oduya, Walls.</ol></article>"),
      ElementsAre("1: Sea wall", "header: By Ines Varga", wall, survey, cost,
                  "caption: The wall in May.", "3: Past", "Convicts built it.", "note: Or sailors.",
                  "references: Oduya, Walls."));
}

TEST(HtmlArticle, IsFoundWhateverItsWrapperIsCalled) {
  for (const std::string wrapper : {"div hidden", "noscript", "template", "div class=sidebar",
                                    "div class=comments", "aside", "div class=author"}) {
    const std::string tag = wrapper.substr(0, wrapper.find(' '));
    EXPECT_THAT(
        read(fmt::format("<main><p>Please wait.</p></main><{}>{}</{}>", wrapper, story(), tag)),
        testing::IsSupersetOf({wall, survey, cost}))
        << wrapper;
  }
}

TEST(HtmlArticle, IsTakenFromTheDataOfAPageThatAScriptFillsIn) {
  const std::string body = std::string(wall) + ' ' + survey + ' ' + cost;
  const std::string data =
      "<script type='application/ld+json'>{\"articleBody\": \"" + body + "\"}</script>";
  EXPECT_THAT(read(data + "<p>Loading."), ElementsAre(body));
  EXPECT_THAT(read(data + story()), ElementsAre(wall, survey, cost));
}

TEST(HtmlArticle, IsNotOutweighedByWhatStandsBesideIt) {
  std::string other;
  for (int count = 0; count < 15; ++count)
    other += "<p>A hospital has halved the wait for hip operations by opening at weekends.";
  for (const std::string wrapper : {"aside", "div class=sidebar", "div id=comments", "div hidden",
                                    "dialog", "div class=related"}) {
    EXPECT_THAT(read(fmt::format("<div><h1>Sea wall</h1>{}</div><{}>{}", story(), wrapper, other)),
                ElementsAre("1: Sea wall", wall, survey, cost))
        << wrapper;
  }
}

TEST(HtmlArticle, KeepsASectionWithAMenusName) {
  EXPECT_THAT(
      read("<article><h1>Sea wall</h1>" + story() +
           "<div id=social-cost><p>Shops will shut.</div>"
           "<div id=cookies><h2>Cookies</h2><p>The bakery will move.</div>"
           "<div class=related><p>See these.<p><a href=/a>Pier to shut</a></div></article>"),
      ElementsAre("1: Sea wall", wall, survey, cost, "Shops will shut.", "2: Cookies",
                  "The bakery will move."));
}

TEST(HtmlArticle, CanBeReadWithTheRestOfThePage) {
  EXPECT_THAT(test::labelled_blocks(
                  document::parse_whole_html("<p>One.<p hidden>Two.</p><footer>Three.</footer>")),
              ElementsAre("One.", "Three."));
}

TEST(TableProse, CountsOnlyWhereTablesHoldAFairShareOfTheSentences) {
  const std::string table = std::string("|Item|Notes|\n|---|---|\n|1|") + wall + "|\n|2|Closed|\n";
  EXPECT_THAT(test::labelled_blocks(parse_document("We met.\n\n" + table, Format::markdown)),
              ElementsAre("We met.", "table: Item Notes 1", wall, "table: 2 Closed"));
  std::string report;
  for (int count = 0; count < 5; ++count) report += std::string(survey) + "\n\n";
  EXPECT_THAT(test::labelled_blocks(parse_document(report + table, Format::markdown)),
              testing::Not(Contains(wall)));
}

// The characters are those of the Encoding Standard's indexes.
TEST(HtmlCharset, MeansWhatItMeansInABrowser) {
  const std::vector<std::array<std::string, 3>> cases = {{"iso-8859-9", "\x93\xFD\x94", "“ı”"},
                                                         {"latin1", "\x80", "€"},
                                                         {"us-ascii", "\xE9", "é"},
                                                         {"iso-8859-11", "\x85\xA1", "…ก"},
                                                         {"big5", "\x87\x40", "䏰"},
                                                         {"euc-kr", "\x81\x41", "갂"},
                                                         {"gb2312", "\x81\x40", "丂"},
                                                         {"x-sjis", "\x87\x40", "①"},
                                                         {"logical", "\xE0", "א"}};
  for (const auto& [label, bytes, text] : cases) {
    EXPECT_THAT(read_file(fmt::format("<meta charset={}><p>{}", label, bytes)), ElementsAre(text))
        << label;
  }
}

TEST(HtmlCharset, StrayBytesMatterOnlyWhereTheyAreRead) {
  for (const std::string stray :
       {"<script>'\xE9'</script>", "<!-- \xE9 -->", "<a title='\xE9'></a>"}) {
    for (const std::string label : {"utf-8", "iso-8859-1"}) {
      EXPECT_THAT(read_file(fmt::format("<meta charset={}>{}<p>Café.", label, stray)),
                  ElementsAre("Café."));
    }
  }
  EXPECT_THAT(read_file("<nav>Caf\xE9</nav>" + story()), ElementsAre(wall, survey, cost));
  EXPECT_THAT(test::error_of([] { read_file("<!-- \xE9 -->\n<p>Caf\xE9."); }),
              HasSubstr("not valid UTF-8 at line 2"));
}

}  // namespace
}  // namespace pith

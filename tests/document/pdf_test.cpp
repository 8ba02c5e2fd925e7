#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "document/pdf/direction.h"
#include "outline.h"
#include "support/support.h"

namespace pith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Draws rows of text downwards from (x, y).
std::string rows(int size, int x, int y, const std::vector<std::string>& texts, int pitch = 0) {
  std::string drawing;
  for (const std::string& text : texts) {
    drawing += fmt::format("BT /F {} Tf {} {} Td ({}) Tj ET\n", size, x, y, text);
    y -= pitch > 0 ? pitch : size + 2;
  }
  return drawing;
}

std::string pdf_with(const std::vector<std::string>& pages,
                     std::string_view font = "/Subtype/Type1/BaseFont/Helvetica") {
  std::string kids;
  std::string objects;
  int number = 3;
  for (const std::string& drawing : pages) {
    kids += fmt::format("{} 0 R ", number);
    objects += fmt::format(
        "{0} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {1} 0 R/Resources<</Font"
        "<</F<</Type/Font{2}>>>>>>>>endobj\n{1} 0 obj<</Length {3}>>stream\n{4}\nendstream "
        "endobj\n",
        number, number + 1, font, drawing.size(), drawing);
    number += 2;
  }
  return fmt::format(
      "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
      "2 0 obj<</Type/Pages/Kids[{}]/Count {}>>endobj\n{}trailer<</Root 1 0 R>>\n",
      kids, pages.size(), objects);
}

std::vector<std::string> read(const std::vector<std::string>& pages) {
  return test::labelled_blocks(parse_document(pdf_with(pages), Format::pdf));
}

TEST(PdfLayout, APaperIsReadInOrderHoweverItWasDrawn) {
  std::vector<std::string> pieces = {
      rows(16, 200, 750, {"A Coating for Sea Walls"}),
      rows(10, 130, 720, {"Ines Varga", "Marlow College"}),
      rows(10, 380, 720, {"Ben Oduya", "Tarnfield Institute"}),
      rows(12, 60, 670, {"1 Introduction"}),
      rows(10, 60, 650,
           {"Sea walls crack when salt water freezes in them,",
            "and towns spend large sums on repairs. Trials of",
            "plastic coatings have so far found no sign that the"}),
      rows(8, 60, 580, {"1 The county paid for this work."}),
      rows(10, 310, 670, {"Figure 1: A cracked wall."}),
      rows(10, 310, 640,
           {"Atlantic spares them for more than one winter. We",
            "therefore tried a coating that was made of lime."}),
      rows(10, 310, 605, {"1.1 Method"}),
      rows(10, 310, 585,
           {"We painted twelve blocks and left twelve more of", "them bare for a year."}),
      rows(10, 295, 40, {"1"})};
  std::mt19937 random(3);
  for (int round = 0; round < 3; ++round) {
    std::ranges::shuffle(pieces, random);
    EXPECT_THAT(
        read({fmt::format("{}", fmt::join(pieces, ""))}),
        ElementsAre("1: A Coating for Sea Walls", "header: Ines Varga", "header: Marlow College",
                    "2: 1 Introduction",
                    "Sea walls crack when salt water freezes in them, and towns spend large sums "
                    "on repairs. Trials of plastic coatings have so far found no sign that the "
                    "Atlantic spares them for more than one winter. We therefore tried a coating "
                    "that was made of lime.",
                    "note: 1 The county paid for this work.", "header: Ben Oduya",
                    "header: Tarnfield Institute", "caption: Figure 1: A cracked wall.",
                    "3: 1.1 Method",
                    "We painted twelve blocks and left twelve more of them bare for a year."));
  }
}

TEST(PdfLayout, ASentenceRunsPastANoteInTheBodysType) {
  EXPECT_THAT(read({rows(11, 60, 200,
                         {"The wall was surveyed in March by a team of divers. They",
                          "found that it had sunk. The council says that it will never"}) +
                        rows(11, 60, 100, {"Source: the county paid for the survey of the wall."}),
                    rows(11, 60, 700, {"raise taxes to pay for the repairs."})}),
              ElementsAre(HasSubstr("will never raise taxes"), HasSubstr("Source: the county")));
}

TEST(PdfLayout, LineNumbersGoButATablesNumbersStay) {
  const std::string text =
      rows(11, 90, 700,
           {"The wall was surveyed in March by a team of divers from",
            "Marlow College, who found that it had sunk by as much as",
            "40 centimetres since the last survey. The council does not", "expect to repair it."},
           26);
  for (const int x : {60, 75, 420}) {
    EXPECT_THAT(read({text + rows(11, x, 700, {"11", "12", "13", "14"}, 26)}),
                ElementsAre("The wall was surveyed in March by a team of divers from Marlow "
                            "College, who found that it had sunk by as much as 40 centimetres "
                            "since the last survey. The council does not expect to repair it."))
        << x;
  }
  const std::string table =
      rows(11, 60, 700, {"2021", "2022", "2023"}) +
      rows(11, 120, 700,
           {"The wall was surveyed by divers.", "The council voted to repair it.",
            "The work was finished in May."});
  EXPECT_THAT(parse_document(pdf_with({table}), Format::pdf).text, HasSubstr("2022"));
}

TEST(PdfLayout, ASuperscriptIsNotGluedToANumber) {
  EXPECT_THAT(
      read({"BT /F 11 Tf 60 700 Td (The basin holds 10) Tj /F 7 Tf 4 Ts (6) Tj /F 11 Tf 0 Ts "
            "( litres on 40 m) Tj /F 7 Tf 4 Ts (2) Tj /F 11 Tf 0 Ts ( of land.) Tj ET"}),
      ElementsAre("The basin holds 10^6 litres on 40 m² of land."));
}

TEST(PdfLayout, ANameThatIsBrokenBeforeACapitalIsJoined) {
  EXPECT_THAT(
      read({rows(11, 60, 700,
                 {"SeaWall is a coating, and we painted blocks with Sea-", "Wall in May."})}),
      ElementsAre("SeaWall is a coating, and we painted blocks with SeaWall in May."));
}

TEST(PdfLayout, ABibliographyNeedsNoHeading) {
  EXPECT_THAT(
      read({rows(10, 60, 700,
                 {"In 2019, J. Varga showed that lime lasts for longer than plastic does."}) +
            rows(10, 60, 660,
                 {"Oduya, B. 2011. Salt in stone. Coastal Journal 4, 11-19.",
                  "Varga, J. 2019. Lime coatings. Marlow Press.",
                  "Wu, L. and Hale, P. 2020. Frost. In Proc. Walls, pp. 3-9."},
                 24)}),
      ElementsAre(testing::StartsWith("In 2019"), HasSubstr("references: Oduya"),
                  HasSubstr("references: Varga"), HasSubstr("references: Wu")));
}

TEST(PdfLayout, APageOnItsSideIsRead) {
  const std::string text = rows(
      11, 60, -100, {"The wall was surveyed in March by a team of", "divers from the county."});
  EXPECT_THAT(read({"0 1 -1 0 0 0 cm " + text}),
              ElementsAre("The wall was surveyed in March by a team of divers from the county."));
}

std::string japanese_font(std::string_view encoding) {
  return fmt::format(
      "/Subtype/Type0/BaseFont/Ryumin-Light/Encoding/{}/DescendantFonts[<</Type/Font/Subtype"
      "/CIDFontType0/BaseFont/Ryumin-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)"
      "/Supplement 2>>>>]",
      encoding);
}

TEST(PdfFonts, JapaneseIsReadAndLostTextIsAnError) {
  const std::string drawing = "BT /F 12 Tf 60 700 Td <6A4B304C843D3061305F3002> Tj ET";
  EXPECT_EQ(parse_document(pdf_with({drawing}, japanese_font("UniJIS-UCS2-H")), Format::pdf).text,
            "橋が落ちた。\n");
  EXPECT_THAT(test::error_of([&] {
                parse_document(pdf_with({drawing}, japanese_font("Absent-H")), Format::pdf);
              }),
              HasSubstr("poppler-data"));
  EXPECT_THAT(test::error_of(
                  [] { read({rows(11, 60, 700, {"It fell."}) + "q Q BT /G 9 Tf (No.) Tj ET"}); }),
              HasSubstr("text is lost"));
}

// Written as escapes, since an editor would reorder the letters. These are alef, bet and gimel.
TEST(PdfDirection, NumbersAndLatinWordsKeepTheirOrder) {
  using document::pdf::in_reading_order;
  const std::string drawn = "\u05D2\u05D1\u05D0";
  const std::string written = "\u05D0\u05D1\u05D2";
  for (const std::string inner : {"2024", "3.5", "25%", "New York", "Windows 10", "COVID-19"}) {
    EXPECT_EQ(in_reading_order(fmt::format(".{0} {1} {0}", drawn, inner), true),
              fmt::format("{0} {1} {0}.", written, inner));
  }
  for (const std::string& brackets : {'(' + drawn + ')', ')' + drawn + '('}) {
    EXPECT_EQ(in_reading_order(brackets, true), '(' + written + ')');
  }
  EXPECT_EQ(in_reading_order("It is " + drawn + " here.", false), "It is " + written + " here.");
  // Meem, lam with alef and seen in their joined shapes.
  EXPECT_EQ(in_reading_order("\uFEE1\uFEFC\uFEB3", true), "\u0633\u0644\u0627\u0645");
}

}  // namespace
}  // namespace pith

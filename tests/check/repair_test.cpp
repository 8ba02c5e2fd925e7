#include <array>
#include <random>

#include <gmock/gmock.h>

#include "base/files.h"
#include "check/scripted_judge.h"
#include "support/support.h"
#include "text/characters.h"

namespace pith::check {
namespace {

using test::bus_line;
using test::ScriptedJudge;
using testing::ElementsAre;
using testing::Field;

Assessment assess(const std::string& summary, const std::vector<std::string>& truths,
                  const std::string& source = bus_line, Fix fix = Fix::replace) {
  return ScriptedJudge::believing(truths).assess(source, summary, fix);
}

TEST(Fix, SwapsAFactOnlyWhenTheModelConfirmsIt) {
  const std::string truth = "Ruiz expects 3,000 people a day.";
  for (const char* wrong : {"Ruiz expects 5,000 people a day.", "Ruiz expects 12 people a day.",
                            "Berg expects 3,000 people a day."}) {
    const Assessment assessment = assess(wrong, {truth});
    EXPECT_EQ(assessment.fixed, truth) << wrong;
    ASSERT_EQ(assessment.edits.size(), 1);
    EXPECT_EQ(assessment.edits[0].kind, EditKind::swap);
    EXPECT_EQ(assess(wrong, {}, bus_line, Fix::swap).fixed, wrong);
    EXPECT_EQ(assess(wrong, {}).fixed,
              "Mayor Ana Ruiz said that it will carry 3,000 people a day.");
  }
  EXPECT_TRUE(assess(truth, {truth}).edits.empty());
}

constexpr const char* news =
    "The charity Open Door started work in South Africa last spring. "
    "Its founders Mia Holt, 15, and Eva Lund, 16, raised the money at school. "
    "In 2011 the pair met the coach Piet van Dam at a fair in Leeds. "
    "The singer Will Marsh gave a concert for them, and Sean O'Hara painted the posters. "
    "Fifty chefs cooked for the guests, and each of the 50 got a medal. "
    "The hall can seat 900 guests at long tables, and it has 45 windows. "
    "Stuart Bell thanked the outgoing treasurer Kenny Dowd.";

TEST(Fix, PutsTheWholeOfTheRightFactInTheRightPlace) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Open Door started work in Idaho.", "Open Door started work in South Africa."},
      {"Mia Holt, 2000, and Eva Lund, 16, raised it.",
       "Mia Holt, 15, and Eva Lund, 16, raised it."},
      {"They met the coach Tom Berg at a fair.", "They met the coach Piet van Dam at a fair."},
      {"The singer Tom Berg gave a concert.", "The singer Will Marsh gave a concert."},
      {"Later Tom Berg painted the posters.", "Later Sean O'Hara painted the posters."},
      {"Some 82 chefs cooked for the guests.", "Some 50 chefs cooked for the guests."},
      {"UPDATE: The hall can seat 700 guests.", "UPDATE: The hall can seat 900 guests."}};
  for (const auto& [wrong, truth] : cases) EXPECT_EQ(assess(wrong, {truth}, news).fixed, truth);
}

TEST(Fix, FindsAFactInTheWrongPlace) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"The hall can seat 45 guests at long tables.", "45", "900"},
      {"He thanked the outgoing treasurer Stuart Dowd.", "Stuart Dowd", "Kenny Dowd"}};
  for (const auto& [wrong, before, after] : cases) {
    const Assessment assessment =
        assess(wrong, {replace_all(wrong, before, after)}, news, Fix::swap);
    EXPECT_EQ(assessment.claims.at(0).verdict, Verdict::contradicted) << wrong;
    EXPECT_THAT(assessment.claims.at(0).spans, ElementsAre(Field(&Span::text, before)));
    EXPECT_THAT(assessment.edits, ElementsAre(Field(&Edit::after, after)));
  }
}

TEST(Fix, TakesNoOtherFormOfANameForAMistake) {
  ScriptedJudge model;
  const std::string source =
      "The virus has killed many, the World Health Organization said on the radio. The WHO is "
      "based abroad. The Liberal Democrat leader visited a school. A Lib Dem poster fell. "
      "Then Nicolas Roux signed the new law on schools. President Klein did not.";
  for (const char* claim : {"The virus has killed many, the WHO said on the radio.",
                            "The Lib Dem leader visited a school.",
                            "Then President Roux signed the new law on schools."}) {
    EXPECT_EQ(model.assess(source, claim, Fix::replace).supported, true) << claim;
  }
}

TEST(Fix, SwapsNothingWhenTwoFactsFitAlike) {
  const std::string first =
      "A ticket costs 12 pounds on weekdays, and a ticket costs 15 pounds at weekends.";
  const std::vector<std::string> truths{"A ticket costs 12 pounds.", "A ticket costs 15 pounds."};
  EXPECT_EQ(assess("A ticket costs 40 pounds.", truths, first + " Dogs ride free.").fixed, first);
}

TEST(Fix, SwapsInNoStrayFactWhenTheSourceLacksTheTrueOne) {
  const std::string evidence = "The bowler took many wickets in the season.";
  EXPECT_EQ(assess("The bowler took 25 wickets.", {"The bowler took 8 wickets."},
                   evidence + " His club has 8 pitches.")
                .fixed,
            evidence);
}

TEST(Fix, DropsAClauseThatWasMadeUp) {
  const std::string truth = "The city has opened a bus line.";
  const std::string claim = "The city has opened a bus line after a strike, but few use it.";
  EXPECT_EQ(assess(claim, {truth}).fixed, truth);
  EXPECT_EQ(assess(claim, {truth}, bus_line, Fix::swap).fixed, claim);
  // What is left must be a sentence, whatever the model believes.
  const std::string subject = "The bus line to the harbour";
  EXPECT_NE(assess(subject + ", which is free, opens.", {subject + "."}).fixed, subject + ".");
}

TEST(Fix, LeavesWhatTheModelBelieves) {
  const std::string claim = "The billing database will be migrated to Postgres 16 on 23 March.";
  const std::string source = read_file(test::source_path("tests/check/cases/emails.txt"));
  EXPECT_EQ(assess(claim, {claim, replace_all(claim, "23", "16")}, source).fixed, claim);
}

TEST(Fix, ASwapKeepsTheMarksAroundIt) {
  const std::string truth = "Ruiz expects 3,000 people a day.";
  EXPECT_EQ(assess("<think>9</think>\n- *Ruiz* expects **5,000** people a day [2].", {truth},
                   bus_line, Fix::swap)
                .fixed,
            "<think>9</think>\n- *Ruiz* expects **3,000** people a day [2].");
}

TEST(Fix, LeavesAnAgeThatTheSourceGives) {
  ScriptedJudge model;
  const std::string source =
      "Henderson signed a contract. The 24-year-old is happy. It rained. He could replace Gerrard "
      "as captain when the 34-year-old leaves.";
  EXPECT_TRUE(
      model.assess(source, "The 24-year-old could replace Gerrard as captain.", Fix::replace)
          .edits.empty());
}

TEST(Fix, EditsOfRandomSentencesAreInOrderAndApart) {
  const std::vector<std::string> words = {
      "Ana", "Ruiz",   "van",  "de",  "O'Hara",   "Will", "Six", "May",   "3",     "4,000",
      "$5m", "in",     "said", "the", "year-old", ",",    ".",   "Dr",    "Émile", "``",
      "n't", "Monday", "-",    "WHO", "al",       "**",   "[1]", "3 p.m."};
  std::mt19937 random(7);
  const auto text = [&](int size) {
    std::string result = "the";
    for (; size > 0; --size) result += " " + words[random() % words.size()];
    return result;
  };
  ScriptedJudge model(
      [&](const Pair& /*pair*/) { return random() % 2 == 0 ? test::entailed : test::denied; });
  ThreadPool pool(1);
  BatchChecker checker(&model, pool, {.language = "en"});
  int swaps = 0;
  for (int round = 0; round < 500; ++round) {
    const CheckInput input{{parse_document(text(16))}, text(6)};
    std::size_t done = 0;
    for (const Edit& edit : checker.check(input, Fix::replace).edits) {
      EXPECT_TRUE(done <= edit.begin && edit.begin < edit.end) << input.summary;
      EXPECT_EQ(input.summary.substr(edit.begin, edit.end - edit.begin), edit.before);
      done = edit.end;
      swaps += edit.kind == EditKind::swap ? 1 : 0;
    }
  }
  EXPECT_GT(swaps, 5);
}

TEST(Fix, RemovesWhatHasNoEvidenceButNeverEverything) {
  const std::string kept = "Her rival Tom Berg wants 12 trams instead.";
  EXPECT_EQ(assess("- Tickets are free.\n- " + kept, {}).fixed, "- " + kept);
  EXPECT_EQ(assess(kept + " Berg wants no trams.", {}).fixed, kept);
  EXPECT_THAT(assess("Tickets are free. Dogs swim.", {}).fixed,
              testing::StartsWith("The city opens"));
}

}  // namespace
}  // namespace pith::check

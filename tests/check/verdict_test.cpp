#include "check/verdict.h"

#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "check/scripted_judge.h"

namespace pith::check {
namespace {

using test::bus_line;
using test::ScriptedJudge;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

TEST(Verdicts, FollowTheModel) {
  const auto verdict = [](const std::string& claim, bool believed) {
    return ScriptedJudge::believing({believed ? claim : ""})
        .assess(bus_line, claim)
        .claims.at(0)
        .verdict;
  };
  EXPECT_EQ(verdict("A new route begins.", true), Verdict::supported);
  EXPECT_EQ(verdict("Tickets are free.", false), Verdict::unsupported);
  EXPECT_EQ(
      verdict("The city closes the bus line to the harbour for all of its residents this year.",
              false),
      Verdict::contradicted);
  EXPECT_EQ(verdict("The city opens the bus line to the harbour for all of its dogs.", false),
            Verdict::unsupported);
}

TEST(Verdicts, AnotherLanguageGetsOnlyTheChecksWithoutAModel) {
  const std::string claim = "Die Stadt hat jetzt eine Linie zum Hafen.";
  for (const char* source :
       {"Die Stadt eröffnet eine neue Buslinie, und sie fährt zum Hafen.", bus_line}) {
    const Assessment assessment = ScriptedJudge().assess(source, claim);
    EXPECT_THAT(assessment.note, HasSubstr("cannot read German"));
    EXPECT_NE(assessment.supported, true);
  }
}

TEST(Verdicts, TheLimitFallsWithMoreClaimsAndFewerFalseAlarms) {
  constexpr auto kind = Entailment::Kind::question;
  EXPECT_DOUBLE_EQ(flag_limit(kind, 1, 0.15), 0.5);
  EXPECT_LT(flag_limit(kind, 8, 0.15), flag_limit(kind, 2, 0.15));
  EXPECT_LT(flag_limit(kind, 8, 0.05), flag_limit(kind, 8, 0.15));
}

TEST(Verdicts, FaithfulnessPassesAHalfExactlyWhenNothingIsFlagged) {
  std::mt19937 random(3);
  int doubtful = 0;
  int flagged = 0;
  for (int round = 0; round < 200; ++round) {
    ScriptedJudge model([&](const Pair& /*pair*/) {
      const double belief = std::pow(static_cast<double>(random() % 1000) / 1000, 0.5);
      return Inference{belief, (1 - belief) / 2, (1 - belief) / 2};
    });
    std::string summary;
    for (int count = 0; count <= round % 9; ++count)
      summary += "A line " + std::string(count + 3, 'a') + " opens. ";
    const Assessment assessment = model.assess(bus_line, summary);
    const bool has_flag = std::ranges::any_of(assessment.claims, &Claim::is_flagged);
    EXPECT_EQ(assessment.supported, !has_flag);
    EXPECT_EQ(assessment.faithfulness < 0.5, has_flag);
    flagged += has_flag ? 1 : 0;
    for (const Claim& claim : assessment.claims) {
      EXPECT_EQ(claim.verdict == Verdict::supported, claim.score >= 0.6);
      doubtful += claim.verdict == Verdict::doubtful ? 1 : 0;
    }
  }
  EXPECT_GT(doubtful, 10);
  EXPECT_GT(flagged, 10);
}

TEST(Verdicts, AThresholdFlagsEveryClaimUnderIt) {
  ScriptedJudge model;
  const double score = model.assess(bus_line, "A new route begins.").claims.at(0).score;
  for (const double step : {-1e-6, 1e-6}) {
    model.options.threshold = score + step;
    EXPECT_EQ(model.assess(bus_line, "A new route begins. It has buses.").claims.at(0).is_flagged(),
              step > 0);
  }
}

TEST(Highlights, FallOnTheWordsThatTheModelCannotBelieve) {
  ScriptedJudge model([](const Pair& pair) {
    return pair.hypothesis.find("free") == npos ? test::entailed : test::not_said;
  });
  const Claim claim =
      model.assess(bus_line, "The town launches the bus line, which is free.").claims.at(0);
  EXPECT_THAT(claim.spans, ElementsAre(Field(&Span::text, "free")));
  EXPECT_THAT(model.assess(bus_line, "The town launches the bus line.").claims.at(0).spans,
              ElementsAre());
  EXPECT_THAT(model.assess(bus_line, "The town launches 77 free buses.").claims.at(0).spans,
              ElementsAre(Field(&Span::text, "77")));
}

}  // namespace
}  // namespace pith::check

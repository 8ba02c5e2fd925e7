#include <set>

#include <gmock/gmock.h>

#include "base/files.h"
#include "check/detokenize.h"
#include "check/scripted_judge.h"
#include "support/support.h"

namespace pith::check {
namespace {

using test::ScriptedJudge;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string case_file(const std::string& name) {
  return read_file(test::source_path("tests/check/cases/" + name));
}

std::set<std::string> hypotheses(const std::string& source, const std::string& summary) {
  ScriptedJudge model;
  model.assess(source, summary);
  std::set<std::string> texts;
  for (const Pair& pair : model.asked) texts.insert(pair.hypothesis);
  return texts;
}

TEST(Questions, ANearCopyIsSetBesideItsOriginalInPlainWriting) {
  ScriptedJudge model;
  const Assessment assessment =
      model.assess("It rained. Then Ana Ruiz (52) didn't go to the NATO talks. Berg went.",
                   "ana ruiz -lrb- 52 -rrb- did n't go to the nato talks .");
  EXPECT_THAT(model.asked, ElementsAre(Pair{"Then Ana Ruiz (52) didn't go to the NATO talks.",
                                            "Ana Ruiz (52) didn't go to the NATO talks."}));
  EXPECT_EQ(assessment.claims.at(0).signals.new_words, 0);
}

TEST(Questions, TokensAreJoinedAndOrdinaryTextIsLeftAlone) {
  EXPECT_EQ(detokenize("`` it 's the players ' ` big day ' , '' he said ."),
            "\"it's the players' 'big day',\" he said.");
  EXPECT_EQ(detokenize("Ana\u00A0Ruiz \u00A0spoke ."), "Ana Ruiz spoke.");
  for (const char* text :
       {"It's 5 - 3 = 2, or .5 (about).", "彼は「はい」と言った。", "Run `ls` now."}) {
    EXPECT_EQ(detokenize(text), text);
  }
}

TEST(Questions, ADoubtedClaimGetsASecondLookAtAFewHundredWords) {
  std::string source;
  for (int day = 0; day < 300; ++day) source += "The ferry left on time again. ";
  source += "Ruiz spoke first. She will open the new bus line to the harbour soon. It rained.";
  ScriptedJudge model([](const Pair& pair) {
    return pair.premise.find("Ruiz") != npos ? test::entailed : test::not_said;
  });
  const Claim claim =
      model.assess(source, "The speaker will open the new bus line to the harbour.").claims.at(0);
  ASSERT_EQ(model.asked.size(), 2);
  EXPECT_THAT(model.asked[1].premise, HasSubstr("Ruiz spoke first. She will open"));
  EXPECT_LT(model.asked[1].premise.size(), source.size() / 4);
  EXPECT_EQ(claim.signals.first_entailment, test::not_said.entailment);
  EXPECT_EQ(claim.signals.entailment, test::entailed.entailment);
}

TEST(Questions, InAThreadTheModelSeesWhoWroteAndWhatCameLater) {
  ScriptedJudge model;
  model.assess(case_file("emails.txt"),
               "They plan to migrate the billing database to Postgres 16.");
  EXPECT_THAT(model.asked.back().premise, HasSubstr("Omar Haddad: Dana, 16 March will not work"));
  EXPECT_THAT(model.asked.back().premise, HasSubstr("move it to Saturday 23 March"));
}

TEST(Questions, AnItemOfTheSourceKeepsItsLeadIn) {
  const std::string source =
      "The team has ruled out:\n\n- The disk is full.\n- The cache is stale.\n";
  ScriptedJudge model = ScriptedJudge::believing({});
  const Claim claim = model.assess(source, "The cache is stale.").claims.at(0);
  EXPECT_EQ(model.asked.at(0).premise, "The team has ruled out: The cache is stale.");
  EXPECT_TRUE(claim.is_flagged());
  EXPECT_EQ(Checker({.use_model = false}).check(source, "The cache is stale.").supported,
            std::nullopt);
}

TEST(Questions, AGuessOrAQuestionIsAHedge) {
  const auto hedged = [](const std::string& source, const std::string& summary) {
    return ScriptedJudge().assess("It rained. " + source, summary).claims.at(0).signals.hedged;
  };
  const std::string claim = "The old pump is the cause.";
  EXPECT_GT(hedged("I suspect the old pump is the cause.", claim), 0.9);
  EXPECT_GT(hedged("So the old pump is the cause?", claim), 0.9);
  EXPECT_EQ(hedged("Tests show the old pump is the cause.", claim), 0);
  EXPECT_EQ(hedged("Maybe the old pump is the cause. Yes, the old pump is the cause.", claim), 0);
  EXPECT_EQ(hedged("I suspect the old pump is the cause.", "The old pump might be the cause."), 0);
  EXPECT_EQ(hedged("So the old pump is the cause?", "They ask about the old pump as the cause."),
            0);
  EXPECT_EQ(hedged("Ruled out:\n\n- The old pump is the cause.", "The old pump is not the cause."),
            0);
}

TEST(Questions, AnItemOfTheSummaryIsReadWithItsLabel) {
  EXPECT_THAT(hypotheses(case_file("postmortem.md"), case_file("bullets.md")),
              ElementsAre("Duration: 47 minutes (13:08–13:55 UTC) on May 14",
                          "Fix: Restored from the 02:00 snapshot",
                          "Impact: about 212,000 failed searches; est. €38,000 in lost orders",
                          "Next Steps: Align staging index names (Jonas, by May 31)",
                          "Next Steps: Enable deletion protection (Maria, by May 21)",
                          "Root cause: A cleanup job deleted the live index"));
  EXPECT_THAT(hypotheses(case_file("postmortem.md"), case_file("two.md")),
              ElementsAre("Align staging index names (Jonas, by May 31)",
                          "Enable deletion protection (Maria, by May 21)"));
}

TEST(Questions, ARowIsReadWithItsColumnsNames) {
  ScriptedJudge model;
  model.assess("| Town | Pubs | Inns |\n|---|---|---|\n| York | 2 | 4 |\n| Leeds | 5 | 9 |\n",
               "| # | Place | Inns |\n|---|---|---|\n| 1 | Leeds | 9 |\n");
  EXPECT_EQ(model.asked.at(0).hypothesis, "Leeds: 9 (Inns)");
  EXPECT_THAT(model.asked.at(0).premise, HasSubstr("Leeds: 5 (Pubs), 9 (Inns)."));
  EXPECT_THAT(model.asked.at(0).premise, Not(HasSubstr("|")));
}

}  // namespace
}  // namespace pith::check

#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "check/copy_rule.h"
#include "check/inspector.h"
#include "generate/engine.h"
#include "io/reader.h"
#include "support/tiny_model.h"

namespace pith::check {
namespace {

using testing::HasSubstr;

TEST(Entailment, GivesTheProbabilitiesOfTransformersAloneAndInABatch) {
  io::Reader reader({test::source_path("tests/fixtures/entailment/expected.jsonl")}, {});
  std::map<std::string, std::vector<io::Record>> cases;
  while (const auto record = reader.next())
    cases[record->field("model").value()].push_back(*record);
  ASSERT_EQ(cases.size(), 2);
  for (const auto& [name, records] : cases) {
    const test::TinyModel tiny("../entailment/" + name);
    Model model = tiny.load();
    const auto entailment = make_entailment(model);
    std::vector<Pair> pairs;
    for (std::size_t index = 0; index < 12; ++index) {  // Several passes.
      const io::Record& record = records[index % records.size()];
      pairs.push_back({record.field("premise").value(), record.field("hypothesis").value()});
    }
    const auto together = entailment->infer(pairs);
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      const io::Record& record = records[index % records.size()];
      const Inference got = together[index].value();
      EXPECT_NEAR(got.entailment, std::stod(record.field("probabilities.0").value()), 1e-5) << name;
      EXPECT_NEAR(got.contradiction, std::stod(record.field("probabilities.2").value()), 1e-5);
      EXPECT_EQ(entailment->infer({&pairs[index], 1})[0]->entailment, got.entailment);
    }
  }
}

TEST(Entailment, AModelThatCannotJudgeIsRefused) {
  const auto error = [](const test::TinyModel& tiny) {
    return test::error_of([&] { Checker({.model = {{tiny.path()}}}); });
  };
  const test::TinyModel renamed("../entailment/classifier");
  renamed.replace("config.json", "\"2\": \"entailment\"", "\"2\": \"not_entailment\"");
  EXPECT_THAT(error(renamed), HasSubstr("no entailment label"));
  EXPECT_THAT(error(test::TinyModel("bart")), HasSubstr("no entailment label"));
  EXPECT_THAT(error(test::TinyModel("t5")), HasSubstr("does not answer yes or no"));
}

TEST(Entailment, ASentenceThatDoesNotFitIsNeverSupported) {
  const test::TinyModel tiny("../entailment/classifier");
  std::string endless = "The pier";
  for (int count = 0; count < 40; ++count) endless += " and the old pier";
  Checker checker({.model = {{tiny.path()}}, .threshold = 0.001});
  const Assessment assessment =
      checker.check(endless + " is shut.", endless + ". The pier was shut.");
  EXPECT_EQ(assessment.claims.front().verdict, Verdict::unverified);
  EXPECT_THAT(assessment.note, HasSubstr("too long"));
  EXPECT_TRUE(assessment.claims.back().signals.entailment);  // Its long premise is cut.
}

/// Believes the sentences that it was given, and contradicts those that say "closes".
class Believer : public Entailment {
 public:
  explicit Believer(std::vector<std::string> truths) : truths_(std::move(truths)) {}
  Kind kind() const override { return Kind::classifier; }

  std::vector<std::optional<Inference>> infer(std::span<const Pair> pairs) override {
    std::vector<std::optional<Inference>> answers;
    for (const auto& [premise, hypothesis] : pairs) {
      answers.emplace_back(
          std::ranges::count(truths_, hypothesis) > 0      ? Inference{0.998, 0.001, 0.001}
          : hypothesis.find("closes") != std::string::npos ? Inference{0.001, 0.001, 0.998}
                                                           : Inference{0.001, 0.998, 0.001});
    }
    return answers;
  }

 private:
  std::vector<std::string> truths_;
};

constexpr const char* article =
    "The city opens the bus line to the harbour for all of its residents this year. "
    "Mayor Ana Ruiz said that it will carry 3,000 people a day. "
    "Her rival Tom Berg wants 12 trams instead.";

Assessment inspect(const std::string& summary, std::vector<std::string> truths,
                   const std::string& source = article) {
  Believer model(std::move(truths));
  ThreadPool pool(1);
  return Inspector(&model, pool, {})
      .inspect(CheckInput{{parse_document(source)}, summary}, Fix::sure);
}

TEST(Verdicts, FollowTheModelButNeverPassAMissingNumber) {
  const auto verdict = [](const std::string& claim, bool believed) {
    return inspect(claim, {believed ? claim : ""}).claims.at(0).verdict;
  };
  EXPECT_EQ(verdict("A new route begins.", true), Verdict::supported);
  EXPECT_EQ(verdict("Tickets are free.", false), Verdict::unsupported);
  EXPECT_EQ(
      verdict("The city closes the bus line to the harbour for all of its residents this year.",
              false),
      Verdict::contradicted);
  EXPECT_EQ(verdict("Mayor Ana Ruiz said that it will carry 4,000 people a day.", true),
            Verdict::unsupported);
}

TEST(Verdicts, AnotherLanguageGetsOnlyTheChecksWithoutAModel) {
  const std::string claim = "Die Stadt hat jetzt eine Linie zum Hafen.";
  for (const char* source :
       {"Die Stadt eröffnet eine neue Buslinie, und sie fährt zum Hafen.", article}) {
    const Assessment assessment = inspect(claim, {claim}, source);
    EXPECT_THAT(assessment.note, HasSubstr("cannot read German"));
    EXPECT_NE(assessment.supported, true);
  }
}

TEST(Fix, SwapsAFactOnlyWhenTheModelConfirmsIt) {
  const std::string truth = "Ruiz expects 3,000 people a day.";
  for (const char* wrong : {"Ruiz expects 5,000 people a day.", "Ruiz expects 12 people a day.",
                            "Berg expects 3,000 people a day."}) {
    const Assessment assessment = inspect(wrong, {truth});
    EXPECT_EQ(assessment.fixed, truth);
    ASSERT_EQ(assessment.edits.size(), 1);
    EXPECT_EQ(assessment.edits[0].kind, EditKind::swap);
    EXPECT_EQ(inspect(wrong, {}).fixed,
              "Mayor Ana Ruiz said that it will carry 3,000 people a day.");
  }
  EXPECT_TRUE(inspect(truth, {truth}).edits.empty());
}

TEST(Fix, RemovesWhatHasNoEvidenceButNeverEverything) {
  const std::string kept = "Her rival Tom Berg wants 12 trams instead.";
  EXPECT_EQ(inspect("- Tickets are free.\n- " + kept, {}).fixed, "- " + kept);
  EXPECT_EQ(inspect(kept + " Berg wants no trams.", {}).fixed, kept);
  EXPECT_THAT(inspect("Tickets are free. Dogs swim.", {}).fixed,
              testing::StartsWith("The city opens"));
}

TEST(CopyRule, AllowsOnlyTheNamesAndNumbersOfTheInput) {
  const test::TinyModel tiny("bart");
  Model model = tiny.load();
  const tokenizer::Tokenizer& tokenizer = *model.engine().checkpoint.tokenizer;
  const auto encode = [&](const char* text) {
    return tokenizer.encode(text, tokenizer::SpecialText::text);
  };
  const decode::TokenFilter filter = copying_only(tokenizer, encode(article));
  const auto can_write = [&](const char* text) {
    const std::vector<tokenizer::Token> ids = encode(text);
    for (std::size_t size = 0; size < ids.size(); ++size) {
      if (!filter(std::span(ids).first(size), ids[size], false)) return false;
    }
    return filter(ids, tokenizer.frame({}).back(), true);
  };
  for (const char* text : {"They told Ruiz of 3,000 riders.", "Berg wants twelve, or 12."})
    EXPECT_TRUE(can_write(text)) << text;
  for (const char* text :
       {"They told Rui of it.", "They told Ruizo.", "Jones left.", "It has 3,500 seats.",
        "It has 3 seats.", "It has 1", "It has seven seats.", "It opens on monday."}) {
    EXPECT_FALSE(can_write(text)) << text;
  }
}

}  // namespace
}  // namespace pith::check

#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "check/copy_rule.h"
#include "check/scripted_judge.h"
#include "generate/engine.h"
#include "pith/records.h"
#include "support/tiny_model.h"

namespace pith::check {
namespace {

using testing::HasSubstr;

TEST(Entailment, GivesTheProbabilitiesOfTransformersAloneAndInABatch) {
  RecordReader reader({test::source_path("tests/fixtures/entailment/expected.jsonl")}, {});
  std::map<std::string, std::vector<Record>> cases;
  while (const auto record = reader.next())
    cases[record->field("model").value()].push_back(*record);
  ASSERT_EQ(cases.size(), 3);
  for (const auto& [name, records] : cases) {
    // MiniCheck is told from any other T5 by its name.
    const test::TinyModel tiny("../entailment/" + (name == "MiniCheck" ? "question" : name));
    const test::TemporaryFolder links;
    std::filesystem::create_directory_symlink(tiny.path(), links.path() / name);
    Model model(ModelOptions{.source = {.name = links.path() / name}});
    const auto entailment = make_entailment(model);
    std::vector<Pair> pairs;
    for (std::size_t index = 0; index < 12; ++index) {  // Several passes.
      const Record& record = records[index % records.size()];
      pairs.push_back({record.field("premise").value(), record.field("hypothesis").value()});
    }
    const auto together = entailment->infer(pairs);
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      const Record& record = records[index % records.size()];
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

TEST(CopyRule, AllowsOnlyTheNamesAndNumbersOfTheInput) {
  const test::TinyModel tiny("bart");
  Model model = tiny.load();
  const tokenizer::Tokenizer& tokenizer = *model.engine().checkpoint.tokenizer;
  const auto encode = [&](const char* text) {
    return tokenizer.encode(text, tokenizer::SpecialText::text);
  };
  const decode::TokenFilter filter = copying_only(tokenizer, encode(test::bus_line));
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

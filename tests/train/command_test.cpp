#include <gmock/gmock.h>

#include "kernels/instruction_set.h"
#include "train/sample_pairs.h"

namespace pith {
namespace {

namespace fs = std::filesystem;
using test::Outcome;
using testing::HasSubstr;
using testing::Not;

class TrainCommand : public testing::Test {
 protected:
  TrainCommand() { folder.write("pairs.jsonl", test::as_records(test::notes(24))); }

  /// In the folder, where `$train` trains the tiny T5.
  Outcome run(const std::string& command) const {
    return test::run_shell(fmt::format("cd '{}'; train='pith train -m {} --batch-size 4'; {}",
                                       folder.path().string(), test::tiny_path("t5"), command));
  }

  std::string weights_after(const std::string& command, const std::string& out) const {
    const Outcome outcome = run(command + " -o " + out);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_file(folder.path() / out / "model.safetensors");
  }

  void expect_refusal(const std::string& command, const std::string& message) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << command;
  }

  /// Trains in a child, which dies as it is about to show its progress after `step` updates.
  void kill_after(int step, const TrainOptions& options) const {
    struct Killer : Listener {
      void progress(std::string_view line) override {
        if (line.find(sign) != std::string_view::npos) std::_Exit(9);
      }
      std::string sign;
    } killer;
    killer.sign = fmt::format("step {},", step);
    EXPECT_EXIT(train(test::notes(24), options, {}, killer), testing::ExitedWithCode(9), "");
  }

  TrainOptions options_for(const std::string& out) const {
    return {.output = folder.path() / out,
            .model = {test::tiny_path("t5")},
            .steps = 40,
            .batch_size = 4,
            .save_every = 0,
            .threads = 1};
  }

  test::TemporaryFolder folder;
  test::ScopedVariable cache{"XDG_CACHE_HOME", folder.path() / "cache"};
};

TEST_F(TrainCommand, ItLeavesAModelALogACardAndAPage) {
  std::vector<TrainPair> pairs = test::notes(24);
  for (TrainPair& pair : pairs) pair.documents[0] += " <b>Secret</b>";
  folder.write("pairs.jsonl", test::as_records(pairs));
  const Outcome outcome = run("$train pairs.jsonl -o out --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto result = nlohmann::json::parse(outcome.out);
  // A tenth is held out, and the other 22 make 6 updates in each of 3 epochs.
  EXPECT_EQ(result["dev_pairs"], 2);
  EXPECT_EQ(result["steps"], 18);
  EXPECT_EQ(result["examples"], 66);
  EXPECT_EQ(result["scores"].size(), 3);
  EXPECT_EQ(run("jq -s 'map(select(.loss) | .step) == [range(1; 19)]' out/log.jsonl").out,
            "true\n");
  EXPECT_THAT(read_file(folder.path() / "out/report.html"),
              testing::AllOf(HasSubstr("<polyline"), HasSubstr("&lt;b&gt;Secret"),
                             Not(HasSubstr("<b>Secret"))));
  EXPECT_THAT(
      read_file(folder.path() / "out/README.md"),
      testing::AllOf(HasSubstr("ROUGE-1"), Not(HasSubstr("Secret")), Not(HasSubstr("fixtures"))));
  EXPECT_FALSE(fs::exists(folder.path() / "out/training_state.safetensors"));
  EXPECT_EQ(run("$train pairs.jsonl -o out --json --resume").out, outcome.out);
  expect_refusal("$train pairs.jsonl -o out", "out holds a finished model");
}

TEST_F(TrainCommand, TheWeightsDoNotDependOnThreadsVectorsOrHowThePairsWereSaved) {
  const std::string usual = weights_after("$train pairs.jsonl -j 1", "usual");
  EXPECT_TRUE(weights_after("gzip < pairs.jsonl | $train -j 5", "threads") == usual);
  EXPECT_TRUE(
      weights_after(
          R"((printf '\xef\xbb\xbfSummary;Document\r\n'; jq -r '.summary + ";" + .document + "\r"' pairs.jsonl) > pairs.csv; $train pairs.csv)",
          "csv") == usual);
  EXPECT_FALSE(weights_after("$train pairs.jsonl --seed 1", "seed") == usual);
  for (const kernels::InstructionSet& set : kernels::supported_instruction_sets()) {
    if (set.name == std::string_view("portable")) continue;  // It has no fused multiply-add.
    EXPECT_TRUE(weights_after(fmt::format("PITH_ISA={} $train pairs.jsonl", set.name), set.name) ==
                usual);
  }
}

// An epoch has 6 updates, and weights are first kept after 24. The first kill comes before any
// state is saved.
TEST_F(TrainCommand, AKilledRunGoesOnToTheSameWeightsAndLog) {
  const std::string whole = weights_after("$train pairs.jsonl --steps 40", "whole");
  for (const int step : {1, 4, 7, 8, 25, 40}) kill_after(step, options_for("killed"));
  EXPECT_TRUE(weights_after("$train pairs.jsonl --steps 40 --resume -j 3", "killed") == whole);
  EXPECT_EQ(run("jq -c 'del(.seconds)' killed/log.jsonl").out,
            run("jq -c 'del(.seconds)' whole/log.jsonl").out);
}

TEST_F(TrainCommand, AnUnfinishedRunIsNeitherReplacedNorResumedFromDamage) {
  kill_after(30, options_for("out"));
  expect_refusal("$train pairs.jsonl --steps 30 -o out", R"(its steps is "40", and not "30")");
  expect_refusal("head -n 20 pairs.jsonl | $train --steps 40 -o out --resume", "its data is");
  expect_refusal("flock out $train pairs.jsonl --steps 40 -o out", "another run is training there");
  expect_refusal(
      "printf damage | dd of=out/training_state.safetensors bs=1 seek=9000 conv=notrunc;"
      "$train pairs.jsonl --steps 40 -o out",
      "the training state is damaged");
  expect_refusal(
      R"(sed -i 's/"version": 1/"version": 2/' out/training.json; $train pairs.jsonl -o out)",
      "found version 2 of the format");
}

TEST_F(TrainCommand, AFullDiskKeepsTheLastGoodCheckpoint) {
  kill_after(30, options_for("out"));
  const std::string kept = read_file(folder.path() / "out/model.safetensors");
  expect_refusal("ulimit -f 50; $train pairs.jsonl --steps 40 -o out", "cannot write");
  EXPECT_TRUE(read_file(folder.path() / "out/model.safetensors") == kept);
  EXPECT_TRUE(weights_after("$train pairs.jsonl --steps 40", "out") ==
              weights_after("$train pairs.jsonl --steps 40", "whole"));
}

TEST_F(TrainCommand, BadInputIsRefusedBeforeAnyWork) {
  folder.write("bad.jsonl", R"({"document": "The pier.", "summary": ""})"
                            "\n"
                            R"({"document": "The road."})"
                            "\n");
  expect_refusal("$train pairs.jsonl bad.jsonl -o out", "bad.jsonl:1: the summary is empty");
  expect_refusal("$train pairs.jsonl --dev bad.jsonl -o out", "bad.jsonl:2: ");
  expect_refusal("head -n 9 pairs.jsonl | $train -o out", "found 9 different documents");
  expect_refusal("$train pairs.jsonl", "set --output");
  expect_refusal("$train pairs.jsonl -o out --steps 2 --minutes 1", "keep one of --epochs");
  expect_refusal("$train pairs.jsonl -o out --dropout 1", "--dropout must be from");
  EXPECT_FALSE(fs::exists(folder.path() / "out"));
  expect_refusal("$train pairs.jsonl -o .", "holds other files");
  expect_refusal("$train pairs.jsonl -o pairs.jsonl", "is not a folder");
}

TEST_F(TrainCommand, ARunInMinutesUsesItsTimeAndEndsWithACheck) {
  const Outcome outcome = run("$train pairs.jsonl -o out --minutes 0.005 --precision bf16 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GE(nlohmann::json::parse(outcome.out)["seconds"], 0.3);
  EXPECT_EQ(run("tail -n 1 out/log.jsonl | jq 'has(\"dev_loss\")'").out, "true\n");
}

}  // namespace
}  // namespace pith

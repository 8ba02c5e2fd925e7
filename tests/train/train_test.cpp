#include "pith/train.h"

#include <set>

#include <gmock/gmock.h>

#include "generate/engine.h"
#include "pith/summarize.h"
#include "support/tiny_model.h"
#include "train/framing.h"
#include "train/pairs.h"
#include "train/sample_pairs.h"
#include "train/tiny_learner.h"

namespace pith::training {
namespace {

namespace fs = std::filesystem;
using test::error_of;
using test::notes;
using testing::HasSubstr;

class Train : public testing::Test {
 protected:
  TrainOptions options_for(const std::string& model, int steps, const std::string& name = "out") {
    return {.output = folder.path() / name,
            .model = {test::tiny_path(model)},
            .steps = steps,
            .batch_size = 4,
            .learning_rate = 0.02,
            .threads = 1};
  }

  /// Learns four notes by heart, and expects `summarize` to give their summaries to the letter.
  void expect_learned(TrainOptions options) {
    const std::vector<TrainPair> pairs = notes(4);
    options.dropout = 0;
    const TrainResult result = train(pairs, options, pairs);
    EXPECT_EQ(result.scores.at("after").rouge1, 1);
    EXPECT_EQ(result.outputs_at_limit, 0);
    Model model({.source = {options.output}, .threads = 1});
    for (const TrainPair& pair : pairs) {
      const Summary summary = summarize(model, pair.documents[0]);
      EXPECT_EQ(summary.text, pair.references[0]);
      EXPECT_EQ(summary.method, SummaryMethod::model);
    }
  }

  Dataset dataset_of(const std::vector<TrainPair>& pairs) {
    std::size_t next = 0;
    const auto read = [&] {
      return next < pairs.size() ? std::optional(pairs[next++]) : std::nullopt;
    };
    return {PairFile(read, folder.path()), nullptr, 200, 1};
  }

  test::TemporaryFolder folder;
  test::ScopedVariable cache{"XDG_CACHE_HOME", folder.path() / "cache"};
};

TEST_F(Train, SummarizeGivesTheShortAnswersThatWereLearned) {
  for (const std::string name : {"t5", "bart", "smollm2"}) {
    SCOPED_TRACE(name);
    expect_learned(options_for(name, 150, name));
  }
}

TEST_F(Train, AnAdapterLearnsAndLeavesItsBaseAlone) {
  TrainOptions options = options_for("t5", 200);
  options.lora = 8;
  expect_learned(options);
  EXPECT_FALSE(fs::exists(options.output / "model.safetensors"));
  const auto config = test::read_json(options.output / "adapter_config.json");
  EXPECT_EQ(config["r"], 8);
  EXPECT_EQ(config["target_modules"].size(), 2 * 6 + 2 * 10);
}

TEST_F(Train, ANewModelLearnsItsOwnVocabulary) {
  std::vector<TrainPair> pairs = notes(40);
  for (TrainPair& pair : pairs) pair.references[0] += " đóng cửa 关闭";
  const TrainOptions options{.output = folder.path() / "out",
                             .new_model = ModelSize::tiny,
                             .steps = 2,
                             .batch_size = 2,
                             .max_target_tokens = 6,
                             .dev_size = 1};
  const TrainResult result = train(pairs, options);
  EXPECT_LT(result.loss_after, result.loss_before);
  EXPECT_FALSE(result.scores.contains("before"));
  hub::ModelFiles files({options.output});
  const auto tokenizer = tokenizer::Tokenizer::load(files);
  const std::string& text = pairs[0].references[0];
  EXPECT_EQ(tokenizer->decode(tokenizer->encode(text, tokenizer::SpecialText::text)), text);
  EXPECT_FALSE(fs::exists(options.output / "start"));
}

TEST_F(Train, HeldOutDocumentsAreNeverLearnedFrom) {
  std::vector<TrainPair> pairs = notes(50);
  for (const TrainPair& again : notes(50))
    pairs.push_back({{again.documents[0] + "\r\n"}, {"other"}});
  Dataset data = dataset_of(pairs);
  ASSERT_EQ(data.dev().size(), 5);
  ASSERT_EQ(data.size(), 90);
  std::multiset<std::string> read;
  for (std::size_t place = 0; place < data.size(); ++place)
    read.insert(data.at(3, place).documents[0]);
  for (const TrainPair& pair : data.dev()) EXPECT_EQ(read.count(pair.documents[0]), 0);
  for (const std::string& document : read) EXPECT_EQ(read.count(document), 2);
}

TEST_F(Train, TheBestWeightsAreKeptWhenLaterOnesAreWorse) {
  std::vector<TrainPair> contrary = notes(1);
  contrary[0].references = {"the road"};
  TrainOptions options = options_for("t5", 120);
  options.dropout = 0;
  const TrainResult result = train(notes(4), options, contrary);
  ASSERT_LT(result.best_step, result.steps);
  TrainOptions again = options_for("t5", 1, "again");
  again.model.name = options.output;
  EXPECT_EQ(train(notes(4), again, contrary).loss_before, result.loss_after);
}

TEST_F(Train, ItRecommendsAnAdapterWhenMemoryIsShort) {
  const test::TinyModel model("t5");
  // 12 layers of this size have 22 million weights, so 350 MB in training and 88 MB frozen.
  model.patch("config.json",
              R"({"d_model": 256, "d_ff": 3500, "num_layers": 6, "num_decoder_layers": 6})");
  TrainOptions options = options_for("t5", 1);
  options.model.name = model.path();
  options.max_memory = 0.4;
  EXPECT_THAT(error_of([&] { train(notes(20), options); }), HasSubstr("set `lora` to 16"));
  options.max_memory = 0.1;
  EXPECT_THAT(error_of([&] { train(notes(20), options); }), HasSubstr("choose a smaller model"));
}

using KnownTrainingFailures = Train;

TEST_F(KnownTrainingFailures, AModelWhosePaddingIsItsEndTokenLearnsToStop) {
  expect_learned(options_for("gpt2", 200));
}

TEST_F(KnownTrainingFailures, TheDocumentIsCutFirstAndACutSummaryStillEnds) {
  std::vector<TrainPair> pairs = notes(20);
  std::string many_words;
  for (int word = 0; word < 300; ++word) many_words += "road ";
  Dataset data = dataset_of(pairs);
  for (const char* name : {"t5", "gpt2"}) {
    const TinyLearner learner(name, {});
    const Framing framing(learner.checkpoint, {.max_input_tokens = 64, .max_target_tokens = 20},
                          data, Listener::none());
    const Example plain = framing.frame(pairs[1]).example;
    const Framing::Framed long_document = framing.frame({{many_words}, pairs[1].references});
    EXPECT_TRUE(long_document.document_cut && !long_document.summary_cut);
    EXPECT_EQ(long_document.example.target, plain.target);
    const Framing::Framed both = framing.frame({{many_words}, {many_words}});
    EXPECT_TRUE(both.summary_cut);
    EXPECT_EQ(both.example.target.size(), 20);
    EXPECT_EQ(both.example.target.back(), learner.checkpoint.config.get("eos_token_id", -1));
    EXPECT_LE(both.example.source.empty() ? both.example.rows() : both.example.source.size(), 64);
  }
  pairs.assign(3, {{many_words}, {"road"}});
  pairs.push_back({{"The pier."}, {many_words}});
  TrainOptions options = options_for("t5", 2);
  options.max_input_tokens = options.max_target_tokens = 30;
  const TrainResult result = train(pairs, options, notes(1));
  EXPECT_EQ(result.cut_documents, 6);
  EXPECT_EQ(result.cut_summaries, 2);
  pairs[1].references = {" \n"};
  options.output += "2";
  EXPECT_THAT(error_of([&] { train(pairs, options, notes(1)); }),
              HasSubstr("pair 2: the summary is empty"));
}

TEST_F(KnownTrainingFailures, DivergenceIsAnErrorAndSavesNoBadWeights) {
  TrainOptions options = options_for("bart", 400);
  options.learning_rate = 1e6;
  options.weight_decay = 10;
  options.warmup = 0;
  EXPECT_THAT(error_of([&] { train(notes(200), options); }), HasSubstr("training has diverged"));
  EXPECT_FALSE(fs::exists(options.output / "model.safetensors"));
}

TEST_F(KnownTrainingFailures, SavedWeightsKeepTheirTiesAndGiveTheSameLoss) {
  for (const std::string name : {"t5", "flan", "gpt2", "pegasus", "bert2bert"}) {
    const TrainOptions options = options_for(name, 3, name);
    const TrainResult result = train(notes(20), options);
    TrainOptions again = options_for(name, 1, name + "2");
    again.model.name = options.output;
    EXPECT_EQ(train(notes(20), again).loss_before, result.loss_after) << name;
    hub::ModelFiles start(options.model);
    hub::ModelFiles saved(again.model);
    EXPECT_EQ(checkpoint::Weights(saved).others_than({}),
              checkpoint::Weights(start).others_than({}));
  }
}

TEST_F(KnownTrainingFailures, LengthSettingsComeFromThePairs) {
  const test::TinyModel model("t5");
  model.patch("config.json", R"({"task_specific_params": {"summarization": {"min_length": 15}}})");
  TrainOptions options = options_for("t5", 150);
  options.model.name = model.path();
  expect_learned(options);

  // The starting model stops at 20 tokens, and these summaries have over 30 words.
  std::vector<TrainPair> pairs = notes(20);
  for (TrainPair& pair : pairs) {
    for (int word = 0; word < 30; ++word) pair.references[0] += " road";
  }
  options = options_for("t5", 1, "long");
  train(pairs, options);
  const auto saved = test::read_json(options.output / "generation_config.json");
  EXPECT_GT(saved["max_new_tokens"], 32);
  EXPECT_EQ(saved["no_repeat_ngram_size"], 0);
  EXPECT_EQ(saved["pith"]["prefix"], "summarize: ");
}

TEST_F(KnownTrainingFailures, TheLossOfAGeneratedOutputIsTheDecodersOwnScore) {
  Dataset data = dataset_of(notes(20));
  for (const auto& entry : fs::directory_iterator(test::tiny_path(""))) {
    if (!entry.is_directory()) continue;
    SCOPED_TRACE(entry.path());
    TinyLearner learner(entry.path().filename(), {});
    const Framing framing(learner.checkpoint, {}, data, Listener::none());
    Example example = framing.frame(notes(1)[0]).example;
    Model model({.source = {entry.path()}, .threads = 1});
    Engine& engine = model.engine();
    decode::Settings search = framing.search();
    search.beams = 1;
    search.forced_last.clear();
    search.no_repeat_ngram_size = 0;
    const std::vector<int>& input = search.continues_input ? example.prompt : example.source;
    Sequence written;
    engine.submit({.ids = input,
                   .window = input.size(),
                   .settings = &search,
                   .id = "",
                   .on_result = [&](Generation result) { written = result.sequences[0]; },
                   .on_error = [](const Error& error) { throw error; },
                   .framed = true});
    while (written.token_ids.empty()) engine.scheduler.step();
    // The search gives a forced token for nothing.
    double forced = 0;
    if (search.forced_first) {
      ASSERT_EQ(example.target[0], written.token_ids[0]);
      example.target.resize(1);
      forced = learner.likelihood.evaluate({&example, 1})[0];
    }
    example.target = written.token_ids;
    EXPECT_NEAR(learner.likelihood.evaluate({&example, 1})[0] - forced, -written.score, 1e-3);
  }
}

}  // namespace
}  // namespace pith::training

#include <gmock/gmock.h>

#include "base/in_order.h"
#include "summarize/clean/clean.h"
#include "summarize/language_guard.h"
#include "summarize/prompt/examples.h"
#include "summarize/prompt/prompter.h"
#include "summarize/scripted_model.h"

namespace pith::summarizing {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string story =
    "Heavy snow blocked the northern road on Monday. The buses never arrived, and the school "
    "closed for the day. Crews worked through the night with two ploughs. The council expects the "
    "road to open again before the market on Saturday.";
const std::string german =
    "Der Stadtrat hat am Montag beschlossen, dass die alte Brücke nicht mehr repariert wird. Sie "
    "soll im nächsten Jahr durch eine neue ersetzt werden, weil die Kosten sonst zu hoch sind.";

const std::vector<Example> pairs = {
    {"The striker scored twice and the team won the cup.", "Team wins cup"},
    {"Snow closed a road, and buses stopped. A plough came.", "Mayor opens library"},
    {"", "Nothing"},
    {"Snow closed a road, and buses stopped. A crew came.", "Snow stops buses\nRoad closed"},
    {story, "The answer itself"}};

std::vector<Document> documents_of(const std::string& text) {
  return {parse_document(text)};
}

/// The prompt for `text`, without its special tokens.
std::string prompt_of(Model& model, const SummarizeOptions& options, const Brief& brief = {}) {
  const Prompter prompter(model.engine().checkpoint, options);
  return model.engine().checkpoint.tokenizer->decode(
      prompter.prompt(prompter.encode("Snow fell."), brief));
}

TEST(Prompt, AChatModelGetsTheInstructionFirstInItsOwnFormat) {
  for (const char* name : {"smollm2", "qwen3", "llama3"}) {
    Model model = test::TinyModel(name).load();
    const SummarizeOptions options{.query = "the buses", .instruction = "Write for a child"};
    const Prompter prompter(model.engine().checkpoint, options);
    const auto prompt = prompter.prompt(prompter.encode("Snow fell."), {.words = 40});
    const auto format = tokenizer::ChatFormat::of(*model.engine().checkpoint.tokenizer).value();
    const std::string request = "Write for a child. Focus on this: the buses. Use about 40 words.";
    EXPECT_EQ(prompt, format.prompt(request + "\n\nSnow fell.")) << name;
    EXPECT_THAT(prompter.end_tokens(), ElementsAre(format.end_of_turn()));
    EXPECT_THAT(prompt_of(model, {}, {.language = "de"}), HasSubstr("Write in German."));
  }
}

TEST(Prompt, APlainModelGoesOnFromTldrOrFromASuffix) {
  Model model = test::TinyModel("gpt2").load();
  EXPECT_EQ(prompt_of(model, {}), "Snow fell.\nTL;DR:");
  EXPECT_EQ(prompt_of(model, {.examples = pairs}, {.examples = {0}}),
            pairs[0].document + "\nTL;DR: Team wins cup.\n\nSnow fell.\nTL;DR:");
  Model chat = test::TinyModel("smollm2").load();
  EXPECT_EQ(prompt_of(chat, {.prefix = "Text: ", .suffix = " Gist:"}), "Text: Snow fell. Gist:");
}

TEST(Prompt, AVocabularyLikeLlama2sGetsNoStraySpaceMark) {
  const test::TinyModel files("gpt2");
  std::filesystem::copy_file(
      test::source_path("tests/fixtures/tokenizers/sentencepiece/tokenizer.json"),
      files.path() / "tokenizer.json", std::filesystem::copy_options::overwrite_existing);
  files.patch("tokenizer_config.json", R"({"tokenizer_class": "PreTrainedTokenizerFast"})");
  files.patch("tokenizer.json", R"({"normalizer": null, "post_processor": null,
      "pre_tokenizer": {"split": false}, "model": {"byte_fallback": true}})");
  Model model = files.load();
  const auto expect = [&](const SummarizeOptions& options, const Brief& brief,
                          const std::string& text) {
    const Prompter prompter(model.engine().checkpoint, options);
    EXPECT_EQ(prompter.prompt(prompter.encode("Snow fell."), brief),
              model.engine().checkpoint.tokenizer->encode(text, tokenizer::SpecialText::text));
  };
  expect({}, {}, "Snow fell.\nTL;DR:");
  expect({.suffix = "Gist:"}, {}, "Snow fell.Gist:");
  expect({.suffix = " Gist:"}, {}, "Snow fell. Gist:");
  expect({.examples = pairs}, {.examples = {0}},
         pairs[0].document + "\nTL;DR: Team wins cup.\n\nSnow fell.\nTL;DR:");
  const SummarizeOptions plain;
  EXPECT_THAT(Prompter(model.engine().checkpoint, plain).end_tokens(), ElementsAre(13));  // <0x0A>
}

TEST(Prompt, AnInstructionIsT5sPrefixAndAnErrorForOtherModels) {
  Model t5 = test::TinyModel("t5").load();
  EXPECT_EQ(summarize(t5, story, {.instruction = "Write a headline"}).generation.input_tokens,
            generate(t5, "Write a headline: " + story).input_tokens);
  EXPECT_THAT(test::error_of([&] { summarize(t5, story, {.examples = pairs}); }),
              HasSubstr("cannot learn from examples"));
  for (const char* name : {"bart", "gpt2"}) {
    Model model = test::TinyModel(name).load();
    EXPECT_THAT(test::error_of([&] { summarize(model, story, {.instruction = "Be brief"}); }),
                HasSubstr("cannot follow an instruction"));
  }
}

TEST(Prompt, AChatModelsOwnSamplingIsOffUnlessAskedFor) {
  const test::TinyModel files("smollm2");
  files.patch("generation_config.json", R"({"do_sample": true, "temperature": 0.7})");
  Model model = files.load();
  EXPECT_FALSE(summarize(model, story, {{.max_new_tokens = 4}}).generation.seed);
  EXPECT_TRUE(summarize(model, story, {{.max_new_tokens = 4, .top_k = 5}}).generation.seed);
}

TEST(Prompt, PromptAndSummaryShareTheWindowUnderEveryPolicy) {
  std::string text;
  for (int part = 0; part < 8; ++part)
    text += "Day " + std::to_string(part) + " came. " + story + "\n\n";
  for (const char* name : {"gpt2", "smollm2"}) {
    test::ScriptedModel scripted(name);
    scripted.script = [](const std::string&, int) { return "Crews and ploughs fought the snow."; };
    Model& model = scripted.model;
    const int window =
        static_cast<int>(std::min<std::size_t>(model.engine().checkpoint.window({}), 400));
    for (const LongText policy : {LongText::select, LongText::chunk, LongText::truncate}) {
      const Summary summary = scripted.summarize(text, {{.max_new_tokens = 8}, {}, window, policy});
      EXPECT_THAT(summary.text, HasSubstr("fought the snow"));
      EXPECT_EQ(summary.words_read == summary.source_words, policy == LongText::chunk) << name;
      EXPECT_LE(summary.generation.input_tokens, summary.passes * (window - 8));
    }
    EXPECT_THAT(test::error_of([&] {
                  summarize(model, text, {{.max_new_tokens = 40}, {}, 40});
                }),
                HasSubstr("leaves none for text"));
  }
}

TEST(Answer, LosesItsPreambleMarkupAndClosingOffer) {
  EXPECT_EQ(substance_of("Here is a summary: The road is shut.", false), "The road is shut.\n");
  EXPECT_EQ(substance_of("Sure! Here's a concise summary of the text:\n\n## Snow\n**Key points**\n"
                         "- The **road** is shut\n2. Buses stopped.\nLet me know if you need more.",
                         false),
            "The road is shut\nBuses stopped.\n");
  EXPECT_THAT(tidy_sentences(substance_of("- Snow fell all day\n- The road is", true), true),
              ElementsAre("Snow fell all day."));
}

TEST(Tidy, ALineBreakEndsASentence) {
  Model model = test::TinyModel("pegasus").load();
  const std::string text =
      model.engine().checkpoint.tokenizer->readable("snow shuts road<n>buses stop .<n>crews");
  EXPECT_THAT(tidy_sentences(text, true), ElementsAre("Snow shuts road.", "Buses stop."));
}

TEST(Clean, KeepsAChineseHeadlineAndAPossessive) {
  const std::string headline = "北京市政府宣布明年将新建三条地铁线路并延长运营时间";
  EXPECT_THAT(drop_broken({headline}, "北京市政府今天宣布，明年将新建三条地铁线路。"),
              ElementsAre(headline));
  EXPECT_THAT(drop_broken({"The army's base shut."}, "The U.S. army shut a base."),
              ElementsAre("The army's base shut."));
}

TEST(Clean, DropsWhatCameFromAnExample) {
  EXPECT_THAT(drop_borrowed({"Snow blocked the road.", "The mayor opened the road."}, story,
                            "Mayor opens library"),
              ElementsAre("Snow blocked the road."));
}

TEST(Examples, AreRankedByDocumentThenBySummaryAndNeverTheTextItself) {
  const ExampleIndex index(pairs);
  // 1 and 3 have all but the same document, and only the summary of 3 fits the story.
  EXPECT_THAT(index.find(documents_of(story), 1), ElementsAre(3));
  EXPECT_THAT(index.find(documents_of(story), 9), testing::UnorderedElementsAre(0, 1, 3));
  EXPECT_THAT(index.find(documents_of("Which team won the cup?"), 1), ElementsAre(0));
  EXPECT_THAT(test::error_of([] { ExampleIndex(std::span(pairs).subspan(2, 1)); }),
              HasSubstr("no example has words"));
}

TEST(Examples, ComeFromAnyFileOfRecords) {
  const test::TinyModel model("smollm2");
  const test::TemporaryFolder folder;
  const auto run = [&](const std::string& name, const std::string& content) {
    return test::run_pith({"summarize", "--json", "-m", model.path(), "--max-new-tokens", "4",
                           "--example-count", "1", "--examples", folder.write(name, content)},
                          story);
  };
  EXPECT_THAT(
      run("pairs.csv", "\uFEFFText;Summary\r\nA cup was won.;Cup\r\nSnow fell.;Snow\r\n").out,
      HasSubstr("\"examples\":[1]"));
  const test::Outcome broken = run("pairs.jsonl", "{\"text\": \"Snow fell.\"}\n");
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("pairs.jsonl:1"));
  EXPECT_EQ(broken.out, "");
}

TEST(Languages, TheDefaultModelIsNotFetchedForTextThatItCannotRead) {
  const test::TemporaryFolder home;
  const std::string command =
      "env -u PITH_MODEL HF_HUB_CACHE=" + home.path().string() + " pith summarize --offline --json";
  const test::Outcome foreign = test::run_shell(command, german);
  EXPECT_EQ(foreign.status, 0) << foreign.err;
  EXPECT_THAT(foreign.out, AllOf(HasSubstr("\"method\":\"extract\""), HasSubstr("read German")));
  EXPECT_THAT(test::run_shell(command, story).err, HasSubstr("pith is offline"));
  EXPECT_THAT(test::run_shell(command + " --instruction Hi", story).err,
              HasSubstr("cannot follow"));
}

TEST(Languages, ACopyOfTheDefaultModelInAFolderTakesTheDefaultsPath) {
  const test::TinyModel files("bart");
  Model relearned = files.load();
  EXPECT_FALSE(knows_only_english(relearned.engine()));
  // The default model's vocabulary has "the" in this place.
  files.patch("tokenizer.json", R"({"model": {"vocab": {"Ġthe": 5, "\"": 264}}})");
  Model copy = files.load();
  EXPECT_TRUE(knows_only_english(copy.engine()));
  const SummarizeOptions options{.extract_unreadable = true};
  const Summary summary = summarize(copy, german, options);
  EXPECT_EQ(summary.unreadable, copy.name() + " cannot read German");
  std::vector<Summary> unloaded;
  summarize([]() -> Model& { throw Error("it was loaded"); },
            batch_of_one(Source{documents_of(german)}, unloaded), options);
  EXPECT_EQ(summary.text, unloaded.at(0).text);
  EXPECT_EQ(summary.method, unloaded.at(0).method);
}

TEST(Languages, AModelThatFailsToLoadEndsTheBatch) {
  std::vector<Summary> summaries;
  auto batch = batch_of_one(Source{documents_of(story)}, summaries);
  batch.on_error = [](const Error&) {};
  const auto load = []() -> Model& { throw Error("no model"); };
  EXPECT_EQ(test::error_of([&] { summarize(load, batch, {}); }), "no model");
}

TEST(Languages, AChineseModelIsGivenChinese) {
  Model model = test::TinyModel("chinese_bart").load();
  std::string text;
  for (tokenizer::Token id = 0; id < model.engine().checkpoint.architecture.vocabulary; ++id) {
    const std::string piece = model.engine().checkpoint.tokenizer->decode(std::array{id});
    if (piece.size() == 3 && piece >= "一" && piece <= "龥") text += piece;
  }
  text = text + "。" + text + "。" + text + "。";
  EXPECT_GT(summarize(model, text, {{.max_new_tokens = 4}}).passes, 0);
  Model english = test::TinyModel("t5").load();
  EXPECT_THAT(test::error_of([&] { summarize(english, text, {{.max_new_tokens = 4}}); }),
              HasSubstr("cannot read Chinese"));
}

TEST(Summarize, NoBreakSpacesReachTheModelAsSpaces) {
  Model model = test::TinyModel("bart").load();
  const SummarizeOptions options{{.max_new_tokens = 2}};
  EXPECT_EQ(summarize(model, "It cost 5\u00A0000\u202F euros.", options).generation.input_tokens,
            generate(model, "It cost 5 000 euros.").input_tokens);
}

}  // namespace
}  // namespace pith::summarizing

#include "tokenizer/tokenizer.h"

#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "support/support.h"
#include "tokenizer/byte_pairs.h"

namespace pith::tokenizer {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

/// A copy of some files of a tiny tokenizer, which a test may change.
class Copy {
 public:
  Copy(const std::string& kind, std::vector<std::string> files) {
    files.emplace_back("tokenizer_config.json");
    for (const std::string& file : files) {
      write(file, read_file(test::source_path("tests/fixtures/tokenizers") / kind / file));
    }
  }

  std::string read(const std::string& file) const { return read_file(folder_.path() / file); }
  void write(const std::string& file, std::string_view bytes) const { folder_.write(file, bytes); }

  void set(const json& changes) const {
    json settings = json::parse(read("tokenizer_config.json"));
    settings.update(changes);
    write("tokenizer_config.json", settings.dump());
  }

  std::unique_ptr<Tokenizer> load() const {
    hub::ModelFiles files({.name = folder_.path()});
    return Tokenizer::load(files);
  }

  std::string error() const {
    return test::error_of([&] { load(); });
  }

 private:
  test::TemporaryFolder folder_;
};

json expected_for(const std::string& kind) {
  return json::parse(
      read_file(test::source_path("tests/fixtures/tokenizers/" + kind + "_expected.json")));
}

void expect_agreement(const Tokenizer& tokenizer, const json& expected) {
  ASSERT_FALSE(expected.at("encoded").empty());
  for (const json& row : expected.at("encoded")) {
    const auto ids = tokenizer.encode(row.at("text").get<std::string>(), SpecialText::token);
    EXPECT_EQ(json(tokenizer.frame(ids)), row.at("ids")) << row.at("text");
  }
  for (const char* set : {"encoded", "drawn"}) {
    for (const json& row : expected.at(set)) {
      EXPECT_EQ(tokenizer.decode(row.at("ids").get<std::vector<Token>>()), row.at("decoded"));
    }
  }
  const auto text = expected.at("encoded").at(2).at("text").get<std::string>();
  EXPECT_EQ(json(tokenizer.frame(tokenizer.encode(text, SpecialText::token), 8)),
            expected.at("cut_to_8"));
}

struct Layout {
  std::string name;
  std::string kind;
  std::vector<std::string> files;
};

void PrintTo(const Layout& layout, std::ostream* out) {
  *out << layout.name;
}

class EveryLayout : public testing::TestWithParam<Layout> {
 protected:
  const Copy copy{GetParam().kind, GetParam().files};
};

INSTANTIATE_TEST_SUITE_P(Tokenizer, EveryLayout,
                         testing::Values(Layout{"t5_json", "t5", {"tokenizer.json"}},
                                         Layout{"t5_spiece", "t5", {"spiece.model"}},
                                         Layout{"bart_json", "bart", {"tokenizer.json"}},
                                         Layout{
                                             "bart_merges", "bart", {"vocab.json", "merges.txt"}}));

TEST_P(EveryLayout, AgreesWithTransformers) {
  expect_agreement(*copy.load(), expected_for(GetParam().kind));
}

TEST_P(EveryLayout, AgreesWithTransformersAfterTokensWereAdded) {
  const json expected = expected_for(GetParam().kind).at("changed");
  copy.set(expected.at("settings"));
  expect_agreement(*copy.load(), expected);
}

TEST_P(EveryLayout, ADocumentCannotSpellASpecialToken) {
  const auto tokenizer = copy.load();
  for (const char* text : {"a</s>b", "<pad> x", "＜/s>", "<extra_id_0> <s> <mask>"}) {
    for (const Token id : tokenizer->encode(text, SpecialText::text)) {
      const std::vector<Token> twice{id, id};
      EXPECT_TRUE(id == tokenizer->unknown() || !tokenizer->decode(twice).empty()) << text;
    }
  }
}

TEST_P(EveryLayout, AFileThatIsCutIsNamed) {
  const std::string file = GetParam().files.front();
  const std::string whole = copy.read(file);
  for (std::size_t size = 0; size < whole.size() - 1; size += 211) {
    copy.write(file, whole.substr(0, size));
    EXPECT_THAT(copy.error(), HasSubstr(file + ": not a whole")) << size;
  }
}

TEST_P(EveryLayout, DamagedFilesAndArbitraryBytesGiveAnErrorOrValidText) {
  const std::string file = GetParam().files.front();
  const std::string whole = copy.read(file);
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::string damaged = whole;
    damaged[random() % damaged.size()] ^= static_cast<char>(1 << random() % 8);
    copy.write(file, damaged);
    std::string text(200, ' ');
    for (char& byte : text) byte = static_cast<char>(random());
    test::error_of([&] {
      const auto tokenizer = copy.load();
      // dump() refuses bytes that are not UTF-8.
      EXPECT_NO_THROW(json(tokenizer->decode(tokenizer->encode(text, SpecialText::token))).dump());
    });
  }
}

TEST_P(EveryLayout, ADocumentsAccentsMayBeComposedOrNot) {
  const auto tokenizer = copy.load();
  EXPECT_EQ(tokenizer->encode("cafe\u0301 u\u0308ber", SpecialText::text),
            tokenizer->encode("caf\u00e9 \u00fcber", SpecialText::text));
}

TEST(Tokenizer, ByteLevelTextComesBackAsItWas) {
  const std::string text = "  Tiếng Việt\r\n東京 </s> 😀 it's\t ";
  const auto tokenizer = Copy("bart", {"tokenizer.json"}).load();
  EXPECT_EQ(tokenizer->decode(tokenizer->encode(text, SpecialText::text)), text);
  EXPECT_EQ(tokenizer->decode(std::vector<Token>{-1, 1 << 30}), "");
}

TEST(Tokenizer, MergesSavedOnWindowsReadTheSame) {
  const Copy copy("bart", {"vocab.json", "merges.txt"});
  std::string saved = "\xEF\xBB\xBF";
  for (const std::string& line : test::lines_of(copy.read("merges.txt"))) saved += line + " \r\n";
  copy.write("merges.txt", saved + "\r\n");
  expect_agreement(*copy.load(), expected_for("bart"));
  copy.write("merges.txt", "");
  EXPECT_THAT(copy.error(), HasSubstr("merges.txt: the file is empty"));
  copy.write("merges.txt", "t h\nthe\n");
  EXPECT_THAT(copy.error(), HasSubstr("merges.txt:2: found the merge \"the\""));
}

TEST(Tokenizer, TheWindowIsOnlyARealLimit) {
  const Copy copy("t5", {"tokenizer.json"});
  EXPECT_EQ(copy.load()->window(), 512);
  copy.write("tokenizer_config.json", R"({"model_max_length": 1000000000000000019884624838656})");
  copy.write("config.json", R"({"model_type": "t5"})");
  EXPECT_EQ(copy.load()->window(), std::nullopt);
}

TEST(Tokenizer, TheOlderListOfAddedTokensIsRead) {
  const Copy copy("bart", {"vocab.json", "merges.txt"});
  copy.write("added_tokens.json", R"({"[b]": 385, "[a]": 384})");
  copy.write("special_tokens_map.json", R"({"additional_special_tokens": ["[b]"]})");
  const std::vector<Token> ids = copy.load()->encode("[a][b]", SpecialText::token);
  EXPECT_THAT(ids, testing::ElementsAre(384, 385));
  EXPECT_EQ(copy.load()->decode(ids), "[a]");
}

TEST(Tokenizer, WhatIsNotImplementedIsNamed) {
  const auto error_with = [](const json& settings) {
    const Copy copy("t5", {"tokenizer.json"});
    copy.set(settings);
    return copy.error();
  };
  EXPECT_THAT(error_with({{"tokenizer_class", "ByT5Tokenizer"}}), HasSubstr("ByT5Tokenizer"));
  EXPECT_THAT(error_with({{"split_special_tokens", true}}), HasSubstr("split_special_tokens"));
  EXPECT_THAT(error_with({{"tokenizer_class", "BartTokenizerFast"}}), HasSubstr("needs BPE"));
  EXPECT_THAT(error_with({{"extra_ids", "many"}}),
              AllOf(HasSubstr("tokenizer_config.json: extra_ids"), HasSubstr("number")));
  EXPECT_THAT(Copy("t5", {}).error(), HasSubstr("no tokenizer.json or spiece.model"));
}

/// Byte-pair encoding as it is defined: join the best pair, and look again.
std::vector<Token> merge_naively(const Vocabulary& vocabulary, std::string_view word) {
  std::vector<Token> ids;
  for (const char letter : word) ids.push_back(letter - 'a');
  const auto id_of = [&](std::string_view piece) {
    return static_cast<Token>(std::ranges::find(vocabulary.pieces, piece) -
                              vocabulary.pieces.begin());
  };
  for (std::size_t rank = 0; rank < vocabulary.merges.size();) {
    const auto [left, right] = vocabulary.merges[rank++];
    const std::array pair{id_of(left), id_of(right)};
    const auto found = std::search(ids.begin(), ids.end(), pair.begin(), pair.end());
    if (found == ids.end()) continue;
    *found = id_of(std::string(left).append(right));
    ids.erase(found + 1);
    rank = 0;
  }
  return ids;
}

TEST(BytePairs, AgreesWithItsDefinitionOnShortAndLongWordsInAnyOrderOfMerges) {
  Vocabulary vocabulary;
  vocabulary.pieces = {"a", "b", "aa", "ab", "ba", "aab", "abab", "aaa"};
  vocabulary.merges = {{"a", "a"}, {"a", "b"}, {"b", "a"}, {"a", "ab"}, {"ab", "ab"}, {"aa", "a"}};
  std::mt19937 random(2);
  for (int round = 0; round < 40; ++round) {
    std::ranges::shuffle(vocabulary.merges, random);
    const BytePairs pairs(vocabulary);
    for (int trial = 0; trial < 30; ++trial) {
      std::string word(round < 2 && trial == 0 ? 4200 : 1 + random() % 8, 'a');
      for (char& letter : word) letter = static_cast<char>('a' + random() % 2);
      std::vector<Token> ids;
      pairs.encode(word, ids);
      ASSERT_EQ(ids, merge_naively(vocabulary, word)) << word;
    }
  }
}

}  // namespace
}  // namespace pith::tokenizer

#include "text/words.h"

#include <random>
#include <sstream>

#include <gmock/gmock.h>

#include "support/support.h"
#include "text/stemmer.h"
#include "text/vocabulary.h"

namespace pith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string words_of(std::string_view text, WordRule rule = WordRule::unicode) {
  std::string joined;
  for (const Word& word : split_words(text, rule))
    joined += (joined.empty() ? "" : " ") + word.text;
  return joined;
}

/// `pairs` is "word:stem word:stem ...".
void expect_stems(const Stemmer& stemmer, const std::string& pairs) {
  std::istringstream stream(pairs);
  for (std::string word, stem; std::getline(stream >> std::ws, word, ':') && stream >> stem;) {
    EXPECT_EQ(stemmer(word), stem) << word;
  }
}

TEST(Words, AreFoldedRunsOfLettersMarksAndDigits) {
  const std::pair<const char*, const char*> cases[] = {
      {"Don't re-use snake_case, 3.5%!", "don t re use snake case 3 5"},
      {"Đà Nẵng", "đà nẵng"},
      {"Na\u0306\u0303ng", "nẵng"},
      {"STRASSE Straße ΟΔΟΣ οδος", "strasse strasse οδοσ οδοσ"},
      {"ﬁne ＡＢＣ１ km²", "fine abc1 km2"},
      {"co\u00ADop one\u200Btwo \uFEFFthree\u00A0four", "coop one two three four"},
      {"हिन्दी भाषा।", "हिन्दी भाषा"},
      {"한국어 문장", "한국어 문장"},
      {"İZMİR izmir", "izmir izmir"},
      {"1½ 5㎏", "1 1 2 5 kg"},
      {"10¹² 101₂ m² H₂O", "10 12 101 2 m2 h2o"},
      {"a❤️b … —", "a b"},
      {"bad\xFF\xE4 bytes", "bad bytes"},
      {"", ""},
  };
  for (const auto& [text, words] : cases) EXPECT_EQ(words_of(text), words);
}

TEST(Words, AreSingleCharactersInScriptsWithoutSpaces) {
  EXPECT_EQ(words_of("大桥GPT4周五。"), "大 桥 gpt4 周 五");
  EXPECT_EQ(words_of("コーヒーをｶﾞ"), "コ ー ヒ ー を ガ");
  EXPECT_EQ(words_of("ที่นี่"), "ที่ นี่");
  EXPECT_EQ(words_of("𠮷野"), "𠮷 野");
}

TEST(Words, FollowEachRule) {
  EXPECT_EQ(words_of("IŞIK İz", WordRule::turkic), "ışık iz");
  EXPECT_EQ(words_of("Café İt \u212Aing мост", WordRule::rouge_score), "caf i t king");
  EXPECT_EQ(words_of("Café İt \u212Aing мост", WordRule::perl), "caf t ing");
}

TEST(Words, KnowTheirBytesInTheText) {
  const std::string text = " Ｇo, Straße! 桥";
  std::vector<std::string> slices;
  for (const Word& word : split_words(text)) {
    slices.push_back(text.substr(word.begin, word.end - word.begin));
  }
  EXPECT_THAT(slices, ElementsAre("Ｇo", "Straße", "桥"));
}

TEST(Words, AreTheSameOnTheFastPathsAsPieceByPiece) {
  const std::string letters[] = {"a", "Z", "7", "q", "é", "\u0301", "桥"};
  const std::string gaps[] = {" ", "@", "[`", "{/", ":\n", "—", std::string(70, ' '), {'\0'}};
  std::mt19937 random(1);
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text;
    std::vector<std::string> expected;
    for (std::size_t left = random() % 40; left > 0; --left) {
      std::string piece;
      const std::size_t alphabet = random() % 16 == 0 ? 7 : 4;
      for (std::size_t size = 1 + random() % (1 + random() % 24); size > 0; --size) {
        piece += letters[random() % alphabet];
      }
      // This rule has no fast path, and differs only on I.
      for (const Word& word : split_words(piece, WordRule::turkic)) expected.push_back(word.text);
      text +=
          piece + (left > 1 || trial % 2 == 0 ? gaps[random() % 4 == 0 ? random() % 8 : 0] : "");
    }
    Vocabulary vocabulary;
    std::vector<std::string> encoded;
    for (const Token token : vocabulary.encode(text))
      encoded.emplace_back(vocabulary.spelling(token));
    ASSERT_EQ(encoded, expected) << text;
    ASSERT_EQ(count_words(text), expected.size()) << text;
    ASSERT_EQ(words_of(text), words_of(text, WordRule::turkic));
  }
}

TEST(Vocabulary, GivesOneTokenToAStemAndNoneToAStopWord) {
  Vocabulary vocabulary(nltk_porter_stem, WordRule::unicode,
                        [](std::string_view word) { return word == "the"; });
  EXPECT_THAT(vocabulary.encode("The mills closed; the mill closes"), ElementsAre(0, 1, 0, 1));
  EXPECT_EQ(vocabulary.spelling(0), "mills");
  EXPECT_EQ(vocabulary.token("the"), Vocabulary::dropped);
}

TEST(Vocabulary, KeepsWordsApartAsItGrows) {
  Vocabulary vocabulary;
  for (int pass = 0; pass < 2; ++pass) {
    for (Token token = 0; token < 20'000; ++token) {
      ASSERT_EQ(vocabulary.token(std::string(token % 20, 'x') + std::to_string(token)), token);
    }
  }
}

TEST(Stemmer, GivesNltksStems) {
  expect_stems(nltk_porter_stem,
               "caresses:caress ponies:poni ties:tie died:die cried:cri agreed:agre feed:feed "
               "hopping:hop falling:fall hoping:hope using:use days:day happy:happi skies:sky "
               "dying:die news:news relational:relat radically:radic hopefully:hope "
               "geology:geolog generalization:gener electrical:electr adoption:adopt "
               "opinion:opinion controlling:control agreement:agreement "
               "environmental:environment professional:profession cease:ceas 1990s:1990 was:was");
}

TEST(Stemmer, GivesThePerlScriptsStems) {
  expect_stems(perl_porter_stem,
               "ties:ti died:di using:us days:dai skies:ski dying:dy news:new hopefully:hopefulli "
               "geology:geologi analogy:analog agreement:agreem environmental:environ "
               "professional:profess controlling:control was:was");
  expect_stems(perl_stemmer("/usr/share/wordnet"),
               "geese:goose goose:goos went:go best:good ran:ran ashes:ash morses:mors");
}

TEST(Stemmer, SaysWhereToGetWordNet) {
  const test::TemporaryFolder empty;
  EXPECT_THAT(test::error_of([&] { perl_stemmer(empty.path()); }), HasSubstr("wordnet-base"));
}

TEST(Stemmer, UsesSnowballForOtherLanguages) {
  expect_stems(snowball_stemmer("de"), "häuser:haus");
  expect_stems(snowball_stemmer("ru"), "книгами:книг");
  expect_stems(snowball_stemmer("es"), "corriendo:corr");
  EXPECT_FALSE(snowball_stemmer("zh"));
}

}  // namespace
}  // namespace pith

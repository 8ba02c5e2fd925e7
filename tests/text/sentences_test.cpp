#include "text/sentences.h"

#include <random>
#include <string>

#include <gmock/gmock.h>

#include "support/support.h"
#include "text/code_points.h"
#include "text/language.h"
#include "text/word_lists.h"

namespace pith {
namespace {

using testing::HasSubstr;

/// The sentences, with a bar between them.
std::string split(std::string_view text) {
  std::string joined;
  for (const SentenceRange range : split_sentences(text)) {
    joined.append(joined.empty() ? "" : "|").append(range.in(text));
  }
  return joined;
}

/// Each bar marks an end, and stands for `gap` in the text.
void expect_splits(std::initializer_list<std::string> cases, const std::string& gap = " ") {
  for (const std::string& marked : cases) {
    std::string text;
    for (const char byte : marked) text += byte == '|' ? gap : std::string(1, byte);
    EXPECT_EQ(split(text), marked);
  }
}

TEST(Sentences, AnAbbreviationEndsOneOnlyBeforeAnOpeningWord) {
  expect_splits({"She moved to the U.S.|It suited her.", "The U.S. Navy left on Jan. 5 at noon.",
                 "Room No. 4 is free.|He said no.|Nobody came.", "I like Go.|It is fast.",
                 "J. R. R. Tolkien met St. Clair.", "Prices fell.|2019 was worse.",
                 "Sales rose.|iPhone sales rose most.", "It runs on .NET and on version 3.5 too."});
}

TEST(Sentences, QuotesBracketsAndFootnotesStayWithTheirSentence) {
  expect_splits({"\"Go home.\"|She did.", "He left (who would not? It was late) and slept.",
                 "(It rained.|We stayed in.)|Then it cleared.", "It was a flaw.12|The fix came.",
                 "It is old.²|So is this.", "It helps. [1, 2]|Others differ.",
                 "Thanks! :)|See you."});
}

TEST(Sentences, ReadsLowerCaseAndTokenizedText) {
  expect_splits({"the mill closed.|mr. holt left the u.s. in may.|nobody knew why?|we did.",
                 "the mill closed .|it was old .",
                 "Anh nói : \" Tôi về nhé ! \" .|Giá là 70 . 000 đồng ."});
}

TEST(Sentences, KnowsOtherLanguages) {
  expect_splits({"Am 3. Oktober kamen ca. 200 Gäste, z. B. aus Bonn.|Sie blieben nicht.",
                 "Il a dit : « C'est fini ! »|Puis M. Martin est parti.",
                 "¿Dónde está la Sra. Ruiz?|¡No lo sé!",
                 "В 1990 г. он жил на ул. Ленина, т.е. в центре.|Потом он уехал.",
                 "यह घर है।|वह बड़ा है।"});
  expect_splits({"他说：“走吧。”|“好。”|大家都走了。", "彼は「行こう。」と言った。|皆が従った。"},
                "");
}

TEST(Sentences, ABlankLineEndsOneAndAWrapDoesNot) {
  EXPECT_EQ(split("Notes\r\n\r\nIt came from\r\nLeeds. Good."),
            "Notes|It came from\r\nLeeds.|Good.");
  EXPECT_EQ(split("take it off\nclean it\nput it back\n"), "take it off|clean it|put it back");
  EXPECT_EQ(split("The kit holds\nall of the\nparts below:"),
            "The kit holds\nall of the\nparts below:");
  std::string transcript;
  for (int line = 0; line < 25; ++line) transcript += "then look at the gauge on the left side\n";
  EXPECT_EQ(split_sentences(transcript + "so, thanks for watching this one.").size(), 26);
}

TEST(Sentences, CutsEndlessTextIntoPieces) {
  for (const std::string unit : {"and so on ", "字", "x"}) {
    std::string text;
    while (text.size() < 20'000) text += unit;
    for (const SentenceRange range : split_sentences(text)) {
      EXPECT_LE(range.end - range.begin, 320);
      EXPECT_NE(code_point_at(text, range.begin).value, 0xFFFD);
    }
  }
}

TEST(Sentences, LoseNothingButWhiteSpaceOfAnyText) {
  const std::vector<std::string> parts = {
      ".", ".", " ",  " ",  "\n", "\r\n", "\"", "?",  "(", ")", "[1]", "Mr", "The",  "a",
      "1", "2", "。", "」", "字", "…",    "»",  "''", "é", ",", "•",   ":)", "\xE3", "\u00A0"};
  std::mt19937 generator(5);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (std::size_t count = generator() % 40; count > 0; --count)
      text += parts[generator() % parts.size()];
    std::size_t done = 0;
    for (const SentenceRange range : split_sentences(text)) {
      ASSERT_EQ(skip_while(text, done, is_blank), range.begin) << text;
      ASSERT_LT(range.begin, range.end) << text;
      ASSERT_FALSE(is_blank(code_point_before(text, range.end).value)) << text;
      done = range.end;
    }
    ASSERT_EQ(skip_while(text, done, is_blank), text.size()) << text;
  }
}

TEST(Sentences, TellsWhetherATextWasCutShort) {
  for (const char* whole :
       {"the mill closed .", "He said \"no.\" ", "为什么？", "It left the U.S."}) {
    EXPECT_TRUE(ends_in_complete_sentence(whole)) << whole;
  }
  for (const char* cut :
       {"", "the mill closed . it", "he met mr.", "It was George W.", "It cost 3.5"}) {
    EXPECT_FALSE(ends_in_complete_sentence(cut)) << cut;
  }
}

TEST(Language, IsToldFromOneSentence) {
  for (const auto& [code, text] : std::initializer_list<std::pair<const char*, const char*>>{
           {"en", "The bridge was closed in May."},
           {"en", "Hans: it is shut\nHans: really\nHans: yes"},
           {"de", "Die Brücke wurde im Mai gesperrt."},
           {"fr", "Le pont a été fermé pour des travaux."},
           {"es", "El puente fue cerrado por las obras."},
           {"ru", "Мост был закрыт в мае."},
           {"uk", "Міст був закритий у травні."},
           {"vi", "Cây cầu đã bị đóng vào tháng năm."},
           {"vi", "Ca\u0302y ca\u0302\u0300u \u0111a\u0303 bi\u0323 ha\u0323."},  // Decomposed.
           {"tr", "Köprü mayıs ayında kapatıldı."},
           {"zh", "Google 的大桥五月关闭了。"},
           {"ja", "東京の橋は五月に閉鎖された。"},
           {"", "12 345"}}) {
    EXPECT_EQ(detect_language(text), code) << text;
  }
}

TEST(Language, IsNamedInSeveralWays) {
  for (const char* name : {"de", "DE", "de-AT", "German"}) EXPECT_EQ(language_code(name), "de");
  EXPECT_EQ(language_code("fi"), "fi");
  EXPECT_THAT(test::error_of([] { language_code("xx"); }), HasSubstr("ISO 639-1"));
}

TEST(Language, WordListsAreFoldedUnderKnownKeys) {
  for (const WordLists& lists : WordLists::all()) {
    lists.for_each_word([](WordRole role, std::string_view word) {
      EXPECT_LE(role, WordRole::backward) << word;
      EXPECT_EQ(fold_word(word), word);
    });
  }
  EXPECT_TRUE(WordLists::of("ru").is_stop_word("что"));
  EXPECT_FALSE(WordLists::of("en").is_stop_word("bridge"));
}

TEST(Sentences, ALongRunOfBlanksGivesNoPieces) {
  const std::string text = "The mill closed and" + std::string(1'000'000, ' ') + "the end came.";
  const std::vector<SentenceRange> pieces = split_sentences(text);
  ASSERT_EQ(pieces.size(), 2U);
  EXPECT_EQ(pieces[0].in(text), "The mill closed and");
  EXPECT_EQ(pieces[1].in(text), "the end came.");
}

}  // namespace
}  // namespace pith

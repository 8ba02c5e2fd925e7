#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "pith/check.h"
#include "support/support.h"

namespace pith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Assessment check(const std::string& source, const std::string& summary,
                 const std::string& language = "") {
  return Checker({.use_model = false, .model = {.threads = 1}, .language = language})
      .check(source, summary);
}

/// The names, numbers and dates that are flagged, with | between them.
std::string missing(const std::string& source, const std::string& summary,
                    const std::string& language) {
  std::string found;
  for (const Claim& claim : check(source, summary, language).claims) {
    for (const Span& span : claim.spans) {
      EXPECT_EQ(summary.substr(span.begin, span.end - span.begin), span.text);
      if (span.kind != SpanKind::words) found += (found.empty() ? "" : "|") + span.text;
    }
  }
  return found;
}

struct Case {
  std::string source, summary, flagged, language = "en";
};

void expect_all(const std::vector<Case>& cases) {
  for (const auto& [source, summary, flagged, language] : cases) {
    EXPECT_EQ(missing(source, summary, language), flagged) << source << " / " << summary;
  }
}

TEST(Facts, EverySpellingOfANumberAgreesWithEveryOther) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> groups = {
      {"en", {"3,000", "3000", "three thousand", "3 thousand", "3k", "３０００", "٣٠٠٠"}},
      {"en",
       {"2,500,000", "2.5 million", "2.5m", "two million five hundred thousand", "25 lakh",
        "25,00,000"}},
      {"en", {"121", "one hundred and twenty-one", "a hundred twenty one"}},
      {"en", {"24", "two dozen", "24th"}},
      {"de", {"3.021", "3021", "dreitausendeinundzwanzig", "3 021"}},
      {"de", {"1,5 Millionen", "1.500.000", "1,5 Mio"}},
      {"fr", {"97", "quatre-vingt-dix-sept"}},
      {"es", {"2.035", "dos mil treinta y cinco"}},
      {"vi", {"3.000", "ba nghìn", "3 nghìn"}},
      {"zh", {"35000", "三万五千", "3.5万", "3万5千"}},
      {"zh", {"2014", "二〇一四"}},
  };
  for (const auto& [language, spellings] : groups) {
    for (const std::string& summary : spellings) {
      for (const std::string& source : spellings) {
        EXPECT_EQ(missing("x " + source + " z", "y " + summary + " z", language), "") << source;
      }
      EXPECT_NE(missing("x 77 z", "y " + summary + " z", language), "") << summary;
    }
  }
}

TEST(Facts, NumbersAmountsAndDatesThatTheSourceLacksAreFlagged) {
  expect_all({
      {"It holds 3,000 cars.", "It holds 300 cars.", "300"},
      {"It holds 1,500,000 cars.", "It holds 500,000 cars.", "500,000"},
      {"It cost 3 million.", "It cost 3 billion.", "3 billion"},
      {"It cost 3\nmillion, then 7\u00A0million.", "It cost 3,000,000, then 7,000,000.", ""},
      {"It weighs 1.500 tons.", "It weighs 1,500 tons.", "1,500"},
      {"It cost £5m.", "It cost $5m.", "$5m"},
      {"It cost five million dollars.", "It cost $5m.", ""},
      {"Some 40 people left.", "Some 40% left.", "40%"},
      {"It rose 5 to 10 per cent.", "It rose by 5% or 10%.", ""},
      {"It cost 2,960,000.", "It cost 3 million.", ""},
      {"It cost 2,600,000.", "It cost 3 million.", "3 million"},
      {"We saw 197 birds.", "We saw nearly 200 birds.", ""},
      {"We saw 197 birds.", "We saw 200 birds.", "200"},
      {"It sold 3, 700 for 1. 7 million.", "It sold 3,700 for 1.7 million.", ""},
      {"It ran in 2007-11.", "It ended in 2011.", ""},
      {"It began in 2019.", "It began around 2020.", "2020"},
      {"We saw two hundred and three hundred.", "We saw 200 or 300.", ""},
      {"It opened on Monday 5 Jan.", "It opened on Friday, January 5.", "Friday"},
      {"It opened on 2024-03-05.", "It opened in March 2024.", ""},
      {"It opened in June.", "It opened in May, and one may go in.", "May"},
      {"事故造成三人死亡。", "事故造成五人死亡。", "五", "zh"},
  });
}

TEST(Facts, NamesThatTheSourceLacksAreFlagged) {
  expect_all({
      {"The mayor met Ana Ruiz in Lisbon.", "The mayor met Ms Ruiz in Porto.", "Porto"},
      {"The mayor met Ana Ruiz.", "Eva Ruiz met the mayor.", "Eva Ruiz"},
      {"The mayor met Ruiz.", "Engineer Ruiz met the mayor.", ""},
      {"Smith opened the bridge.", "Jones opened the bridge.", "Jones"},
      {"The council opened the bridge.", "Workmen opened the bridge.", ""},
      {"She flew to Syria and China.", "She met Syrian and Chinese envoys.", ""},
      {"She flew to Austria.", "She flew to Australia.", "Australia"},
      {"The United Nations met.", "The UN met NATO.", "NATO"},
      {"The U.S. agreed to it.", "The United States agreed.", ""},
      {"The council voted.", "Council Backs New Plan For Harbour", ""},
      {"Das Werk in Bremen wird geschlossen.", "Die Fabrik in Hamburg wird geschlossen.", "Hamburg",
       "de"},
      {"Вчера мэр посетил Казань.", "Вчера мэр посетил Самару.", "Самару", "ru"},
  });
}

TEST(Facts, AFloorAgreesWithANumberALittleAboveIt) {
  expect_all({{"They found 116 graves.", "They found more than 100 graves.", ""},
              {"She hid £270,000.", "She hid over £200,000.", ""},
              {"They found 116 graves.", "They found fewer than 100 graves.", "100"},
              {"They found 80 graves.", "They found more than 100 graves.", "100"},
              {"They found 400 graves.", "They found more than 100 graves.", "100"}});
}

TEST(Facts, SignsAndComparisonsCount) {
  expect_all({{"It was -12 degrees.", "It was 12 degrees.", "12"},
              {"It was 12 degrees.", "It was −12 degrees.", "−12"},
              {"It was minus twelve.", "It was -12.", ""},
              {"It was -12 degrees.", "It was 12 degrees below zero.", ""},
              {"The change was -5%.", "Sales fell by 5%.", ""},
              {"The result was -$3m.", "The result was $3m.", "$3m"},
              {"Covid-19 took 3-5 days.", "It took 5 days, or 19.", ""},
              {"Give <5 mg.", "Give >5 mg.", "5"},
              {"Give <5 mg.", "Give 5 mg.", "5"},
              {"Give <5 mg.", "Give less than 5 mg.", ""},
              {"It had p < 0.05.", "It had p > 0.05.", "0.05"},
              {"It is for those under 18.", "It is for those over 18.", "18"},
              {"Take no more than 4.", "Take at most 4.", ""},
              {"Take no more than 4.", "Take at least 4.", "4"},
              {"More than 40 came.", "Some 40 came.", ""},
              {"About 212,300 failed.", "~212K failed.", ""}});
}

TEST(Facts, EverySpellingOfATimeAgreesWithEveryOther) {
  const std::vector<std::vector<std::string>> groups = {
      {"15:00", "3 pm", "3pm", "3 p.m.", "3:00 PM", "three pm"},
      {"09:30", "9:30 am", "9.30am", "9:30"},
      {"00:15", "12:15 a.m."}};
  for (const std::vector<std::string>& spellings : groups) {
    for (const std::string& summary : spellings) {
      for (const std::string& source : spellings) {
        EXPECT_EQ(missing("at " + source + " here", "by " + summary + " here", "en"), "") << source;
      }
    }
  }
  expect_all({{"It is at 15:00.", "It is at 3 am.", "3 am"},
              {"It is at 15:30.", "It is at 3:15 pm.", "3:15 pm"},
              {"It is at noon.", "It is at 12 pm.", ""},
              {"It is from 15:00 to 17:00.", "It is 3-5 pm.", ""}});
}

TEST(Facts, RangesAndSpokenAmountsHaveTheirValues) {
  expect_all({{"It costs $3-5 million.", "It costs $3 million to $5 million.", ""},
              {"It costs $3 million to $5 million.", "It costs between 3 and 5 million.", ""},
              {"It costs $3-5 million.", "It costs $4 million.", "$4 million"},
              {"It costs $3-5 million.", "It costs $3.", "$3"},
              {"It costs two and a half million dollars.", "It costs $2.5m.", ""},
              {"It costs two and a half million.", "It costs 2 million.", "2 million"},
              {"It costs a million and a half.", "It costs 1,500,000.", ""},
              {"It costs half a million.", "It costs 500,000.", ""},
              {"It costs half a million.", "It costs 1 million.", "1 million"},
              {"It costs three quarters of a million.", "It costs 750k.", ""},
              {"It costs four point seven million.", "It costs 4.7 million.", ""},
              {"It costs five grand.", "It costs 5,000.", ""},
              {"It opened in nineteen ninety-four.", "It opened in 1994.", ""}});
}

TEST(Facts, ASummaryMayCountItsOwnTopicsAndCapitalizeItsLabels) {
  expect_all({{"It rained. Boats sank.", "There are two main topics.", ""},
              {"It rained. Boats sank.", "Then two boats sank.", "two"},
              {"Boats sank.", "**Main Damage:** Boats sank at Porto.", "Porto"},
              {"Boats sank.", "## Storm Wrecks Small Fleet\n\nBoats sank.", ""}});
}

std::vector<std::string> claims(const std::string& summary) {
  std::vector<std::string> texts;
  for (const Claim& claim : check("The ferry is late.", summary).claims) {
    EXPECT_EQ(summary.substr(claim.begin, claim.end - claim.begin), claim.text);
    texts.push_back(claim.text);
  }
  return texts;
}

TEST(Claims, AChatModelsScaffoldingIsNoClaim) {
  for (const char* summary :
       {"<think>\nIt wants 2 lines.\n</think>\n\nThe ferry is late.",
        "It wants 2 lines.</think>The ferry is late.", "## Background\n\nThe ferry is late.",
        "**Next Steps:**\n1. The ferry is late.",
        "Based solely on the passage:\n\nThe ferry is late.",
        "Here is a summary of the news in 49 words:\n\nThe ferry is late.",
        "The ferry is late.\n\nLet me know if you need more!", "The ferry is late. (4 words)"}) {
    EXPECT_THAT(claims(summary), ElementsAre("The ferry is late.")) << summary;
  }
  EXPECT_THAT(claims("It is late. <think>It sank.</think>"), testing::SizeIs(2));
  EXPECT_THAT(claims("It is late. If you need it, wait."), testing::SizeIs(2));
  EXPECT_THAT(claims("It is late. Let me know about the 41 dead."), testing::SizeIs(2));
  EXPECT_THAT(claims("It is late.\n\nWord count: 3"), ElementsAre("It is late."));
  EXPECT_THAT(claims("It is late.\n\n- Sentence: 20 years"),
              ElementsAre("It is late.", "Sentence: 20 years"));
  EXPECT_THAT(claims("## 41 Dead\n\nIt is late."), ElementsAre("41 Dead", "It is late."));
  EXPECT_THAT(claims("- **Cause:** fog.[1] It is **late**.\n"),
              ElementsAre("**Cause:** fog.[1]", "It is **late**."));
}

TEST(Claims, CitationMarksAndLinksAreNoNumbers) {
  for (const char* mark : {"[1]", "[2, 4]", "[1][3]", "[^7]", "[Source 2]", "【4:0†notes】",
                           "[5](https://a.example/88)"}) {
    EXPECT_EQ(check("It sank.", "It sank " + std::string(mark) + ".").supported, true) << mark;
  }
  EXPECT_EQ(check("It sank [3].", "It sank [3].").supported, true);
  EXPECT_EQ(check("It sank.", "It [sank](https://a.example/88).").supported, true);
  EXPECT_EQ(missing("It sank.", "It sank [1987].", "en"), "1987");
}

TEST(Claims, APreambleIsNoClaim) {
  for (const char* preamble :
       {"Here is a summary:\n", "Sure! Here's a concise summary of the article about ferries:\n\n",
        "Here is a summary in 2-3 sentences:\n", "Here are the 4 key points:\n",
        "Summary (50 words): ", "Here is a two-paragraph summary of the text:\n", "**Summary:** ",
        "TL;DR: ", "Key points:\n- ", "Key points include:\n- "}) {
    EXPECT_THAT(claims(preamble + std::string("The ferry is late.")),
                ElementsAre("The ferry is late."))
        << preamble;
  }
  EXPECT_THAT(
      claims("Here are the key points about the 1987 sinking that killed 41:\n- It is late."),
      ElementsAre("1987 sinking that killed 41", "It is late."));
  EXPECT_THAT(claims("Here is a summary of how the ferry sank: It is late."),
              ElementsAre("ferry sank", "It is late."));
  EXPECT_THAT(claims("Sure, here is a recap of the report on Skarra:\nIt is late."),
              ElementsAre("Skarra", "It is late."));
  EXPECT_THAT(claims("Here is a summary of why the ferry is late:\nIt is full."),
              ElementsAre("It is full."));
  EXPECT_THAT(claims("He had 41 points: a record."), ElementsAre("He had 41 points: a record."));
  EXPECT_THAT(claims("He was not sure. The mayor said: it sank."),
              ElementsAre("He was not sure.", "The mayor said: it sank."));
  EXPECT_THAT(claims("1. It is late.\n2. It is full."), ElementsAre("It is late.", "It is full."));
}

TEST(WithoutAModel, OnlyACopyIsCalledSupported) {
  const std::string source = "The city opens the bus line. It cost $5 a seat. Was it worth it?";
  EXPECT_EQ(check(source, "the city opens the bus line .").supported, true);
  for (const char* summary :
       {"The city closes the bus line.", "The city opened the bus line.", "Was it worth it."}) {
    const Assessment assessment = check(source, summary);
    EXPECT_EQ(assessment.claims.at(0).verdict, Verdict::unverified) << summary;
    EXPECT_EQ(assessment.supported, std::nullopt);
  }
  EXPECT_EQ(check(source, "It cost £5 a seat.").supported, false);
}

TEST(WithoutAModel, EvidenceIsFoundAtTheEndOfALongSource) {
  std::string source;
  for (int day = 0; day < 2000; ++day) source += "The ferry left on time again. ";
  const std::size_t begin = source.size();
  source += "A storm broke the mast. Repairs took nine days.";
  const Claim claim =
      check(source, "Repairs to the broken mast took 9 days after a storm.").claims.at(0);
  ASSERT_EQ(claim.evidence.size(), 2);
  EXPECT_EQ(std::min(claim.evidence[0].begin, claim.evidence[1].begin), begin);
  for (const auto& [text, document, from, to] : claim.evidence)
    EXPECT_EQ(source.substr(from, to - from), text);
}

TEST(WithoutAModel, TooManyClaimsForTheSourceAreRefused) {
  std::string text;
  for (int count = 0; count < 25'000; ++count) text += "It sank. ";
  EXPECT_THAT(test::error_of([&] { check(text, text); }), HasSubstr("limit of 300 million"));
}

TEST(WithoutAModel, TextWithNothingToCheckIsAnError) {
  EXPECT_THAT(test::error_of([] { check(" \n", "It sank."); }), HasSubstr("the source is empty"));
  EXPECT_THAT(test::error_of([] { check("It sank.", "..."); }), HasSubstr("the summary is empty"));
  EXPECT_THAT(test::error_of([] { check("It sank.", "Here is a summary:"); }),
              HasSubstr("only a preamble"));
}

TEST(WithoutAModel, AnyTextSupportsItselfAndEditsAccountForEveryChange) {
  const std::vector<std::string> pieces = {
      "3",   "000",     ",",   ".",       " ",       " ",   " ",   ". ", "\n",
      "- ",  "million", "and", "two",     "hundred", "May", "Ana", "UN", "ferry",
      "the", "%",       "$",   "½",       "万",      "三",  "m",   "-",  "2007",
      ":",   "\"",      "É",   "summary", "**",      "[1]", "pm",  "<",  " and a half "};
  std::mt19937 random(7);
  const auto text = [&] {
    std::string result = "Boats ";
    for (int count = 0; count < 25; ++count) result += pieces[random() % pieces.size()];
    return result;
  };
  Checker checker({.use_model = false,
                   .model = {.threads = 1},
                   .fix = true,
                   .language = "en",
                   .replace = true});
  for (int round = 0; round < 300; ++round) {
    const std::string source = text();
    const std::string summary = text();
    const Assessment assessment = checker.check(source, summary);
    EXPECT_TRUE(assessment.faithfulness > 0 && assessment.faithfulness < 1);
    EXPECT_EQ(assessment.edits.empty(), assessment.fixed == summary) << summary;
    for (const Edit& edit : assessment.edits) {
      EXPECT_EQ(summary.substr(edit.begin, edit.end - edit.begin), edit.before);
    }
    EXPECT_NE(checker.check(source, source).supported, false) << source;
  }
}

}  // namespace
}  // namespace pith

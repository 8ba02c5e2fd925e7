#include <array>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/ascii.h"
#include "check/facts/source_text.h"
#include "document/conversation/thread.h"
#include "document/document.h"
#include "document/parts.h"
#include "pith/extract.h"
#include "summarize/passages.h"
#include "text/encoding.h"

namespace pith {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Texts = std::vector<std::string>;

/// Each block of a part, after its speaker if it has one.
Texts blocks_of(const Document& document, Part part = Part::body) {
  Texts texts;
  for (const Block& block : document.blocks) {
    if (block.part != part) continue;
    const std::string speaker = block.turn < 0 ? "" : document.turns.at(block.turn).speaker;
    texts.push_back((speaker.empty() ? "" : speaker + "| ") +
                    document::unwrap(document::text_of(document, block)));
  }
  return texts;
}

Texts body(const std::string& content, Format format = Format::text) {
  return blocks_of(parse_document(content, format));
}

/// WebVTT with one cue for each text.
std::string cues(const Texts& texts) {
  std::string file = "WEBVTT\n";
  for (const std::string& text : texts) file += "\n00:01.000 --> 00:02.000\n" + text + "\n";
  return file;
}

Texts spoken(const Texts& texts) {
  return body(cues(texts), Format::subtitles);
}

TEST(Speech, EveryLayoutOfAChatGivesTheSameTurns) {
  using Layout = std::array<std::string, 3>;  // Before the name, after it, and the time.
  for (const auto& [before, after, time] :
       std::vector<Layout>{{"", ": ", ""},
                           {"<", "> ", ""},
                           {"[09:02] ", ": ", "09:02"},
                           {"[09:02]\u00A0", ":\u00A0", "09:02"},
                           {"09:02 <", "> ", "09:02"},
                           {"[2031-05-03T09:02:11.469Z]\t<@", ">\t", "2031-05-03T09:02:11.469Z"},
                           {"[22/09/2031, 18:10:04] ", ": ", "22/09/2031, 18:10:04"},
                           {"9/22/31, 6:10\u202FPM - ", ": ", "9/22/31, 6:10\u202FPM"},
                           {"00:03:39\t", ":\t", "00:03:39"},
                           {"10:03:39 From ", " to Everyone:\n\t", "10:03:39"},
                           {"\n", "  9:31 AM\n", "9:31 AM"},
                           {"\n", "   0:03\n", "0:03"},
                           {"\n[", "] 10:25:34\n", "10:25:34"},
                           {"", " (00:03): ", "00:03"},
                           {"\n", "\n9:31 AM\n", "9:31 AM"},
                           {"00:00:04 ", "\n", "00:00:04"},
                           {"00:00:04\n", "\n", "00:00:04"},
                           {"[09:02] [", "]: ", "09:02"},
                           {"", ", [22.09.2031 18:10]\n", "22.09.2031 18:10"},
                           {"", " — Today at 9:31 AM\n", "9:31 AM"}}) {
    const std::string text = fmt::format(
        "{0}Ana{1}the pump failed\n{0}Ana{1}send a spare\n{0}Ben{1}on my way\n", before, after);
    const Document document = parse_document(text);
    EXPECT_THAT(blocks_of(document),
                ElementsAre("Ana| the pump failed", "Ana| send a spare", "Ben| on my way"))
        << text;
    ASSERT_EQ(document.turns.size(), 3U) << text;
    EXPECT_EQ(document.turns[2].time, time);
    EXPECT_EQ(document.text, text);
  }
}

TEST(Speech, ASentenceRunsOverTheTimesOfARecording) {
  for (const std::string time :
       {"[00:01.000 --> 00:03.000]  ", "[0.86s -> 6.68s] ", "0:03\n", "\n0:00:00.400,0:00:09.280\n",
        "[00:03] ", "(1:02:03) ", "1:03\n1 minute, 3 seconds\n"}) {
    const std::string text =
        fmt::format("{0}We will not be able to\n{0}open before 10:30.\n", time);
    const Document document = parse_document(text);
    EXPECT_THAT(blocks_of(document), ElementsAre("We will not be able to open before 10:30."))
        << text;
    EXPECT_EQ(document.text.find("open"), text.find("open"));
  }
  EXPECT_THAT(body("[Ana] 10:25:40\nAre there questions or\n\n[Ana] 10:25:45\ncomments?\n\n"
                   "[Ben] 10:25:50\nNone.\n"),
              ElementsAre("Ana| Are there questions or comments?", "Ben| None."));
}

TEST(Speech, AChapterOfAVideoIsAHeading) {
  EXPECT_THAT(body("12:03\nwe looked\n12:06\nat it\nCosts\n12:09\nit is dear"),
              ElementsAre("we looked at it", "Costs", "it is dear"));
}

TEST(Speech, TheTimesOfAnAgendaOrALogStay) {
  for (const std::string text :
       {"10:00 Welcome\n10:30 Coffee\n11:00 Talks", "10:00 - 10:30 Welcome\n10:30 - 11:00 Coffee",
        "At 10:30 Maria was paged.\nAt 10:45 Jonas woke up.\nAt 11:00 Maria left.",
        "13:08 Alert: disk is full.\n13:11 Maria was paged.\n13:20 Alert: cleared.",
        "2031-05-03 00:00:01 started\n2031-05-03 00:00:02 stopped",
        "Note: it rains.\n\nTake a coat.\n\nTake boots.\n\nNote: it snows.\n\nStay in."}) {
    const Document document = parse_document(text);
    EXPECT_THAT(document.turns, IsEmpty()) << text;
    EXPECT_EQ(document.text, text);
  }
}

TEST(Speech, WhoJoinsAndWhoReactsIsNoTurn) {
  EXPECT_THAT(body("13:00 -!- ana has joined\n13:01 <ana> hi\n=== bo has quit\n13:02 <ana> bye\n"),
              ElementsAre("ana| hi", "ana| bye"));
  EXPECT_THAT(body("Ana  9:31 AM\nIt works\n:tada: 9\n\nAna  9:32 AM\nShip it\n"),
              ElementsAre("Ana| It works", "Ana| Ship it"));
}

TEST(Speech, AChatThatSpeaksOfMailIsStillAChat) {
  EXPECT_THAT(body("[06:53] <ana> Bo wrote:\n[06:54] <ana> go\n"),
              ElementsAre("ana| Bo wrote:", "ana| go"));
  EXPECT_THAT(
      body("[06:53] Ana: Look.\nFrom: Bo\nSubject: Wall\n[06:54] Kim: Oh.\n[06:55] Ana: Yes.\n"),
      testing::Contains("Kim| Oh."));
}

TEST(Speech, WhatTheAppWritesIsNoMessage) {
  EXPECT_THAT(body("00:01:02\tAna:\tReacted to \"hi\" with a smile\n"
                   "00:01:09\tBo:\tReplying to \"hi\"\n\nhello\n"),
              ElementsAre("Bo| hello"));
}

TEST(Speech, MarkdownAndHtmlHaveTurnsToo) {
  const auto turns = ElementsAre("Ana| It leaks.", "Ben| Since when?", "Ana| May.");
  EXPECT_THAT(body("**Ana:** It leaks.\n**Ben:** Since when?\n**Ana:** May.", Format::markdown),
              turns);
  EXPECT_THAT(
      body("<p>Ana 0:03<br>It leaks.<p>Ben 0:09<br>Since when?<p>Ana 0:12<br>May.", Format::html),
      turns);
}

TEST(Subtitles, KnowTheSpeakersOfZoomAndTeams) {
  const auto turns = ElementsAre("Ana Ruiz| We cannot open it.", "Ben| Why not?");
  EXPECT_THAT(spoken({"Ana Ruiz: We cannot", "Ana\u00A0Ruiz: open it.", "Ben: Why not?"}), turns);
  EXPECT_THAT(
      spoken({"<v Ana Ruiz>We cannot</v>", "<v.loud Ana Ruiz>open it.</v> <v Ben>Why not?"}),
      turns);
  EXPECT_THAT(spoken({"Ana Ruiz\nWe cannot", "Ana Ruiz\nopen it.", "Ben\nWhy not?"}), turns);
  EXPECT_THAT(spoken({">> ANA RUIZ: We", "cannot", "open", "it.", ">> Why not?"}),
              ElementsAre("ANA RUIZ| We cannot open it.", "Why not?"));
  EXPECT_THAT(spoken({"Here is", "the plan: we dig", "and we wait."}),
              ElementsAre("Here is the plan: we dig and we wait."));
  EXPECT_EQ(parse_document(cues({"<v Bo>Go."}), Format::subtitles).turns.at(0).time, "00:01.000");
}

TEST(Subtitles, SayOnceWhatRollsOrGrows) {
  EXPECT_THAT(spoken({"a b\nc d\ne f", "c d\ne f\ng h", "g h\ni"}),
              ElementsAre("a b c d e f g h i"));
  EXPECT_THAT(spoken({"we", "we will", "we will go\nto", "to sea", "seaside"}),
              ElementsAre("we will go to sea seaside"));
  EXPECT_THAT(spoken({"<v Ana>Yes.", "<v Ben>Yes."}), ElementsAre("Ana| Yes.", "Ben| Yes."));
}

TEST(Subtitles, DropTagsAndReadingsButNoSpeech) {
  EXPECT_THAT(spoken({"Give <5 mg or >10 mg if a <b and c> d."}),
              ElementsAre("Give <5 mg or >10 mg if a <b and c> d."));
  EXPECT_THAT(spoken({"<ruby>東京<rt>とうきょう</rt></ruby>へ<ruby>行<rt>い</ruby>く。"}),
              ElementsAre("東京へ行く。"));
}

TEST(Mail, HasABodyAmongItsOtherParts) {
  const Document mail = parse_document(
      "From: \"Ana Ruiz\" <ana@example.org>\nDate: 3 May 2031\nTo: Tom,\n  Kim\nSubject: Wall\n\n"
      "WARNING: External email. Take care with links and attachments.\n\nDear Tom,\n\n"
      "Work starts in May.\n\nBest regards,\nAna Ruiz\nHarbour Office | +44 20 7946 0000\n\n"
      "P.S. Bring boots.\n\nThis message is confidential. If you are not its intended\n"
      "recipient, please delete it.\n");
  EXPECT_THAT(blocks_of(mail),
              ElementsAre("Ana Ruiz| Work starts in May.", "Ana Ruiz| P.S. Bring boots."));
  EXPECT_EQ(blocks_of(mail, Part::signature).size(), 3U);
  EXPECT_EQ(blocks_of(mail, Part::notice).size(), 2U);
  EXPECT_EQ(mail.turns.at(0).time, "3 May 2031");
}

TEST(Mail, KeepsAMessageThatOnlyResemblesTheOtherParts) {
  for (const std::string last :
       {"This email is confidential, since we are buying the ferry company in June.",
        "Please meet us at:\n\nHarbour Office", "Thanks, but the wall must wait.",
        "Ana Ruiz\nBen Oduya\nKim Lee",
        "Police gave a warning of phishing emails that ask recipients to click links."}) {
    const Document mail = parse_document("Hi Tom,\n\nWe have news.\n\n" + last);
    EXPECT_EQ(mail.blocks.back().part, Part::body) << last;
  }
  EXPECT_THAT(parse_document("From: London\nTo: Paris\n\nIt leaves at noon.").turns, IsEmpty());
}

TEST(Mail, ANoticeTakesNoneOfTheMessageWithIt) {
  const std::string banner = "EXTERNAL EMAIL: Use caution with links.";
  const std::string footer =
      "This message is privileged. If you are not the reader that it was\nintended for, notify the "
      "sender and delete it.";
  for (const std::string gap : {"\n", "\n\n"}) {
    EXPECT_THAT(body(fmt::format("{1}{0}Hello team{0}We sail on Friday.{0}Best,\nJo{0}{2}", gap,
                                 banner, footer)),
                ElementsAre("We sail on Friday."));
  }
  EXPECT_THAT(body("We sail on Friday.\n\n" + footer), ElementsAre("We sail on Friday."));
  EXPECT_THAT(body("Hi Tom,\n\nWe meet here.\n\nPier Hotel\nPier Road\n\nThanks,\nAna"),
              testing::Contains(testing::HasSubstr("Pier Road")));
}

TEST(Mail, AQuotedMessageIsATurnUnlessItIsACopy) {
  const std::string reply =
      "Agreed.\n\nOn 3 May 2031 at 09:12, Ana Ruiz <ana@example.org>\nwrote:\n"
      "> The wall will cost 4 million pounds and\n> take a year.\n>\n"
      "> Ben wrote:\n>> What will it cost?\n";
  EXPECT_THAT(
      body(reply),
      ElementsAre("Agreed.", "Ana Ruiz| The wall will cost 4 million pounds and take a year.",
                  "Ben| What will it cost?"));
  for (const std::string cost : {"4", "5"}) {
    Document thread;
    document::append_message(thread, {"Ana", ""}, "From: Ana",
                             "The wall will cost " + cost + " million\npounds and take a year.");
    document::append_message(thread, {"Tom", ""}, "", reply);
    document::mark_parts(thread);
    EXPECT_EQ(blocks_of(thread, Part::quotation).size(), cost == "4" ? 1U : 0U);
    EXPECT_EQ(blocks_of(thread).at(1), "Tom| Agreed.");
    EXPECT_EQ(blocks_of(thread).back(), "Ben| What will it cost?");
  }
}

TEST(Mail, AnAnswerBetweenQuotationsIsTheSenders) {
  EXPECT_THAT(
      body("From: Tom\nSubject: Re\n\nAna wrote:\n> Is it dry?\nYes.\n> Is it safe?\nNo.\n"),
      ElementsAre("Ana| Is it dry?", "Tom| Yes.", "Ana| Is it safe?", "Tom| No."));
}

TEST(Comments, AreTurnsWithoutTheirQuotations) {
  const Document issue = parse_document(
      "**ana-r** opened this issue on Jan 8\n\nEvery large upload fails after a minute.\n\n"
      "**bo** (owner) commented 2 days ago\n\n> large upload fails after a minute.\n\nFixed.\n",
      Format::markdown);
  EXPECT_THAT(blocks_of(issue),
              ElementsAre("ana-r| Every large upload fails after a minute.", "bo| Fixed."));
  EXPECT_EQ(issue.turns.at(1).time, "2 days ago");
}

TEST(Parts, AreFoundInAnyFormat) {
  const Texts paragraphs = {"By Ines Varga, 3 May 2031",
                            "Present: Ana Ruiz (chair), Ben Oduya and Kim Lee",
                            "The wall has sunk.",
                            "Figure 2: The wall at low tide.",
                            "Figure 2 shows the crack.",
                            "References",
                            "Hale, T. (2019). Lime in the sea. Leeds: Pier Press.",
                            "Ruiz, A. (2021). Salt damage. Coastal Works, 4, 1-9."};
  for (const Format format : {Format::text, Format::markdown}) {
    std::string text;
    for (const std::string& paragraph : paragraphs) text += paragraph + "\n\n";
    const Document document = parse_document(text, format);
    EXPECT_THAT(blocks_of(document),
                ElementsAre("The wall has sunk.", "Figure 2 shows the crack."));
    EXPECT_EQ(blocks_of(document, Part::references).size(), 3U);
  }
}

TEST(Parts, ATitleAloneMarksNoProse) {
  for (const std::string text :
       {"# References\n\nA reference is another name for a value, and has been since 1985.\n\n"
        "It cannot be null, although that was proposed in 2003.",
        "# Participants\n\nWe asked forty adults from Leeds to take part.",
        "By March the wall had sunk.\n\nCopyright law changed in 1988, and so did the trade in "
        "books."}) {
    for (const Block& block : parse_document(text, Format::markdown).blocks) {
      EXPECT_EQ(block.part, Part::body) << text;
    }
  }
}

TEST(Structure, AnyMixtureGivesSoundBlocks) {
  const Texts pieces = {"\n",
                        "\n",
                        "\n",
                        "\n\n",
                        " ",
                        ":",
                        ": ",
                        ",",
                        ".",
                        "Ana",
                        "Ben: ",
                        "<ana> ",
                        "go on",
                        "é",
                        "：",
                        "[09:02] ",
                        "0:03",
                        "\n0:03\n",
                        "[0.5 --> 1.5] ",
                        "3/5/31, ",
                        "> ",
                        ">",
                        "From: a@b",
                        "Date: 3 May",
                        " wrote:",
                        " commented",
                        "Hi Bo,",
                        "Thanks,",
                        "--",
                        "---",
                        "|",
                        "(",
                        ")",
                        "[",
                        "]",
                        "*",
                        "~~",
                        "<s>",
                        "</s>",
                        "<sup>",
                        "</sup>",
                        "[^a]",
                        "!!! a",
                        ":::",
                        "    ",
                        "References",
                        "Present",
                        "2020",
                        "Figure 1",
                        "\u00A0",
                        "<v Bo>",
                        "<v ",
                        "```",
                        "# ",
                        "- ",
                        "\n00:01,0 --> 00:02,0\n",
                        "CAUTION: this email is external, so take care with links."};
  std::mt19937 random(16);
  for (int round = 0; round < 1500; ++round) {
    std::string source;
    for (auto count = random() % 40; count > 0; --count) source += pieces[random() % pieces.size()];
    for (const Document& document :
         {parse_document(source), parse_document(source, Format::markdown),
          parse_document("WEBVTT\n" + source, Format::subtitles)}) {
      std::size_t end = 0;
      for (const Block& block : document.blocks) {
        ASSERT_TRUE(end <= block.begin && block.begin < block.end &&
                    block.end <= document.text.size())
            << source;
        const std::string_view text = document::text_of(document, block);
        ASSERT_EQ(trim(text), text) << source;
        ASSERT_EQ(text::find_invalid_utf8(text), npos) << source;
        ASSERT_LT(block.turn, std::ssize(document.turns)) << source;
        end = block.end;
      }
    }
  }
}

TEST(Headings, HaveLevels) {
  std::vector<int> levels;
  for (const Block& block :
       parse_document(
           "Wall\n====\n\nIt sank.\n\n1. Costs\n\nIt is dear.\n\n1.1 Stone\n\nIt is rare.\n\n"
           "## Dates\n\nIt is late.")
           .blocks) {
    if (block.kind == BlockKind::heading) levels.push_back(block.level);
  }
  EXPECT_THAT(levels, ElementsAre(1, 2, 3, 2));
}

std::string extracted(const std::string& text, const std::string& query, std::size_t count = 1) {
  ExtractOptions options;
  options.query = query;
  options.budget.sentences = count;
  return extract_sentences(text, options).summary();
}

TEST(Extract, NamesTheSpeakerOfATurnsFirstChosenSentence) {
  const std::string chat =
      "[09:02] Ana: Hello. The pump failed. A new pump is due.\n[09:03] Ben: Oh.\n";
  EXPECT_EQ(extracted(chat, "pump", 2), "Ana: The pump failed.\nA new pump is due.");
  ExtractOptions options;
  options.query = "pump";
  options.budget.words = 8;  // Both sentences would fit, but for the name.
  EXPECT_THAT(extract_sentences(chat, options).summary(),
              testing::Not(testing::HasSubstr("failed.\nA new")));
}

TEST(Extract, AQuerySeesHeadingsAndSpeakers) {
  const std::string report =
      "# Dates\n\nWork on the wall starts in May.\n\n# Budget\n\n## Stone\n\nIt takes a third.\n\n"
      "# Staff\n\nWe need ten masons for the wall.";
  EXPECT_EQ(extracted(report, "budget"), "It takes a third.");
  EXPECT_EQ(
      extracted(
          "From: Ana\nSubject: A\n\nThe wall has sunk again.\n\nFrom: Ben\nSubject: A\n\nI can go.",
          "Ben"),
      "I can go.");
}

TEST(Extract, TakesOtherPartsOnlyIfThereIsNoBody) {
  EXPECT_EQ(extracted("Figure 1: The wall at low tide.\n\nIt sank.", "", 5), "It sank.");
  EXPECT_EQ(extracted("Figure 1: The wall at low tide.", "", 5), "Figure 1: The wall at low tide.");
}

TEST(Check, FindsEvidenceInLabelsAndOtherParts) {
  const Document chat =
      parse_document("By Kim Lee\n\n[09:02] Ana: The pump failed.\n[09:03] Ana: Oh.");
  check::Dictionary dictionary("en");
  const check::SourceText source(std::span(&chat, 1), dictionary);
  ASSERT_EQ(source.size(), 3U);
  EXPECT_EQ(source.sentence(0).text, "By Kim Lee");
  EXPECT_EQ(source.sentence(1).text, "[09:02] Ana: The pump failed.");
}

TEST(Outline, GivesAModelTheSpeakerOfEachExcerpt) {
  const summarizing::Outline outline({parse_document(
      "Present: Ana, Bo\n\n[09:02] Ana: Hello. It leaks. It is old\n[09:03] Bo: Oh")});
  EXPECT_EQ(outline.prose_of(outline.passages().subspan(1)), "Ana: It leaks. It is old. Bo: Oh.");
}

TEST(Document, RunningTextNamesSpeakersAndLeavesOutOtherParts) {
  EXPECT_EQ(document::running_text(
                parse_document("Present: Ana, Bo\n\n09:02 <ana> hi\n09:03 <bo> yes\n")),
            "ana: hi\nbo: yes");
}

}  // namespace
}  // namespace pith

#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "document/document.h"
#include "document/listing.h"
#include "support/support.h"

namespace pith::document {
namespace {

using test::error_of;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// What a summary may draw on.
std::vector<std::string> body_of(const Document& thread) {
  std::vector<std::string> blocks;
  for (const Block& block : thread.blocks) {
    if (block.is_running_text()) blocks.push_back(unwrap(text_of(thread, block)));
  }
  return blocks;
}

std::vector<std::string> body_of(const std::string& mail) {
  return body_of(parse_document(mail, Format::mail));
}

std::string multipart(std::string_view kind, const std::vector<std::string>& parts) {
  std::string mail = fmt::format("Content-Type: multipart/{0}; boundary={0}\n\n", kind);
  for (const std::string& part : parts) mail += fmt::format("--{}\n{}\n", kind, part);
  return mail + fmt::format("--{}--\n", kind);
}

const std::string mailbox = R"(From bo@example.org Mon May  4 09:30:00 2026
From: =?iso-8859-1?q?B=F8?= <bo@example.org>
Date: Mon, 4 May 2026 09:30:00 +0000
Subject: Re: Wall

The shops agree to it.

From what I hear, they close at 10:30
Note: this is no header.

>From June they open again.

From ann@example.org Mon May  4 08:00:00 2026
From: ann@example.org
Date: Mon, 4 May 2026 10:00:00 +0200

The work has moved to May.
)";

TEST(Mail, AMailboxIsOneThreadInOrderOfDate) {
  for (const Format format : {Format::mail, Format::automatic}) {
    const Document thread = parse_document(mailbox, format);
    const std::vector<std::string> body = body_of(thread);
    EXPECT_EQ(body.at(0), "The work has moved to May.");
    EXPECT_EQ(body.at(1), "The shops agree to it.");
    EXPECT_THAT(thread.text, HasSubstr("From what I hear"));
    EXPECT_EQ(body.back(), "From June they open again.");
    EXPECT_THAT(listing_of(thread), Contains(AllOf(HasSubstr("header: "), HasSubstr("Re: Wall"))));
    EXPECT_EQ(thread.turns.at(thread.blocks.at(1).turn).speaker, "ann@example.org");
    EXPECT_EQ(thread.turns.at(thread.blocks.at(3).turn).speaker, "Bø");
    EXPECT_EQ(thread.turns.at(thread.blocks.at(3).turn).time, "Mon, 4 May 2026 09:30:00 +0000");
  }
}

TEST(Mail, EachPartIsDecodedByItsOwnHeaders) {
  const auto text = [](const char* charset, const char* encoding, const char* bytes) {
    return fmt::format("Content-Type: text/plain; charset={}\nContent-Transfer-Encoding: {}\n\n{}",
                       charset, encoding, bytes);
  };
  EXPECT_THAT(
      body_of(multipart(
          "mixed",
          {text("latin1", "quoted-printable", "Caf=E9 at =\n=805."),
           text("utf-8", "base64", "WsO8cmljaC4="), text("koi8-r", "8bit", "\xE4\xC1."),
           text("iso-2022-jp", "7bit", "\x1B$B$O$$!#\x1B(B"), text("us-ascii", "8bit", "Né."),
           text("unknown-8bit", "8bit", "N\xE9\x65."), text("utf-8", "8bit", "A stray \xFF.")})),
      ElementsAre("Café at €5.", "Zürich.", "Да.", "はい。", "Né.", "Née.", "A stray \uFFFD."));
}

TEST(Mail, OneAlternativeIsRead) {
  const std::string html =
      "Content-Type: text/html\n\n<p>The <b>wall</b> took 10<sup>6</sup> bricks.";
  EXPECT_THAT(body_of(multipart("alternative", {"\nThe wall took a lot of bricks.", html})),
              ElementsAre("The wall took a lot of bricks."));
  EXPECT_THAT(body_of(multipart("alternative", {"\nUse HTML.", html})),
              ElementsAre("The wall took 10^6 bricks."));
  EXPECT_THAT(body_of(html), ElementsAre("The wall took 10^6 bricks."));
}

TEST(Mail, FlowedLinesAreJoined) {
  EXPECT_THAT(body_of("Content-Type: text/plain; format=flowed; delsp=yes\r\n\r\n"
                      "It costs 12 \r\n00 pounds.  \r\n From May.\r\n"),
              ElementsAre("It costs 1200 pounds. From May."));
}

TEST(Mail, AttachmentsAreNotTextButForwardedMessagesAre) {
  const std::string forwarded =
      "Content-Type: message/rfc822\nContent-Disposition: attachment\n\n"
      "From: Ann <a@example.org>\nMessage-ID: <1@example.org>\nDate: 1 May 2026 10:00 +0000\n\n"
      "The wall fell.";
  const Document thread = parse_document(
      "Date: 2 May 2026 10:00 +0000\n" +
          multipart("mixed", {"\nPlease see this.", "Content-Disposition: attachment\n\nA log.",
                              "Content-Disposition: inline; filename=a.txt\n\nA file.",
                              "Content-Type: image/png\n\nA picture.", forwarded, forwarded}),
      Format::mail);
  EXPECT_THAT(body_of(thread), ElementsAre("The wall fell.", "Please see this."));
  EXPECT_EQ(thread.turns.at(0).speaker, "Ann");
}

TEST(Mail, AQuotationIsLeftOutOnlyIfTheThreadHasItsOriginal) {
  const std::string question = "Can the shops close for the whole of May while we build the wall?";
  const std::string answer = "They can close for two weeks at most.";
  const std::string intro = "On Mon, 4 May 2026 at 08:00, Ann <ann@example.org> wrote:";
  const std::string separator = "From - Mon May  4 09:30:00 2026\n";
  for (const std::string& reply :
       {fmt::format("From: Bo\n\n{}\n\n-- \nBo Lee, harbour master\n\n{}\n> {}\n", answer, intro,
                    question),
        fmt::format("Content-Type: text/html\n\n<div>{}</div><div>{}<br></div>"
                    "<blockquote type=cite><div>{}</div></blockquote>\n",
                    answer, "On Mon, 4 May 2026 at 08:00, Ann wrote:", question),
        fmt::format("Content-Type: text/html\n\n<p>{}</p><hr><div><b>From:</b> Ann<br><b>Sent:</b> "
                    "4 May 2026 08:00<br><b>To:</b> bo@example.org<br><b>Subject:</b> Wall</div>"
                    "<p>{}</p>\n",
                    answer, question)}) {
    EXPECT_THAT(body_of(reply), ElementsAre(answer, question));
    EXPECT_THAT(body_of(fmt::format("{0}From: Ann\n\n{1}\n\n{0}{2}", separator, question, reply)),
                ElementsAre(question, answer));
  }
}

TEST(Mail, MailWithNoTextIsAnError) {
  EXPECT_THAT(error_of([] { body_of("Content-Type: application/pkcs7-mime\n\nMIAG"); }),
              HasSubstr("encrypted"));
}

TEST(Mail, TextIsNotLostWithItsHeadersOrItsBoundary) {
  EXPECT_THAT(body_of("The wall fell.\n"), ElementsAre("The wall fell."));
  EXPECT_THAT(body_of("Content-Type: multipart/mixed; boundary=b\n\nThe wall fell.\n"),
              ElementsAre("The wall fell."));
}

TEST(Mail, NestingHasALimit) {
  std::string mail;
  for (int depth = 0; depth < 300; ++depth) mail += "Content-Type: message/rfc822\n\n";
  EXPECT_THAT(error_of([&] { body_of(mail + "\nDeep."); }), HasSubstr("limit of 200"));
}

TEST(Mail, ASavedPageGivesItsArticle) {
  const std::string page =
      "From: <Saved by Blink>\nMIME-Version: 1.0\n" +
      multipart("related",
                {"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
                 "<nav>Home</nav><p class=3D\"a\">The wall fe=\nll in May.</p>",
                 "Content-Type: text/css\n\np { color: red }"});
  const test::TemporaryFolder folder;
  for (const char* name : {"a.mhtml", "piped"}) {
    EXPECT_THAT(listing_of(read_document(folder.write(name, page))),
                ElementsAre("The wall fell in May."));
  }
}

}  // namespace
}  // namespace pith::document

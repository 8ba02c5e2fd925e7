#include "pith/records.h"

#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>
#include <unistd.h>

#include "json/scanner.h"
#include "json/writer.h"
#include "records/csv_writer.h"
#include "records/folder.h"
#include "records/format.h"
#include "records/record_json.h"
#include "records/splitter.h"
#include "support/support.h"

namespace pith::records {
namespace {

using namespace std::string_literals;
using test::error_of;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Texts = std::vector<std::string>;

std::vector<Record> records_in(std::string_view name, std::string_view bytes,
                               const InputOptions& options = {}) {
  const test::TemporaryFolder folder;
  return RecordReader({folder.write(name, bytes).string()}, options).next_batch(100'000, 1 << 30);
}

/// Each record's document, or its error.
Texts documents_in(std::string_view name, std::string_view bytes,
                   const InputOptions& options = {}) {
  Texts texts;
  for (const Record& record : records_in(name, bytes, options)) {
    const std::string error = error_of([&] { texts.push_back(record.text(FieldRole::document)); });
    if (error != "no error") texts.push_back(error);
  }
  return texts;
}

Record record_of(std::string_view json, const InputOptions& options = {}) {
  return records_in("a.jsonl", json, options).at(0);
}

TEST(Records, ReadTheSameHoweverTheyWereSaved) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {"a.jsonl", "{\"text\":\"One, é.\"}\n{\"text\":\"Two\\n\\\"2\\\"\"}"},
      {"a.JSONL",
       "\xEF\xBB\xBF\r\n{\"Text\":\"One, \\u00e9.\"}\r\n \r\n{\"TEXT\":\"Two\\n\\\"2\\\"\"}\r\n"},
      {"a.jsonl", "{\"text\":\"One, é.\"}\r{\"text\":\"Two\\n\\\"2\\\"\"}\r"},
      {"a.jsonl", "{\n \"text\": \"One, é.\"\n}\n{\n \"text\": \"Two\\n\\\"2\\\"\"\n}\n"},
      {"a.json", "{\"text\":\"One, é.\"}\n{\"text\":\"Two\\n\\\"2\\\"\"}\n"},
      {"a.json", R"([{"text":"One, é."}, {"text":"Two\n\"2\""}])"},
      {"a.json", R"(["One, é.", "Two\n\"2\""])"},
      {"a.json", R"({"v":[1],"data":[{"text":"One, é."},{"text":"Two\n\"2\""}],"n":2})"},
      {"unnamed", R"( [ {"text":"One, é."}, {"text":"Two\n\"2\""}])"},
      {"a.csv", "id,text\n1,\"One, é.\"\n2,\"Two\n\"\"2\"\"\""},
      {"a.csv", "sep=;\r\nID; Text ;\r\n1;One, é.;\r\n;;\r\n2;\"Two\r\n\"\"2\"\"\";\r\n"},
      {"a.csv",
       "Summary\nMade on 3 May, at noon\n\nid,text\n1, \"One, "
       "é.\"\nid,text\n2,\"Two\n\"\"2\"\"\"\n"},
      {"a.csv", "text\nOne, é.\n\"Two\n\"\"2\"\"\"\n"},
      {"a.tsv", "text\tid\rOne, é.\t1\r\"Two\r\"\"2\"\"\"\t2\r"},
  };
  for (const auto& [name, bytes] : files) {
    EXPECT_THAT(documents_in(name, bytes), ElementsAre("One, é.", "Two\n\"2\"")) << bytes;
  }
}

TEST(Records, ABrokenOneIsNamedAndTheRestGoOn) {
  EXPECT_THAT(
      documents_in(
          "a.jsonl",
          "{\"text\":\"a\",\n\n{\"text\":\"\xE9\"}\n7\n{\"text\":null}\n{\"text\":\"b\"}\n"),
      ElementsAre(HasSubstr("a.jsonl:1: broken JSON"),
                  AllOf(HasSubstr("a.jsonl:3: "), HasSubstr("`encoding`")),
                  HasSubstr(":4: expected a JSON object"),
                  HasSubstr(":5: the field \"text\" holds null"), "b"));
  EXPECT_THAT(documents_in("a.csv", "id,text\n1,\"a\nb\"\n2,c,d\n3,\"open\n4,e\n"),
              ElementsAre("a\nb", HasSubstr("a.csv:4: the row has 3 cells"),
                          HasSubstr("a.csv:5: a quoted cell"), "e"));
  EXPECT_THAT(documents_in("a.json", "[\n{\"text\":\"a\"},\n{\"text\" \"b\"},\n{\"text\":\"c\"}"),
              ElementsAre("a", HasSubstr("a.json:3: broken"), "c", HasSubstr("ends before")));
  EXPECT_THAT(documents_in("a.jsonl", ""), ElementsAre(HasSubstr("empty")));
  EXPECT_THAT(documents_in("a.csv", "id,text\n"), ElementsAre(HasSubstr("no records")));
}

TEST(Records, ARowIsNeverTakenForTheHeader) {
  EXPECT_THAT(documents_in("a.csv", "text\nOne.\n\nsummary,text\na,b\ntext\n\"\"\n"),
              ElementsAre("One.", "summary,text", "a,b", "text", ""));
  EXPECT_THAT(documents_in("a.csv", "Text\nSummary, text\nOne, two.\n"),
              ElementsAre("Summary, text", "One, two."));
  EXPECT_THAT(documents_in("a.csv", "Text\nOne.\nid,text\na,b\n"),
              ElementsAre("One.", "id,text", "a,b"));
  EXPECT_THAT(documents_in("a.csv", "Text\n\nid;summary\n\nOne.\n"),
              ElementsAre("id;summary", "One."));
  // Under a header with no known name, each row fails and names the true fields.
  for (const char* rows :
       {"kind,body\nnews,One.\narticle,Two.\nnews,Three.\n",
        "kind,body\n\nnews,One.\n\narticle,Two.\n\nnews,Three.\n",
        "kind,body\nnews,\"One\ntext\n\"\nnews,\"a, text, b\nc, d\"\nnews,Three.\n",
        "body\nOne.\ntext\nThree.\n", "body\nOne.\nSummary, text\nThree.\n"}) {
    EXPECT_THAT(documents_in("a.csv", rows),
                ElementsAre(HasSubstr("\"body\""), HasSubstr("\"body\""), HasSubstr("\"body\"")))
        << rows;
  }
}

TEST(Records, TitlesAndNotesMayStandAboveTheHeader) {
  for (const std::string above : {"Summary\n", "Survey\nMade at noon\n", "Survey,,\n,,\n",
                                  "Made on 3 May, at noon\n", "Rows,1\n\n"}) {
    EXPECT_THAT(documents_in("a.csv", above + "name,text,age\nKim,One.,7\n"), ElementsAre("One."))
        << above;
  }
  EXPECT_THAT(documents_in("a.csv", "Survey\nMade on 3 May, at noon\n\ntext\nOne.\n"),
              ElementsAre("One."));
}

TEST(Records, AColumnsNameMayHoldALineBreak) {
  for (const char* name : {"a.csv", "piped"}) {
    for (const char* bytes :
         {"id,\"Cost\n(pounds)\",text\n1,7,One.\n", "\"Cost\r\n(pounds)\";id;text\r\n7;1;One.\r\n",
          "id\ttext\t\"Cost\n(pounds)\"\n1\tOne.\t7\n"}) {
      const std::vector<Record> records = records_in(name, bytes);
      ASSERT_EQ(records.size(), 1) << bytes;
      EXPECT_EQ(records[0].text(FieldRole::document), "One.");
      EXPECT_EQ(records[0].field("Cost\n(pounds)"), "7");
      EXPECT_EQ(records[0].line(), 3);
    }
  }
  EXPECT_THAT(documents_in("a.csv", "\"Survey\nof May\"\n\"Your\n\nage\",text\n7,One.\n"),
              ElementsAre("One."));
}

/// The text that is summarized for a record with this text.
std::string text_read_from(const std::string& text) {
  return records_in("a.jsonl", nlohmann::json{{"text", text}}.dump()).at(0).documents().at(0).text;
}

TEST(Records, HtmlInAFieldIsParsed) {
  EXPECT_EQ(text_read_from("<p>Fish &amp; chips.</p><p>10<sup>6</sup></p>"),
            "Fish & chips.\n\n10^6\n");
  EXPECT_EQ(text_read_from("A film.<br /><br />A <i>bad</i> one.\n\nAvoid it."),
            "A film.\n\nA bad one.\n\nAvoid it.\n");
  EXPECT_EQ(text_read_from("<html><body><nav>Home</nav><p>It fell.</p></body></html>"),
            "It fell.\n");
}

TEST(Records, TextThatMentionsTagsStaysAsItIs) {
  for (const char* text :
       {"If a<b and c>d, stop.", "Use a <p> for that.", "<s> One. </s>", "Write `<b>x</b>` there.",
        "A vector<int> is <b>fast</b>.", "Ask Ann <ann@example.org>."}) {
    EXPECT_EQ(text_read_from(text), text);
  }
}

TEST(Records, OffsetsIntoHtmlComeWithTheirText) {
  const auto result = [](const char* record) {
    return nlohmann::json::parse(test::run_pith({"extract"}, record).out).at("pith");
  };
  const nlohmann::json pith = result(R"({"text": "<h1>Wall</h1><p>It <b>fell</b> in May.</p>"})");
  const std::size_t begin = pith["sentences"][0]["begin"];
  const std::size_t end = pith["sentences"][0]["end"];
  EXPECT_EQ(pith["plain_text"].get<std::string>().substr(begin, end - begin), "It fell in May.");
  EXPECT_FALSE(result(R"({"text": "It fell in May."})").contains("plain_text"));
}

TEST(Records, CommentsMayStandAboveASingleColumn) {
  EXPECT_THAT(documents_in("a.csv", "# Made: today\n# By: Kim\ntext\nOne.\n"), ElementsAre("One."));
}

TEST(Records, AColumnsNameHasALimit) {
  EXPECT_THAT(documents_in("a.csv", "text," + std::string(10'001, 'n') + "\na,b\n"),
              ElementsAre(HasSubstr("limit of 10000 bytes")));
}

TEST(Records, TsvCellsMayStartWithAQuotation) {
  EXPECT_THAT(documents_in("a.tsv", "id\ttext\n1\t\"Go,\" he said.\n2\t\"Open\n3\tEnd\n"),
              ElementsAre("\"Go,\" he said.", "\"Open", "End"));
}

TEST(Records, AQuotationNeverJoinsTsvRows) {
  EXPECT_THAT(documents_in("a.tsv", "id\ttext\n1\t\"Go.\n2\tNow.\"\n3\t\"One\ncell\"\n"),
              ElementsAre("\"Go.", "Now.\"", "One\ncell"));
}

TEST(Records, AJsonTableByColumnsIsNoCluster) {
  EXPECT_THAT(documents_in("a.json", R"({"id":[1,2],"text":["a","b"]})"),
              ElementsAre(HasSubstr("by columns")));
  EXPECT_THAT(documents_in("a.json", R"({"documents":["a","b"],"summaries":["c"]})"),
              ElementsAre("a\nb"));
}

TEST(Records, CsvCellsMayHoldLists) {
  const auto records = records_in("a.csv", "id;references\n1;['a \"b\"', \"it's\"]\n2;[1] cited\n");
  EXPECT_THAT(records.at(0).texts(FieldRole::reference), ElementsAre("a \"b\"", "it's"));
  EXPECT_THAT(records.at(1).texts(FieldRole::reference), ElementsAre("[1] cited"));
}

TEST(Records, FieldsAreFoundByRoleOrByPath) {
  const Record record = record_of(
      R"({"ID":123456789012345678901234,"Documents":["a","b"],"candidate":["c","d"],"highlights":"e"})");
  EXPECT_EQ(record.id(), "123456789012345678901234");
  EXPECT_TRUE(record.is_cluster());
  EXPECT_THAT(record.texts(FieldRole::document), ElementsAre("a", "b"));
  EXPECT_EQ(record.text(FieldRole::candidate), "c\nd");
  EXPECT_EQ(record.text(FieldRole::reference), "e");

  InputOptions options;
  options.text_field = "page.parts.1.Body";
  EXPECT_EQ(record_of(R"({"text":"no","page":{"parts":[0,{"body":"yes"}]}})", options)
                .text(FieldRole::document),
            "yes");
}

TEST(Records, NoneOrSeveralFieldsGiveAListOfThoseFound) {
  EXPECT_THAT(
      documents_in("a.jsonl", "{\"title\":1,\"body\":2}\n{\"text\":\"a\",\"article\":\"b\"}"),
      ElementsAre(AllOf(HasSubstr("\"title\", \"body\""), HasSubstr("`text_field`")),
                  HasSubstr("both \"text\" and \"article\"")));
}

TEST(Records, AnEarlierFailureIsNoCandidate) {
  const Record record = record_of(R"({"prediction":"old","pith":{"error":"too long"}})");
  EXPECT_THAT(error_of([&] { record.text(FieldRole::candidate); }), HasSubstr("too long"));
}

TEST(Records, DeepNestingIsRefused) {
  EXPECT_THAT(documents_in("a.jsonl", "{\"a\":" + std::string(100'000, '[')),
              ElementsAre(HasSubstr("limit of 1000")));
}

TEST(Lines, AreNeverDroppedOrShifted) {
  InputOptions options;
  options.plain_is_lines = true;
  EXPECT_THAT(documents_in("a.txt", "a\r\n\r\nb\rc\u2028d\n \ne", options),
              ElementsAre("a", "", "b\rc\u2028d", " ", "e"));
}

TEST(Encodings, ComeFromTheMarkThePageOrTheOption) {
  EXPECT_THAT(documents_in("a.txt", "\xFF\xFE\xE9\0\x3D\xD8\0\xDE"s), ElementsAre("é😀"));
  EXPECT_THAT(documents_in("a.html", "<meta charset=ISO-8859-1><p>\x93\xE9\x94"),
              ElementsAre("“é”\n"));
  EXPECT_THAT(documents_in("a.txt", "ok\ncaf\xE9"),
              ElementsAre(HasSubstr("UTF-8 at line 2, byte 4")));
  InputOptions options;
  options.from = Format::lines;
  options.encoding = "Shift_JIS";
  EXPECT_THAT(documents_in("a", "\x93\xFA\n\x93\n\x96\x7B", options),
              ElementsAre("日", HasSubstr(":2: the text is not valid Shift_JIS"), "本"));
  options.encoding = "klingon";
  EXPECT_THAT(error_of([&] { RecordReader({}, options); }), HasSubstr("not a known encoding"));
}

TEST(Formats, OnlyAnUnmistakableStartDecides) {
  for (const char* start : {"{braces} in prose", "[1] A citation", "\"Quoted\": he said",
                            "<b> is bold", "1\n2\n", "[\"sic\"] he wrote", "text, he said\n",
                            "Summary,\n", "text,and more words\n", "a,b\n", "id,text"}) {
    EXPECT_EQ(records::format_of_start(start), Format::text) << start;
  }
  EXPECT_EQ(records::format_of_start("\n{ \"a\" : 1}"), Format::jsonl);
  EXPECT_EQ(records::format_of_start(",\"id\",body\r\n"), Format::csv);
  EXPECT_EQ(records::format_of_start("ID;Text;First name\n"), Format::csv);
  EXPECT_EQ(records::format_of_start("name\ttext\n"), Format::tsv);
  EXPECT_EQ(records::format_of_start("<!-- x --><!doctype HTML>"), Format::html);
  EXPECT_EQ(records::format_of_start("1\r\n00:00:01,000 --> 00:00:02,000"), Format::subtitles);
}

TEST(Formats, OthersAreRefusedWithAWayToConvertThem) {
  EXPECT_THAT(documents_in("a.tar", "a.txt"), ElementsAre(HasSubstr("tar -xf")));
  EXPECT_THAT(documents_in("a", "PK\x03\x04"), ElementsAre(HasSubstr("unzip")));
  EXPECT_THAT(documents_in("a.parquet", "PAR1"), ElementsAre(HasSubstr("duckdb")));
  EXPECT_THAT(documents_in("a.xml", "<note>Go.</note>"), ElementsAre(HasSubstr("XML")));
  EXPECT_THAT(documents_in("a", "<?xml version='1.0'?><a/>"), ElementsAre(HasSubstr("XML")));
  EXPECT_THAT(documents_in("a", "a\0b\0"s), ElementsAre(HasSubstr("binary")));
  EXPECT_THAT(documents_in("a", "one\0 stray"s), ElementsAre("one\0 stray"s));
}

TEST(Folders, AreReadInOrderWithoutHiddenFiles) {
  const test::TemporaryFolder folder;
  for (const char* name : {"b.txt", "a/z.txt", ".DS_Store", ".git/x"}) folder.write(name, "x");
  EXPECT_THAT(list_files(folder.path().string()),
              ElementsAre(folder.path() / "a/z.txt", folder.path() / "b.txt"));
}

TEST(Folders, FollowLinksAndListEachFolderOnce) {
  const test::TemporaryFolder folder;
  for (const char* name : {"docs/z/a.txt", "real/b.txt"}) folder.write(name, "x");
  const std::filesystem::path docs = folder.path() / "docs";
  std::filesystem::create_symlink("../real", docs / "more");
  std::filesystem::create_symlink("z", docs / "latest");
  std::filesystem::create_symlink(".", docs / "here");
  std::filesystem::create_symlink("../docs", folder.path() / "real/back");
  EXPECT_THAT(list_files(docs.string()), ElementsAre(docs / "more/b.txt", docs / "z/a.txt"));
}

TEST(Folders, NameWhatCannotBeReadAndGoOn) {
  const test::TemporaryFolder folder;
  for (const char* name : {"d/x.txt", "e.txt"}) folder.write(name, "x");
  std::filesystem::create_symlink("gone", folder.path() / "a");
  std::filesystem::create_symlink("b", folder.path() / "b");
  ASSERT_EQ(::mkfifo((folder.path() / "c").c_str(), 0600), 0);
  std::filesystem::permissions(folder.path() / "d", std::filesystem::perms::none);
  Texts errors;
  RecordReader reader({folder.path().string()}, {});
  while (const auto record = reader.next())
    errors.push_back(error_of([&] { record->text(FieldRole::document); }));
  std::filesystem::permissions(folder.path() / "d", std::filesystem::perms::owner_all);
  EXPECT_THAT(errors, ElementsAre(HasSubstr("/a: cannot read"), HasSubstr("/b: cannot read"),
                                  HasSubstr("/c: this is a pipe"),
                                  HasSubstr(::geteuid() == 0 ? "no error" : "/d: cannot read"),
                                  "no error"));
}

TEST(RecordJson, LeavesTheInputsBytesAlone) {
  const Record record =
      record_of(R"({"id": 123456789012345678901234, "x": NaN,  "t": "\u00e9", "n": 1.50})");
  EXPECT_EQ(
      record_json(record, {"prediction", "a\nb", R"({"k":1})"}),
      R"({"id": 123456789012345678901234, "x": NaN,  "t": "\u00e9", "n": 1.50,"prediction":"a\nb","pith":{"k":1}})"
      "\n");
}

TEST(RecordJson, ReplacesOrMergesWhatAnEarlierRunAdded) {
  const Record record = record_of(R"({"Prediction":"old", "id":1,"pith":{"a":1,"b":2}})");
  EXPECT_EQ(endangered_field(record, "prediction"), "Prediction");
  EXPECT_EQ(record_json(record, {"prediction", "new", R"({"b":3})"}),
            R"({"id":1,"prediction":"new","pith":{"b":3}})"
            "\n");
  EXPECT_EQ(record_json(record, {"", "", R"({"b":3})", true}),
            R"({"Prediction":"old", "id":1,"pith":{"a":1,"b":3}})"
            "\n");
}

TEST(CsvCells, NeverActAsFormulas) {
  const std::vector<std::pair<std::string, std::string>> cells = {
      {"=1+1", "'=1+1"},    {"'=1", "''=1"},      {"'tis", "'tis"},
      {"@x", "'@x"},        {"-2+3", "'-2+3"},    {" +A1", "' +A1"},
      {"-2.5e3", "-2.5e3"}, {"a;=1", "\"a;=1\""}, {"say \"x\"", "\"say \"\"x\"\"\""}};
  for (const auto& [text, expected] : cells) {
    std::string row;
    append_csv_cell(row, text);
    EXPECT_EQ(row, expected);
  }
}

TEST(Terminals, GetNoControlCharacters) {
  EXPECT_EQ(without_controls("a\x1B[2J\u009Bé\r\t\n"), "a\\u001b[2J\\u009bé\\u000d\t\n");
}

std::string random_text(std::mt19937& random, const Texts& pieces, unsigned most) {
  std::string text;
  for (auto count = random() % most; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

TEST(CsvCells, AnyTextSurvivesARoundTrip) {
  const Texts pieces = {"'", "'",  "=",  "-",  "+",  "@", "＝", "1", "a",
                        " ", "\t", "\r", "\n", "\"", ",", ";",  "|", "text"};
  std::mt19937 random(4);
  const test::TemporaryFolder folder;
  for (const auto& [name, separator] : {std::pair("a.csv", ','), std::pair("a.tsv", '\t')}) {
    for (const Texts& columns : {Texts{"text"}, Texts{"text", "-note"}}) {
      Texts written;
      CsvTable table(separator);
      for (int row = 0; row < 3000; ++row) {
        JsonWriter json;
        json.begin_object();
        for (const std::string& column : columns) {
          // A row of several blank cells is no record.
          const char* end = columns.size() > 1 && column != "text" ? "x" : "";
          json.field(column, written.emplace_back(random_text(random, pieces, 6) + end));
        }
        table.add(json.end_object().take() + '\n');
      }
      const std::string path = (folder.path() / name).string();
      Sink sink(path, {"/dev/null"});
      table.write_to(sink);
      sink.commit();

      Texts read;
      RecordReader reader({path}, {});
      while (const auto record = reader.next()) {
        for (const std::string& column : columns)
          read.push_back(record->field(column).value_or("none"));
      }
      ASSERT_EQ(read.size(), written.size()) << name;
      for (std::size_t cell = 0; cell < read.size(); ++cell)
        ASSERT_EQ(read[cell], written[cell]) << name;
    }
  }
}

TEST(Json, AcceptsWhatNlohmannAccepts) {
  const Texts pieces = {"{",  "}",       "[", "]", "[", "]", ",", ":",    "\"",   "\"a\"", "\"k\":",
                        "\\", "\\u00e9", "0", "1", "-", ".", "e", "true", "null", " ",     "\n"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 20'000; ++round) {
    const std::string json = random_text(random, pieces, 7);
    const bool sound = error_of([&] { json_members(json); }) == "no error";
    ASSERT_EQ(sound, nlohmann::json::accept(json)) << json;
    accepted += sound ? 1 : 0;
  }
  EXPECT_GT(accepted, 500);
}

TEST(Json, StringsAgreeWithNlohmannBothWays) {
  const Texts pieces = {"\"", "\\", "/",           "\n",   "\x01", "\0"s,
                        "é",  "😀",  "plain words", "\x7F", "!#"};
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    const std::string text = random_text(random, pieces, 12);
    EXPECT_EQ(nlohmann::json::parse(JsonWriter().value(text).take()), text);
    EXPECT_EQ(json_string(nlohmann::json(text).dump(-1, ' ', true)), text);
  }
  EXPECT_EQ(json_string(R"("\ud83d!")"), "\uFFFD!");
}

/// Each record's line and content, when the input arrives `step` bytes at a time.
Texts split_in_steps(Format format, std::string_view bytes, std::size_t step) {
  const auto origin = std::make_shared<RecordOrigin>(RecordOrigin{"a", format});
  const auto splitter = format == Format::csv    ? make_csv_splitter(origin)
                        : format == Format::json ? make_json_splitter(origin)
                                                 : make_line_splitter(origin);
  Texts found;
  const std::string error = error_of([&] {
    for (std::size_t begin = 0, end = 0; end < bytes.size();) {
      end = std::min(end + step, bytes.size());
      std::string_view input = bytes.substr(begin, end - begin);
      while (const auto record = splitter->take(input, end == bytes.size())) {
        found.push_back(record->place() + ' ' + std::string(record->content()));
      }
      begin = end - input.size();
    }
  });
  found.push_back(error);
  return found;
}

TEST(Splitters, DoNotDependOnHowInputArrives) {
  const Texts pieces = {"\n",
                        "\r\n",
                        "\r",
                        "\"",
                        "\"",
                        ",",
                        ";",
                        " ",
                        "a",
                        "\\",
                        "{",
                        "}",
                        "[",
                        "]",
                        "text",
                        "id,text\n",
                        "{\"text\":\"b\"}"};
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    const std::string bytes = random_text(random, pieces, 20);
    for (const Format format : {Format::lines, Format::json, Format::csv}) {
      ASSERT_EQ(split_in_steps(format, bytes, 1), split_in_steps(format, bytes, 1000))
          << testing::PrintToString(bytes);
    }
  }
}

}  // namespace
}  // namespace pith::records

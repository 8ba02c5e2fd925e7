#include <string>

#include <gmock/gmock.h>

#include "base/files.h"
#include "pith/records.h"
#include "support/tiny_model.h"

namespace pith {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* source =
    "The pier opened in March. It cost the town 38 million. Ana Ruiz cut the ribbon.";

std::string record(int id, const std::string& summary, const std::string& field = "prediction") {
  return "{\"id\":" + std::to_string(id) + ",\"document\":\"" + source + "\",\"" + field + "\":\"" +
         summary + "\"}\n";
}

class CheckCommand : public testing::Test {
 protected:
  CheckCommand() {
    folder.write("source.txt", source);
    folder.write("summary.txt", "The pier opened in March.\nIt cost the town 83 million.\n");
    folder.write("rows.jsonl", record(1, "The pier opened in March.") +
                                   record(2, "It cost 83 million.") + record(3, "A pier is open."));
  }

  test::Outcome run(const std::string& command, const std::string& input = "") const {
    return test::run_shell("cd " + folder.path().string() + " && " + command, input);
  }

  std::vector<Record> records(const std::string& jsonl) const {
    return RecordReader({folder.write("parsed.jsonl", jsonl)}, {}).next_batch();
  }

  test::TemporaryFolder folder;
};

TEST_F(CheckCommand, MarksTheSpanAndShowsTheEvidence) {
  const auto [status, out, err] =
      run("PITH_MODEL=none pith check source.txt summary.txt --no-model");
  EXPECT_EQ(status, 0) << err;
  EXPECT_THAT(out, HasSubstr("It cost the town [83 million]."));
  EXPECT_THAT(out, HasSubstr("source:  It cost the town 38 million."));
  EXPECT_THAT(out, HasSubstr("1 of 2 sentences flagged"));
  EXPECT_EQ(run("pith check source.txt - --no-model < summary.txt").out, out);
}

TEST_F(CheckCommand, FixPrintsTheRepairAndListsItsEdits) {
  const auto [status, out, err] = run("pith check source.txt summary.txt --no-model --fix");
  EXPECT_EQ(out, "The pier opened in March.\nIt cost the town 38 million.\n");
  EXPECT_THAT(err, HasSubstr(R"(swap "83 million" -> "38 million")"));
  EXPECT_EQ(run("pith check source.txt -c 'Hail hit 9 hens.' --no-model --fix").out,
            "Hail hit 9 hens.\n");
  EXPECT_EQ(run("pith check source.txt summary.txt --no-model --fix=all").status, 2);
  const Record kept = records(run("pith check rows.jsonl --no-model --fix=replace").out).at(1);
  EXPECT_EQ(kept.field("prediction"), "It cost 83 million.");
  EXPECT_EQ(kept.field("pith.fixed"), "It cost the town 38 million.");
  const Record replaced =
      records(run("pith check rows.jsonl --no-model --fix=replace --overwrite").out).at(1);
  EXPECT_EQ(replaced.field("prediction"), kept.field("pith.fixed"));
  EXPECT_EQ(replaced.field("pith.original"), kept.field("prediction"));
}

TEST_F(CheckCommand, KeepFiltersATrainingSet) {
  const std::string rows = record(1, "It cost 83 million.", "summary") +
                           record(2, "The pier opened in March.", "summary") +
                           record(3, "", "summary");
  const auto [status, out, err] = run("pith check --no-model --keep supported", rows);
  EXPECT_EQ(status, 2);
  ASSERT_EQ(records(out).size(), 1);
  EXPECT_EQ(records(out)[0].id(), "2");
  EXPECT_EQ(records(run("pith check rows.jsonl --no-model --keep unflagged").out).size(), 2);
}

TEST_F(CheckCommand, GatesOnEachRowOrOnTheMean) {
  const std::string command = "pith check rows.jsonl --no-model ";
  const test::Outcome failed =
      run(command + "--min-faithfulness 0.45 --junit j.xml --markdown m.md --html h.html");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("rows.jsonl:2"));
  EXPECT_THAT(read_file(folder.path() / "j.xml"), HasSubstr("<failure"));
  EXPECT_THAT(read_file(folder.path() / "h.html"), HasSubstr(">83 million</mark>"));
  EXPECT_EQ(run(command + "--min faithfulness=0.45 --expect 3").status, 0);
  EXPECT_EQ(run(command + "--max flagged=0").status, 1);
  EXPECT_EQ(run(command + "--min rouge2=0.1").status, 2);
}

TEST_F(CheckCommand, GatesOnADropFromABaseline) {
  std::string good;
  std::string bad;
  for (int id = 0; id < 8; ++id) {
    good += record(7 - id, "The pier opened in March.");
    bad += record(id, "The pier opened in June.");
  }
  folder.write("good.jsonl", good);
  folder.write("bad.jsonl", bad);
  EXPECT_EQ(run("pith check --no-model bad.jsonl --baseline good.jsonl --html h.html").status, 1);
  EXPECT_THAT(
      read_file(folder.path() / "h.html"),
      testing::AllOf(HasSubstr(R"(Baseline</h4><div class="text">The pier opened in March.<)"),
                     HasSubstr(R"(June</mark>.</div></div><div><h4 class="plain">Source<)")));
  EXPECT_EQ(run("pith check --no-model good.jsonl --baseline bad.jsonl").status, 0);
  EXPECT_EQ(run("pith check --no-model rows.jsonl --baseline good.jsonl").status, 2);
}

TEST_F(CheckCommand, PairsRowsWithTheBaselineAsRougeDoes) {
  const std::string one = record(1, "The pier opened in March.");
  const std::string two = record(2, "It cost 38 million.");
  const std::string no_id = R"({"document":"It rained.","prediction":"It rained."})"
                            "\n";
  const auto refusal = [&](const std::string& now, const std::string& before) {
    folder.write("now.jsonl", now);
    folder.write("before.jsonl", before);
    const test::Outcome outcome = run("pith check --no-model now.jsonl --baseline before.jsonl");
    EXPECT_EQ(outcome.status, 2) << now << before;
    EXPECT_EQ(
        outcome.status,
        run("pith rouge --metrics coverage --primary coverage now.jsonl --baseline before.jsonl")
            .status);
    return outcome.err;
  };
  EXPECT_THAT(refusal(one, R"({"id":1,"document":"It rained.","prediction":"It did."})"),
              HasSubstr("before.jsonl:1: the document differs from that at now.jsonl:1"));
  EXPECT_THAT(refusal(one + one, one + two), HasSubstr("now.jsonl:2: duplicate id"));
  EXPECT_THAT(refusal(one + two, one + one + two), HasSubstr("before.jsonl:2: duplicate id"));
  EXPECT_THAT(refusal(one, one + two), HasSubstr("id \"2\" is missing from now.jsonl"));
  EXPECT_THAT(refusal(one + two, two), HasSubstr("id \"1\" is missing from before.jsonl"));
  EXPECT_THAT(refusal(no_id, one), HasSubstr("has ids"));
  EXPECT_THAT(refusal(no_id, no_id + no_id), HasSubstr("has 1 record, before.jsonl has 2"));
  EXPECT_THAT(refusal(no_id + no_id, no_id), HasSubstr("has at least 2 records"));
  EXPECT_EQ(run("pith check --no-model --expect 3", one + one + one).status, 2);
  EXPECT_EQ(run("pith check --no-model", one + one + one).status, 0);
}

TEST_F(CheckCommand, TheSummaryIsNeverItsOwnSource) {
  const std::string gate = " --no-model --max flagged=0";
  ASSERT_EQ(run("mkdir doc; cp source.txt summary.txt doc; ln -s summary.txt doc/link.txt").status,
            0);
  for (const char* files :
       {"doc doc/summary.txt", "doc/*.txt ./doc/link.txt", "doc - < doc/summary.txt"}) {
    EXPECT_EQ(run("pith check " + std::string(files) + gate).status, 1) << files;
  }
  EXPECT_THAT(run("pith check summary.txt summary.txt" + gate).err,
              HasSubstr("its own only source"));
}

TEST_F(CheckCommand, ChecksAllOfASummaryWithMarkup) {
  const auto status = [&](const std::string& name, const std::string& form, const char* amount) {
    folder.write(name, form.substr(0, form.find('@')) + amount + form.substr(form.find('@') + 1));
    return run("pith check source.txt " + name + " --no-model --max flagged=0").status;
  };
  const std::vector<std::pair<std::string, std::string>> forms = {
      {"s.txt", "The pier opened in March.\n\n| Item | Value |\n|---|---|\n| Cost | @ million |\n"},
      {"s.md", "The pier opened in March.\n\n| Item | Value |\n|---|---|\n| Cost | @ million |\n"},
      {"s.md", "The pier opened in March.\n\n| Item | @ million |\n|-|-|\n| Cost | all |\n"},
      {"s.md", "The pier opened in March.\n\n```text\nIt cost @ million.\n```\n"},
      {"s.md", "The pier opened in March.\n\n    It cost @ million.\n"},
      {"s.md", "The pier opened in March.\n\n[It cost @ million](http://a.example/2031)\n"},
      {"s.md", "| # | Fact |\n|---|---|\n| 1 | It opened. |\n| 2 | It cost @ million. |\n"},
      {"s.md", "---\ndate: 2031-01-02\nlead: It cost @ million.\n---\nThe pier opened in March.\n"},
      {"s.md", "<think>\nIt wants 7 words.\n</think>\n\nIt cost @ million.\n"},
      {"s.md", "# A pier for @ million\n\nThe pier opened in March.\n"},
      {"s.md", "The pier ~opened. It cost @ million in~ March.\n"},
      {"s.md", "The pier opened in March.\n\n<div>\n<!-- 7\n9 -->\nIt cost @ million.\n</div>\n"},
      {"s.html",
       "<!DOCTYPE html><p>The pier opened in March.<table><tr><th>Item<th>Value<tr><td>Cost<td>@ "
       "million</table>"},
      {"s.html",
       "<h1>The pier opened in March.</h1><pre>cost = @ million</pre><script>f(7)</script>"},
      {"s.html",
       "<article><p>The pier opened in March.</article><footer>It cost @ million.</footer>"}};
  for (const auto& [name, form] : forms) {
    EXPECT_EQ(status(name, form, "38"), 0) << form;
    EXPECT_EQ(status(name, form, "99"), 1) << form;
  }
}

TEST_F(CheckCommand, FixKeepsEveryByteThatItDoesNotEdit) {
  const auto fixed = [&](const std::string& name, const std::string& summary) {
    folder.write(name, summary);
    return run("pith check source.txt " + name + " --no-model --fix=replace").out;
  };
  const std::string rest =
      "\r\n\r\n| Item | Value |\r\n|---|---|\r\n| Dead | 41 |\r\n\r\n![a](b.png) <!-- c "
      "-->\r\n\r\n";
  EXPECT_EQ(fixed("s.md",
                  "---\r\ntitle: x\r\n---\r\n* It cost the\r\n  [town](u) **83 million**." + rest),
            "---\r\ntitle: x\r\n---\r\n* It cost the\r\n  [town](u) **38 million**." + rest);
  EXPECT_EQ(fixed("s.html", "<p title='83'>It&nbsp;cost the town <b>83</b> million.</p>\n"),
            "<p title='83'>It&nbsp;cost the town <b>38 million</b>.</p>\n");
  EXPECT_EQ(fixed("s.html", "<p>It cost the town <big>83</big> million.</p>\n"),
            "<p>It cost the town <big>38 million</big>.</p>\n");
  EXPECT_EQ(fixed("s.txt",
                  "The pier opened in March. Snow fell on 12 cows.\r\n- Hail hit 9 hens.\r\n\r\n"),
            "The pier opened in March.\r\n\r\n");
  // The source's words stay text in the summary's format.
  folder.write("source.txt", "The <b> & *c* pier cost 38 million.");
  EXPECT_EQ(fixed("s.html", "<p>A pier for 9 hens.</p>\n"),
            "<p>The &lt;b&gt; &amp; *c* pier cost 38 million.</p>\n");
  EXPECT_EQ(fixed("s.md", "A pier for 9 hens.\n"),
            "The \\<b\\> \\& \\*c\\* pier cost 38 million.\n");
}

TEST_F(CheckCommand, FixLeavesNoMarkupHalfOrEmpty) {
  const std::string good = "The pier opened in March.";
  const auto fixed = [&](const std::string& name, const std::string& summary) {
    folder.write(name, summary);
    return run("pith check source.txt " + name + " --no-model --fix=replace").out;
  };
  for (const char* line :
       {"2. **Snow** fell on 12 cows.", "**Snow fell on 12 cows.**", "> - Snow fell on 12 cows.",
        "- [ ] Snow fell on 12 cows.", "`Snow` fell on 12 [cows.](http://a.example/(b) \"c\")",
        "<b>Snow</b> fell on _12 cows._"}) {
    EXPECT_EQ(fixed("s.md", good + "\n\n" + line + "\n"), good + "\n\n") << line;
  }
  EXPECT_EQ(fixed("s.md", "*" + good + " Snow fell on 12 cows.*\n"), "*" + good + "*\n");
  EXPECT_EQ(fixed("s.md", "1. Snow fell on 12 cows.\n    - " + good + "\n"),
            "1. \n    - " + good + "\n");
  EXPECT_EQ(fixed("s.md", "- **Pier**: it [opened](u) for **9 hens** in March.\n"),
            "- " + good + "\n");
  EXPECT_EQ(fixed("s.html", "<li><b>Pier</b>: it opened for <a href=u>9 hens.</a></li>\n"),
            "<li>" + good + "</li>\n");
  EXPECT_EQ(fixed("s.md", "\uFEFF" + good + "\n"), "\uFEFF" + good + "\n");
}

TEST_F(CheckCommand, NoCopyOfTheSummaryOrReportOnItIsASource) {
  ASSERT_EQ(run("mkdir d; cp source.txt summary.txt d; cp summary.txt d/copy.txt").status, 0);
  for (const char* rest :
       {"d/summary.txt --html d/r.html", "d/summary.txt --html d/r.html --markdown d/r.md",
        "d/summary.txt -o d/r.txt", "-c \"$(cat summary.txt)\"", "summary.txt"}) {
    EXPECT_EQ(run("pith check --no-model --max flagged=0 d " + std::string(rest)).status, 1)
        << rest;
  }
}

TEST_F(CheckCommand, AMismatchWithTheBaselineLeavesTheOutput) {
  EXPECT_EQ(run("echo old > out; head -n 2 rows.jsonl | pith check --no-model --baseline "
                "rows.jsonl -o out")
                .status,
            2);
  EXPECT_EQ(read_file(folder.path() / "out"), "old\n");
}

TEST_F(CheckCommand, CitationsAloneShowNoScoreOrVerdict) {
  const test::TinyModel writer("t5");
  const std::string page =
      run("pith summarize source.txt --cite --to html -m " + writer.path().string()).out;
  EXPECT_THAT(page, HasSubstr("<th>Source</th>"));
  for (const char* word : {"Faithfulness", "Verdict", "supported"})
    EXPECT_THAT(page, Not(HasSubstr(word)));
}

TEST_F(CheckCommand, APipeInTheFolderOfSourcesIsNamedAndNotWaitedFor) {
  const auto [status, out, err] = run(
      "mkdir d; echo It sank. | tee d/a.txt >d/s.txt; mkfifo d/p; pith check d d/s.txt --no-model");
  EXPECT_EQ(status, 2);
  EXPECT_THAT(err, HasSubstr("d/p: this is a pipe"));
}

TEST_F(CheckCommand, ABadRecordIsNamedAndNoGatePasses) {
  const std::string rows =
      record(1, " ") + record(2, "The pier opened in March.") + record(3, "It opened.", "notes");
  const auto [status, out, err] =
      run("pith check --no-model --min faithfulness=0.1 --junit j.xml", rows);
  EXPECT_EQ(status, 2);
  EXPECT_THAT(err, HasSubstr("standard input:1: the summary is empty"));
  EXPECT_THAT(err, HasSubstr("standard input:3: there is no candidate field"));
  EXPECT_THAT(err, Not(HasSubstr("pass")));
  EXPECT_EQ(records(out).at(0).field("pith.supported"), std::nullopt);
  EXPECT_EQ(records(out).at(1).field("pith.supported"), "true");
  EXPECT_THAT(read_file(folder.path() / "j.xml"), HasSubstr("<error"));
  EXPECT_THAT(run("pith check --no-model source.txt").err, HasSubstr("no summary"));
  EXPECT_EQ(run("pith check --no-model source.txt summary.txt -o summary.txt").status, 2);
}

TEST_F(CheckCommand, PairsTwoFilesLineByLine) {
  folder.write("a", "It has 3 doors.\nIt has 4 wheels.\n");
  const std::string command = "pith check --no-model --from lines a -";
  const auto lines = test::lines_of(run(command, "It has 3 doors.\nIt has 3 wheels.\n").out);
  EXPECT_THAT(lines, testing::ElementsAre(HasSubstr("0 of 1"), HasSubstr("1 of 1")));
  EXPECT_EQ(run(command, "It has 3 doors.\n").status, 2);
  EXPECT_EQ(run(command, "One.\nTwo.\nThree.\n").status, 2);
}

TEST_F(CheckCommand, HtmlKeepsTextAsText) {
  const std::string out =
      run("pith check source.txt -c 'It cost <b>83</b> million.' --no-model --to html").out;
  EXPECT_THAT(out, HasSubstr(">83</mark>"));
  EXPECT_THAT(out, Not(HasSubstr("cost <b>")));
}

TEST_F(CheckCommand, NamesItsModelAndGatesNoLanguageThatItCannotRead) {
  const test::TinyModel tiny("../entailment/classifier");
  const std::string command = "pith check -m " + tiny.path().string();
  const std::string out = run(command + " rows.jsonl -j 1").out;
  EXPECT_EQ(records(out).at(2).field("pith.model"), tiny.path().string());
  EXPECT_EQ(run(command + " rows.jsonl -j 2").out, out);
  const std::string german =
      R"({"text":"Die Brücke ist seit dem Winter gesperrt.","candidate":"Sie ist zu."})";
  EXPECT_THAT(run(command, german).err, HasSubstr("cannot read German"));
  EXPECT_EQ(run(command, german).status, 0);
  EXPECT_EQ(run(command + " --min faithfulness=0.01", german).status, 2);
}

}  // namespace
}  // namespace pith

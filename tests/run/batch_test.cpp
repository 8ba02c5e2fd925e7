#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/files.h"
#include "base/fingerprint.h"
#include "support/support.h"
#include "support/tiny_model.h"

// What docs/guide/batch.md promises: resuming, splitting, and its recipes as they stand there.

namespace pith {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string records(int count) {
  const std::vector<std::string> sentences = {
      "The pier opened in March. ", "Snow closed the road for 38 days. ",
      "The bees left the island. ", "The town paid for the new ferry. "};
  std::mt19937 random(1);
  std::string lines;
  for (int id = 1; id <= count; ++id) {
    std::string text = fmt::format("Row {} came. ", id);
    for (auto more = 1 + random() % 5; more > 0; --more) text += sentences[random() % 4];
    lines += fmt::format(R"({{"id":{},"text":"{}","candidate":"Row {} came for 38 days."}})"
                         "\n",
                         id, text, id + random() % 2);
  }
  return lines;
}

/// `full N COMMAND` gives a command N KiB of disk. `status N COMMAND` fails on any other status.
constexpr const char* helpers = R"(
full() { (ulimit -f "$1"; "${@:2}") 2>&1 | cat >&2; return "${PIPESTATUS[0]}"; }
status() { local found=0; "${@:2}" || found=$?; test $found = "$1"; }
)";

/// Scripts run in a folder with `in.jsonl`, and a tiny model is the default.
class LongRun : public testing::Test {
 protected:
  LongRun() { folder.write("in.jsonl", records(200)); }

  test::Outcome run(const std::string& script) const {
    return test::run_shell(fmt::format("cd '{}'; export PITH_MODEL='{}'{}{}",
                                       folder.path().string(), model.path().string(), helpers,
                                       script));
  }

  /// Every command of the script must succeed. Returns its standard error.
  std::string expect_success(const std::string& script) const {
    const test::Outcome outcome =
        run("set -e; trap 'echo \"failed: $BASH_COMMAND\"' ERR\n" + script);
    EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.out << outcome.err;
    return outcome.err;
  }

  test::TinyModel model{"t5"};
  test::TemporaryFolder folder;
};

using Resume = LongRun;
using Split = LongRun;
using MemoryCap = LongRun;  // No sanitizer can start under one.

TEST_F(Resume, KillsAtRandomMomentsChangeNoByte) {
  for (const char* command :
       {"extract --method random", "generate --temperature 0.9 --max-new-tokens 20 --seed 7",
        "summarize --temperature 0.9 --max-new-tokens 20 --seed 7", "check --no-model"}) {
    expect_success(fmt::format(R"(RANDOM=1
start=$(date +%s%N); pith {0} in.jsonl -o whole.jsonl; took=$((($(date +%s%N) - start) / 1000))
for trial in 1 2 3; do
  rm -f out.jsonl
  for resume in '' --resume; do
    timeout -s KILL $((1 + took * RANDOM / 32768))e-6 pith {0} in.jsonl -o out.jsonl $resume || true
  done
  pith {0} in.jsonl -o out.jsonl --resume -j $trial
  cmp out.jsonl whole.jsonl
done)",
                               command));
  }
}

TEST_F(Resume, AFullDiskGivesStatusTwoAndWholeRecordsThatResumeInEveryFormat) {
  for (const char* to : {"jsonl", "json", "csv", "html", "text", "lines"}) {
    const std::string err = expect_success(fmt::format(R"(to="--to {}"
pith extract $to in.jsonl in.jsonl in.jsonl > whole
echo old > out
status 2 full 12 pith extract $to in.jsonl in.jsonl in.jsonl -o out
[[ $(cat out) = old ]]; test -s out.partial; [[ -z $(tail -c 1 out.partial) ]]
status 2 full 16 pith extract $to in.jsonl in.jsonl in.jsonl -o out --resume
pith extract $to in.jsonl in.jsonl in.jsonl -o out --resume -q -j 3
cmp out whole; test ! -e out.partial)",
                                                       to));
    EXPECT_THAT(err, HasSubstr("cannot write")) << to;
  }
}

TEST_F(Resume, GoesOnThoughTheDiskWasFullFromTheStart) {
  expect_success(R"(echo old > out.jsonl; status 2 full 0 pith extract in.jsonl -o out.jsonl
pith extract in.jsonl -o out.jsonl --resume; pith extract in.jsonl | cmp - out.jsonl)");
}

TEST_F(Resume, TakesAMendedRecordAfterAShortRun) {
  expect_success(R"(for to in jsonl csv text; do
  sed 7s/text/txet/ in.jsonl > edited.jsonl; status 2 pith extract edited.jsonl -o out.$to --to $to
  cp in.jsonl edited.jsonl; pith extract edited.jsonl -o out.$to --to $to --resume
  pith extract in.jsonl --to $to | cmp - out.$to
done)");
}

TEST_F(Resume, DoesNoWorkTwice) {
  // pdftotext stands in for the work, and counts its calls.
  folder.write("bin/pdftotext", R"(#!/bin/sh
echo >> calls; grep -q bad && exit 1
box='xMin="9" yMin="9" xMax="60" yMax="20"'
echo "<page width=\"99\" height=\"99\"><block $box><line $box><word $box>Rain fell.</word></line></block></page>" )");
  expect_success(R"(chmod +x bin/*; PATH=$PWD/bin:$PATH; mkdir docs
for name in 1 2 3 4; do echo "%PDF-1.4 of a good kind" > docs/$name.pdf; done
for out in out.jsonl out.csv out.txt; do
  pith extract docs -o whole-$out
  echo "%PDF-1.4 of a bad kind" > docs/1.pdf
  status 2 pith extract docs -o $out --resume
  rm calls; status 2 pith extract docs -o $out --resume
  [[ $(wc -l < calls) = 1 ]]
  cp docs/2.pdf docs/1.pdf
  rm calls; pith extract docs -o $out --resume
  [[ $(wc -l < calls) = 1 ]]
  cmp $out whole-$out
  rm calls; pith extract docs -o $out --resume
  test ! -e calls
done)");
}

TEST_F(Resume, RefusesOtherInputOrSettingsAndChangesNothing) {
  run("cp in.jsonl first.jsonl; full 8 pith generate --top-k 5 --seed 1 --max-new-tokens 4 "
      "in.jsonl -o out.jsonl;"
      "cat out.jsonl.partial .out.jsonl.journal > before");
  const auto refusal = [&](const std::string& change, const std::string& options = "--top-k 5") {
    const test::Outcome outcome = run(fmt::format(
        "{}; pith generate {} --max-new-tokens 4 in.jsonl -o out.jsonl --resume", change, options));
    EXPECT_EQ(outcome.status, 2) << change << options;
    expect_success(
        "cp first.jsonl in.jsonl; cat out.jsonl.partial .out.jsonl.journal | cmp - before");
    return outcome.err;
  };
  EXPECT_THAT(refusal(":", "--top-k 6"), HasSubstr(R"(--top-k was "5", and now is "6")"));
  EXPECT_THAT(refusal(":", ""), HasSubstr("now is not given"));
  EXPECT_THAT(refusal(":", "--top-k 5 --seed 2"), HasSubstr("the seed was 1"));
  EXPECT_THAT(refusal(":", "--top-k 5 --to csv"), HasSubstr("the output format"));
  EXPECT_THAT(refusal("sed -i 2s/Row/Cow/ in.jsonl"), HasSubstr("changed at in.jsonl:2"));
  EXPECT_THAT(refusal("sed -i 199s/Row/Cow/ in.jsonl"), HasSubstr("the input has changed"));
  EXPECT_THAT(refusal("sed -i '3,$d' in.jsonl"), HasSubstr("fewer records"));
  model.scale("shared.weight", false, 5, 2);
  EXPECT_THAT(refusal(":"), HasSubstr("the model's fingerprint"));
}

TEST_F(Resume, NoticesAnyChangeToWhatTheLoaderReadsAndNoOther) {
  expect_success(fmt::format(R"(cp -r '{0}'/checkpoints/t5 .
cp '{0}'/tokenizers/t5/spiece.model t5
head -c 9000000 /dev/zero | tr '\0' ' ' | cat - <(echo {{}}) > t5/tokenizer_config.json
cp "$PITH_MODEL"/tokenizer.json t5
run() {{ pith generate -m t5 -p a --max-new-tokens 2 -o out.jsonl --resume; }}
refused() {{ rm -rf kept; cp -r t5 kept; "$@"; status 2 run 2> log; grep "model's fingerprint" log
  rm -r t5; mv kept t5; }}
run; touch t5/{{notes.txt,training_args.bin}}; echo >> t5/spiece.model; run
for file in t5/*.json; do refused sed -i '$a\ ' $file; done
refused rm t5/generation_config.json
refused dd of=t5/tokenizer_config.json bs=1 seek=70000 conv=notrunc if=<(echo)
run)",
                             test::source_path("tests/fixtures").string()));
}

TEST_F(Resume, TakesAFoldersFingerprintAsTheFirstReleaseMadeIt) {
  std::vector<std::string> files;
  folder.write((model.path() / "training_args.bin").string(), "listed then, though never read");
  for (const auto& file : std::filesystem::directory_iterator(model.path())) {
    files.push_back(file.path());
  }
  std::ranges::sort(files);
  expect_success(fmt::format(R"(generate="pith generate --max-new-tokens 4 in.jsonl"
status 2 full 8 $generate -o out.jsonl
sed -i '1s/\(s fingerprint":"\)[0-9a-f]*/\1{0}/' .out.jsonl.journal; grep -q {0} .out.jsonl.journal
$generate -o out.jsonl --resume 2> log; grep resumed: log; $generate | cmp - out.jsonl
echo >> "$PITH_MODEL"/config.json; status 2 $generate -o out.jsonl --resume)",
                             fingerprint(files, 32 << 20)));
}

TEST_F(Resume, NoticesAnyChangeToTheExamples) {
  const std::string err =
      expect_success(fmt::format(R"(cp -r '{}' chat
run() {{ pith summarize -m chat --max-new-tokens 2 --examples "$1" one.jsonl -o "$2" --resume; }}
head -n 1 in.jsonl > one.jsonl
pair() {{ echo "{{\"text\":\"Rain fell.\",\"summary\":\"$1\"}}"; }}
for round in 1 2; do run <(pair Rain.) piped.jsonl; done; status 2 run <(pair Hail.) piped.jsonl)",
                                 test::source_path("tests/fixtures/models/smollm2").string()));
  EXPECT_THAT(err, HasSubstr("the fingerprint of --examples was"));
}

TEST_F(Resume, RefusesAnAdapterWhoseBaseModelChanged) {
  const std::string err =
      expect_success(fmt::format(R"(cp -r '{}'/* .; cp tokenizer/* t5
sed -i 's|"base_model_name_or_path": *"[^"]*"|"base_model_name_or_path": "../../t5"|' adapters/plain/*.json
run() {{ pith generate -m adapters/plain -p pier --max-new-tokens 4 -o out.jsonl --resume; }}
run; run; echo >> t5/config.json; ! run)",
                                 test::source_path("tests/fixtures/checkpoints").string()));
  EXPECT_THAT(err, HasSubstr("the model's base's fingerprint"));
}

TEST_F(Resume, RefusesAnotherCommitOfTheModel) {
  const std::string err = expect_success(R"(export HF_HUB_CACHE=$PWD/hub HF_HUB_OFFLINE=1
repository=hub/models--a--b; mkdir -p $repository/{refs,snapshots}
for digit in 1 2; do
  commit=$(printf $digit%.0s {1..40}); cp -r "$PITH_MODEL" $repository/snapshots/$commit
  printf $commit > $repository/refs/main
  status $((2 * digit - 2)) pith generate -m a/b -p Rain --max-new-tokens 3 -o out.txt --resume
done
pith generate -m a/b -p Rain --max-new-tokens 3 -o out.txt --resume --revision ${commit//2/1})");
  EXPECT_THAT(err, HasSubstr("the model's commit was \"111"));
}

TEST_F(Resume, NeedsNoDefaultModelThatTheRunDoesNot) {
  expect_success(R"(unset PITH_MODEL; echo '今天下雨了。河水涨得很高。桥已经关闭了。' > rain.txt
HF_HUB_CACHE=$PWD/hub pith summarize --offline rain.txt -o out.txt --resume; grep -q 下雨 out.txt)");
}

TEST_F(Resume, ReusesTheSeedThatWasDrawn) {
  expect_success(R"(sample="pith generate --temperature 0.9 --max-new-tokens 6 in.jsonl"
status 2 full 8 $sample -o out.jsonl
seed=$(grep -om1 '"seed":[0-9]*' out.jsonl.partial | cut -d: -f2)
$sample -o out.jsonl --resume
$sample --seed "$seed" | cmp - out.jsonl
head -n 5 out.jsonl > copied.jsonl; $sample -o copied.jsonl --resume; cmp copied.jsonl out.jsonl)");
}

TEST_F(Resume, TakesTheSameRecordsFromAPipeOrUnderAnotherName) {
  EXPECT_THAT(
      expect_success(R"(pith extract in.jsonl > whole
cat in.jsonl | status 2 full 8 pith extract -o out.jsonl
mv in.jsonl moved.jsonl; pith extract moved.jsonl -o out.jsonl --resume; cmp out.jsonl whole
(cat moved.jsonl; echo '{"text":"More."}') | status 2 pith extract -o out.jsonl --resume)"),
      AllOf(HasSubstr("of 200 records had been done"), HasSubstr("grown by standard input:201")));
}

TEST_F(Resume, OnlyLengthensAnOutputThatNoJournalVouchesFor) {
  expect_success(R"(for out in out.jsonl out.csv; do
  pith extract in.jsonl -o $out; cp $out whole; [[ $(ls -A | grep -c "$out") = 1 ]]
  pith extract in.jsonl -o $out --resume; cmp $out whole
  for forget in : "rm .$out.journal"; do
    $forget; truncate -s 5000 $out; pith extract in.jsonl -o $out --resume; cmp $out whole
  done
  sed -i 150s/Row/Cow/ $out; cp $out edited
  for forget in : "rm .$out.journal" :; do
    $forget; status 2 pith extract in.jsonl -o $out --resume; cmp $out edited
  done
done)");
}

TEST_F(Resume, RedoesWhatAPowerCutLeftDamaged) {
  expect_success(R"(pith extract in.jsonl > whole
for file in out.jsonl.partial .out.jsonl.journal; do
  rm -f out.jsonl; status 2 full 40 pith extract in.jsonl -o out.jsonl
  dd if=/dev/zero of=$file bs=512 seek=2 count=1 conv=notrunc
  pith extract in.jsonl -o out.jsonl --resume; cmp out.jsonl whole
done)");
}

TEST_F(Resume, ReadsAJournalOfVersionOneAndRefusesALaterOne) {
  // The hashes are from the xxhash package for Python. No run would give this answer.
  folder.write("one.jsonl", "{\"text\":\"A.\"}\n");
  const std::string journal =
      R"(,"input":"","settings":{"pith's version":"0.1.0","the output format":"jsonl"}})"
      "\nok 2d9cdc33333d7303 3 205dc5ba\n";
  folder.write("out.jsonl.partial", "{}\n");
  folder.write(".out.jsonl.journal", R"({"pith_journal":3)" + journal);
  EXPECT_THAT(run("pith extract one.jsonl -o out.jsonl --resume").err, HasSubstr("newer pith"));
  folder.write(".out.jsonl.journal", R"({"pith_journal":1)" + journal);
  EXPECT_EQ(run("pith extract one.jsonl -o out.jsonl --resume; cat out.jsonl").out, "{}\n");
}

TEST_F(Resume, TheSameCommandGoesOnWithoutBeingTold) {
  for (const char* command : {"extract", "check --no-model", "generate --max-new-tokens 3"}) {
    const std::string err = expect_success(fmt::format(R"(rm -f out.jsonl
status 2 full 16 pith {0} in.jsonl -o out.jsonl
pith {0} in.jsonl -o out.jsonl; pith {0} in.jsonl | cmp - out.jsonl; [[ $(ls -A | grep -c out) = 1 ]])",
                                                       command));
    EXPECT_THAT(err, HasSubstr("of 200 records had been done before")) << command;
  }
}

TEST_F(Resume, AnotherCommandSetsEarlierWorkAside) {
  for (const char* other :
       {"pith extract in.jsonl -n 1", "sed 3s/Row/Cow/ in.jsonl | pith extract",
        "head -n 2 in.jsonl | pith extract", "pith check --no-model in.jsonl"}) {
    const std::string err =
        expect_success(fmt::format(R"(rm -f out.* .out.*; echo mine > out.1.jsonl
status 2 full 16 pith extract in.jsonl -o out.jsonl; cp out.jsonl.partial saved
{0} -o out.jsonl; {0} | cmp - out.jsonl; cmp saved out.2.jsonl.partial
pith extract in.jsonl -o out.2.jsonl --resume; pith extract in.jsonl | cmp - out.2.jsonl
[[ $(cat out.1.jsonl) = mine ]])",
                                   other));
    EXPECT_THAT(err, AllOf(HasSubstr("now in out.2.jsonl.partial"), HasSubstr("had been done")))
        << other;
  }
  expect_success(R"(rm out.* .out.*; echo mine > out.txt.partial
pith extract in.jsonl -o out.txt; [[ $(cat out.1.txt.partial) = mine ]])");
  expect_success(R"(yes 'Rain fell.' | head -n 900 | tee sources > summaries
check="pith check --no-model --from lines sources summaries"
status 2 full 16 $check -o lines.txt; cp lines.txt.partial saved; sed -i 2s/Rain/Snow/ summaries
$check -o lines.txt; $check | cmp - lines.txt; cmp saved lines.1.txt.partial)");
}

TEST_F(Resume, AFinishedRunKeepsNoTextButItsOutput) {
  expect_success(R"(pith check --no-model in.jsonl --keep supported -o out.jsonl --resume
echo 'The pier opened.' | pith check --no-model -c 'Bees left.' -o out.txt --resume
pith generate -p 'Bees left.' --max-new-tokens 2 -o said.txt --resume
pith extract in.jsonl --query Bees -o key.csv --resume
[[ $(ls -A | grep -c journal) = 4 && $(ls -A | wc -l) = 9 ]]
status 1 grep -iE 'row|pier|bees' .*.journal)");
}

TEST_F(Resume, OpensWhatTheFirstReleaseStored) {
  const std::string err =
      expect_success(fmt::format(R"(cp -r '{0}'/. .; cp -r '{0}' kept
pith extract rows.jsonl --weights weights.json --query pier -o key.jsonl --resume; cmp key.jsonl key.whole
pith check --no-model rows.jsonl -o checked.jsonl --resume --junit resumed.xml
head -n 5 checked.jsonl | cmp - kept/checked.jsonl.partial
[[ $(wc -l < checked.jsonl) = 12 ]]; status 1 grep pier .checked.jsonl.journal
pith check --no-model rows.jsonl --junit fresh.xml > fresh.jsonl
grep -o 'sentences: .*' fresh.xml > counts; grep -Ff counts resumed.xml
# A gate, and a run that was not told to resume, take nothing from an older version.
cp -r kept/. .; pith check --no-model rows.jsonl -o checked.jsonl --resume --expect 12; cmp checked.jsonl fresh.jsonl
cp -r kept/. .; pith check --no-model rows.jsonl -o checked.jsonl; cmp checked.jsonl fresh.jsonl
cmp checked.1.jsonl.partial kept/checked.jsonl.partial)",
                                 test::source_path("tests/fixtures/release-0.1.0").string()));
  EXPECT_THAT(err, AllOf(HasSubstr("those of pith 0.1.0"), HasSubstr("resumed: 5 of 12 records")));
}

TEST_F(LongRun, NoInputAtAllIsAnErrorAndTheOutputStays) {
  expect_success(R"(echo old > out.jsonl; touch empty.txt
for command in extract summarize generate 'check --no-model -c Rain'; do
  status 2 pith $command -o out.jsonl < /dev/null
  status 2 pith $command -o out.jsonl <(:)
  status 2 pith $command -o out.jsonl empty.txt
  echo | status 2 pith $command -o out.jsonl
done
[[ $(cat out.jsonl) = old ]]; pith extract --allow-empty < /dev/null; pith extract empty.txt in.jsonl)");
}

TEST_F(LongRun, AnOutputKeepsItsLinkOwnerAndEarlierContent) {
  expect_success(R"(pith extract in.jsonl > whole; pith rouge -c a -r a > scores
for pair in 'whole extract in.jsonl' 'scores rouge -c a -r a'; do
  read -r expected command <<< "$pair"; rm -rf real link; mkdir real; ln -s real/target link
  pith $command -o link; test -L link; cmp real/target $expected
  for name in /dev/stdout /proc/self/fd/1 /dev/fd/1; do
    { echo earlier; pith $command -o $name; echo later; } > log
    cat <(echo earlier) $expected <(echo later) | cmp - log
  done
  echo earlier > log; pith $command -o /proc/self/fd/3 3>> log; grep -q earlier log
  status 2 pith $command --to csv >&-
  touch owned; chmod 640 owned; chown 1234:1235 owned || true; before=$(stat -c %u:%g:%a owned)
  pith $command -o owned; [[ $(stat -c %u:%g:%a owned) = "$before" ]]
  # Only some users may mount.
  seq 99999 > host; touch mounted; unshare -m mount --bind host mounted || continue
  unshare -m sh -c "mount --bind host mounted && pith $command -o mounted"; cmp host $expected
done
status 1 grep partial <(ls -A))");
}

TEST_F(LongRun, AKilledScorerLeavesNoFileAndNoEarlierPass) {
  expect_success(R"(mkfifo pipe; pith rouge -c a -r a --min 0.5 --markdown report.md
pith rouge --per-example -o scores.jsonl --min 0.5 --markdown report.md < pipe & exec 3> pipe
yes '{"prediction":"a","reference":"a"}' | head -n 20000 >&3; kill -KILL $!; status 137 wait $!
[[ $(ls -A | xargs) = 'in.jsonl pipe report.md' ]]; grep -q 'did not finish' report.md)");
}

TEST_F(LongRun, AFieldThatStandsForAFileIsNotWrittenTwice) {
  folder.write("a.txt", "Rain fell.");
  EXPECT_THAT(run("pith extract a.txt --json --output-field document").err, HasSubstr("already"));
  EXPECT_THAT(run("pith extract a.txt --json --output-field id --overwrite").out,
              testing::StartsWith(R"({"document":"Rain fell.","id":"Rain fell.","pith")"));
}

TEST_F(MemoryCap, ARecordThatNeedsTooMuchFailsAlone) {
  const std::string err = expect_success(R"(head -n 4 in.jsonl > small.jsonl
{ head -n 2 small.jsonl; printf '{"id":"big","candidate":"Hi.","text":"'
  yes 'Hi! Yo. ' | head -n 6000000 | tr -d '\n'; echo '"}'; tail -n 2 small.jsonl; } > big.jsonl
for command in 'extract -j 1' 'extract -j 2' 'check --no-model -j 1'; do
  (ulimit -v 600000; status 2 pith $command big.jsonl -o out.jsonl)
  pith $command small.jsonl | cmp - <(sed 3d out.jsonl)
done)");
  EXPECT_THAT(err, HasSubstr("big.jsonl:3: out of memory"));
}

TEST_F(Resume, ARunThatCannotStartLeavesEarlierWork) {
  expect_success(R"(status 2 full 8 pith extract in.jsonl -o out.jsonl
echo old > out.jsonl; files() { ls -A; cat out.jsonl out.jsonl.partial .out.jsonl.journal; }
before=$(files | cksum)
for command in 'extract gone.jsonl' 'extract in.jsonl --text-field none' 'generate -m ./gone in.jsonl' \
    'extract out.jsonl.partial --from jsonl'; do
  status 2 pith $command -o out.jsonl; [[ $(files | cksum) = "$before" ]]
done)");
}

TEST_F(Resume, NeverReplacesAFileThatTheAnswersDependOn) {
  EXPECT_THAT(run("cp '" + test::source_path("data/sentence_weights.json").string() +
                  "' w.json; pith extract --weights w.json in.jsonl -o w.json")
                  .err,
              HasSubstr("also the output"));
  EXPECT_THAT(run("pith generate -p Rain -o $PITH_MODEL/config.json").err,
              HasSubstr("also the output"));
}

TEST_F(Resume, CtrlCLeavesWholeRecordsAndASecondRunIsKeptOut) {
  const std::string err = expect_success(R"(mkfifo pipe
env --default-signal=INT pith extract -o out.jsonl < pipe & exec 3> pipe; head -n 3 in.jsonl >&3
until [[ $(cat out.jsonl.partial | wc -l) = 3 || $SECONDS -gt 60 ]]; do sleep 0.02; done
status 2 pith extract in.jsonl -o out.jsonl --resume
kill -INT $!; status 130 wait $!
head -n 3 in.jsonl | pith extract | cmp - out.jsonl.partial
pith extract in.jsonl -o out.jsonl --resume; pith extract in.jsonl | cmp - out.jsonl)");
  EXPECT_THAT(err, AllOf(HasSubstr("another run"), HasSubstr("so far are in out.jsonl.partial"),
                         HasSubstr("3 of 200 records")));
}

TEST_F(Resume, GatesAndReportsCoverEveryRecord) {
  for (const char* options : {"-o out.jsonl", "-o out.txt", "-o out.jsonl --keep flagged"}) {
    expect_success(fmt::format(R"(rm -f out.*
check="pith check in.jsonl --no-model --min faithfulness=0.99 --expect 200 {}"
status 1 $check --html whole.html --junit whole.xml 2> whole.log
rm out.*; status 2 full 16 $check
for round in 1 2; do
  status 1 $check --html again.html --junit again.xml --resume 2> again.log
  cmp whole.html again.html; cmp whole.xml again.xml; grep -q resumed: again.log
  grep -v resumed: again.log | cmp - whole.log
done)",
                               options));
  }
}

TEST_F(Resume, RefusesOtherSummariesForTheSameSources) {
  EXPECT_THAT(expect_success(R"(printf 'Rain fell.\nSnow came.\n' | tee sources > summaries
check="pith check --no-model --from lines sources summaries -o out.txt --resume"
$check; $check; sed -i s/Snow/Hail/ summaries; status 2 $check)"),
              HasSubstr("cannot resume: the summary has changed at sources:2"));
}

TEST_F(Split, ThePartsJoinToTheSingleRunWhereverTheyAreCut) {
  folder.write("in.jsonl",
               records(3) + "{\"text\": [\n\n[1]\n{\"body\":\"A.\"},\nwords\n" + records(2));
  for (const char* command :
       {"extract --method random -n 1", "generate --temperature 0.9 --max-new-tokens 8 --seed 7",
        "check --no-model"}) {
    expect_success(fmt::format(R"(set +e; trap - ERR
pith {0} in.jsonl > whole; [[ $(wc -l < whole) = 9 ]] || exit
for lines in 1 2 3; do
  split -l $lines --filter 'pith {0} --from jsonl || true' in.jsonl | cmp - whole || exit
done)",
                               command));
  }
}

TEST_F(Split, AnEmptyPartGivesNoRecordAndIsAnErrorUnlessAllowed) {
  const test::Outcome refused = run("pith extract --from jsonl");
  EXPECT_EQ(refused.out, "");
  EXPECT_EQ(refused.status, 2);
  expect_success("pith extract --from jsonl --allow-empty -o out; test -f out -a ! -s out");
}

/// The first block of code under a heading of the guide, after any that are to be skipped.
std::string recipe(const std::string& heading, int skipped = 0) {
  const std::string page = read_file(test::source_path("docs/guide/batch.md"));
  std::size_t begin = page.find("# " + heading + '\n');
  for (; skipped >= 0; --skipped) begin = page.find("```sh\n", begin) + 6;
  return page.substr(begin, page.find("```", begin) - begin);
}

class Recipe : public LongRun {
 protected:
  Recipe() {
    folder.write("docs.jsonl", records(14));
    expect_success(recipe("Splitting") + "mv out.jsonl whole; grep -q '\"seed\":1' whole");
  }
};

TEST_F(Recipe, GnuParallelGivesTheSingleRun) {
  expect_success("export PARALLEL_HOME=$PWD HOME=$PWD\n" + recipe("GNU parallel") +
                 "cmp out.jsonl whole");
}

TEST_F(Recipe, EveryMachineRunsTheCommitThatWasPulled) {
  // It stands in for ssh, which carries no variables.
  folder.write("login", R"(#!/bin/sh
shift 2; exec env -i SHELL=/bin/bash PATH="$PATH" HOME="$PWD" bash -c "$*")");
  folder.write("part.sh", recipe("A Slurm array"));
  const std::string pulled(40, '1');
  const std::string newer(40, '2');
  folder.write("model.txt", "--model=a/b\n--revision=" + pulled + '\n');
  folder.write("a hub/models--a--b/refs/main", newer);
  expect_success(fmt::format(R"(chmod +x login; snapshots="a hub/models--a--b/snapshots"
mkdir "$snapshots"; for commit in {1} {2}; do cp -r "$PITH_MODEL" "$snapshots/$commit"; done
export HF_HUB_CACHE="$PWD/a hub" HF_HUB_OFFLINE=1 PARALLEL_HOME=$PWD HOME=$PWD
export PARALLEL="--ssh ./login --sshlogin 2/other"
{0}SLURM_ARRAY_TASK_ID=1 bash part.sh
test $(grep -c {1} out.jsonl) = 14; grep {1} parts/1.jsonl)",
                             recipe("GNU parallel"), pulled, newer));
}

TEST_F(Recipe, ASlurmArrayGivesTheSingleRunThoughATaskIsRequeued) {
  folder.write("part.sh", recipe("A Slurm array"));
  expect_success("for task in {1..16} 3; do SLURM_ARRAY_TASK_ID=$task bash part.sh; done\n" +
                 recipe("A Slurm array", 1) + "cmp out.jsonl whole");
}

TEST_F(LongRun, TheRecipesForResumingAndForACoProcessWork) {
  folder.write("docs.jsonl", records(3));
  expect_success(recipe("Resuming") + "test $(wc -l < out.jsonl) = 3");
  EXPECT_THAT(run(recipe("A co-process")).out,
              AllOf(HasSubstr(R"("prediction":"Rain fell.")"),
                    HasSubstr(R"("prediction":"Snow came.")"), Not(HasSubstr("error"))));
}

}  // namespace
}  // namespace pith

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/support.h"

namespace pith::test {
namespace {

using testing::HasSubstr;

TEST(Usage, EveryCommandWordsAMistakeAlike) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"sumarize a", R"("sumarize" is not a command (did you mean summarize?); see pith --help)"},
      {"models frob", R"(expected a command (pull, list, info, remove), found "frob")"},
      {"", "Usage: pith COMMAND"},
      {"-j 2 extract", "-j must follow a command"},
      {"extract --word 5", "no option --word (did you mean --words?); see pith extract --help"},
      {"generate --num_beams=2", "no option --num_beams (did you mean --num-beams?)"},
      {"extract --stem", "extract has no option --stem (it belongs to pith rouge)"},
      {"models list all", R"(list takes no argument, found "all")"},
      {"rouge -j x", R"(--threads: expected a number from 1 to 1024, found "x")"},
      {"check --precision half", R"(--precision: expected one of exact, int8, found "half")"},
      {"rouge --beta x", R"(--beta: cannot use "x" as its value)"},
      {"summarize --words", "--words needs a value"},
      {"extract -n 1 -n 2", "--sentences is given more than once"},
      {"extract -n 1 --words 2", "--sentences cannot go with --words"},
      {"extract --mask x", "--mask needs --gaps"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = run_shell("pith " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Usage, LeadingZerosAreDecimalAndChoicesTakeAnyCase) {
  const Outcome outcome =
      run_shell("seq -f 'The pier opens on day %g.' 20 | pith extract --method LEAD -n 010");
  ASSERT_EQ(lines_of(outcome.out).size(), 10) << outcome.err;
  EXPECT_EQ(lines_of(outcome.out).back(), "The pier opens on day 10.");
}

TEST(Usage, HelpIsACommandToo) {
  const Outcome help = run_pith({"help", "models", "pull"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("Usage: pith models pull [OPTIONS] [ID|FOLDER...]\n"));
}

TEST(ManPage, RendersWithoutWarningsAndHoldsEveryOption) {
  const Outcome page = run_shell("pith --man | groff -man -ww -Tutf8 -P-cbou -rLL=200n");
  EXPECT_EQ(page.err, "");
  EXPECT_THAT(page.out, HasSubstr("-p 'translate English to German: Good morning'"));
  const std::vector<std::string> flags = lines_of(run_shell(R"(
    for command in summarize extract fit train rouge check generate 'models remove'; do
      pith $command --help
    done | grep -oE -- '--[a-z-]+')")
                                                      .out);
  EXPECT_GT(flags.size(), 100);
  for (const std::string& flag : flags) EXPECT_THAT(page.out, HasSubstr(flag));
}

// Each script prints the one word that its shell offers for each argument.
constexpr std::string_view in_bash = R"(
  source <(pith --completions bash)
  for typed; do
    read -ra COMP_WORDS <<<"$typed"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _pith
    echo "${COMPREPLY[*]}"
  done)";
constexpr std::string_view in_zsh = R"(
  pith --completions zsh >_pith
  timeout 60 zsh -f "$driver" "$@" | awk '{ print $NF }')";
constexpr std::string_view in_fish = R"(
  pith --completions fish >pith.fish
  fish --no-config -c 'source pith.fish; for typed in $argv; complete -C $typed; end' -- "$@" |
    cut -f 1)";

void expect_completions(std::string_view script) {
  const TemporaryFolder folder;
  folder.write("report.pdf", "");
  folder.write("learned.json", "");
  folder.write("hub/models--acme--tiny/refs/main", "");
  const Outcome outcome = run_shell(fmt::format(
      R"(cd '{}'; export HOME=$PWD HF_HUB_CACHE=$PWD/hub; driver='{}'
      set -- 'pith summ' 'pith models rem' 'pith models remove --pac' 'pith rouge --per-e' \
        'pith extract --method lear' 'pith check --precision in' \
        'pith extract -n 3 repo' 'pith extract --weights lear' 'pith summarize -m acm'
      {})",
      folder.path().string(), source_path("tests/program/complete.zsh").string(), script));
  EXPECT_THAT(lines_of(outcome.out),
              testing::ElementsAre("summarize", "remove", "--packed", "--per-example", "learned",
                                   "int8", "report.pdf", "learned.json", "acme/tiny"))
      << outcome.err;
}

TEST(Completions, WorkInBash) {
  expect_completions(in_bash);
}

TEST(Completions, WorkInZsh) {
  expect_completions(in_zsh);
}

TEST(Completions, WorkInFish) {
  expect_completions(in_fish);
}

}  // namespace
}  // namespace pith::test

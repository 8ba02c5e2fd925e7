#include <memory>

#include "commands/commands.h"
#include "options/groups.h"

namespace pith::cli {
namespace {

constexpr const char* description = R"(Find what a summary says that its source does not.

Examples:
  pith check article.txt summary.txt
  pith check article.txt -c 'The bridge cost $5m.' --no-model
  pith check article.txt summary.txt --fix > repaired.txt
  pith check out.jsonl --min faithfulness=0.5 --html report.html
  pith check train.jsonl --keep supported -o faithful.jsonl
)";

struct Arguments {
  RunOptions run;
  CheckRun check;
};

}  // namespace

Command check_command(Console& console) {
  Command command("pith check", description);
  const auto arguments = std::make_shared<Arguments>();
  CheckRun& check = arguments->check;
  CheckOptions& options = check.options;
  command.add("-c,--candidate", "TEXT", "The summary, in place of its file", into(check.candidate));
  command
      .add("--fix", "",
           "Swap wrong names and numbers for the source's, and list every edit. --fix=replace may "
           "also replace or remove a sentence",
           [&options](const std::string& text) {
             options.fix = text != "false";
             options.replace = text == "replace";
           })
      .modes = {"swap", "replace"};
  command.add_choice("--keep", {"supported", "unflagged", "flagged"}, "Write only these records",
                     [&check](std::size_t index) { check.keep = static_cast<Keep>(index + 1); });
  command.add("--language", "CODE", "Such as de (default: detected)", into(options.language));
  add_model_options(command, options.model, console,
                    "");  // PITH_MODEL names a model that summarizes.
  command
      .add("--false-alarms", "X",
           fmt::format("The share of true summaries that may be flagged (default: {})",
                       options.false_alarms),
           into(options.false_alarms))
      .excludes = {"--threshold"};
  add_number(command, "--threshold", options.threshold,
             "Instead, flag each sentence that scores less");
  command
      .add("--no-model", "",
           "Check only names, numbers, dates and wording: instant, and in any language",
           when_set([&options] { options.use_model = false; }))
      .excludes = {"--model", "--threshold", "--false-alarms"};
  add_run_options(command, arguments->run, console, {FieldRole::document, FieldRole::candidate});
  for (Option& option : command.options) {
    if (option.flags.empty())
      option.description = "SOURCE... SUMMARY, or records; - is standard input";
    if (option.name() == "--output-field") option.description = "The field for what --fix repaired";
  }
  command.group = gate_group;
  command
      .add("--min-faithfulness", "X",
           "A floor on every row. The metrics of the options below are faithfulness, supported and "
           "flagged",
           [&check](const std::string& floor) {
             check.gate.rules.push_back(parse_rule(RuleKind::min_each, floor));
           })
      .changes_answers = false;
  add_gate_options(command, check.gate, check.baseline);
  add_report_options(command, check.reports);
  command.run = [arguments, &console](const Command& given) {
    arguments->check.uses_output_field = given.has("--output-field");
    arguments->run.settings = given.settings();
    if (!run_check(arguments->run, arguments->check, console).passed) console.fail_gate();
  };
  return command;
}

}  // namespace pith::cli

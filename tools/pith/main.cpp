#include <algorithm>
#include <array>
#include <cstdio>
#include <new>
#include <span>

#include <sys/ioctl.h>
#include <unistd.h>

#include "commands/commands.h"
#include "help/help.h"
#include "help/usage_errors.h"
#include "options/parser.h"
#include "pith/evaluate.h"

namespace pith::cli {
namespace {

constexpr const char* description = R"(Summarize text, and score summaries.

Examples:
  pith summarize report.pdf
  curl -fsSL "$url" | pith extract -n 3
  pith extract test.jsonl | pith rouge --stem
  pith check article.txt summary.txt
  pith generate -m google-t5/t5-small -p 'translate English to German: Good morning'
  pith help extract
)";

constexpr std::array subcommands = {summarize_command, extract_command, fit_command,
                                    train_command,     rouge_command,   check_command,
                                    generate_command,  models_command};

/// pith's own options each print something, and take no command.
Command program_of(Console& console) {
  Command program("pith", description);
  program.add("-V,--version", "", "Print the version, and the vector instructions in use", {});
  program.add_choice("--completions", {"bash", "zsh", "fish"}, "Print the completions for a shell",
                     [](std::size_t /*shell*/) {});
  program.add("--man", "", "Print the man page", {});
  for (const auto declare : subcommands) program.commands.push_back(declare(console));
  return program;
}

std::string help_of(const Command& command) {
  winsize window{};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  return as_help(command, known ? std::clamp<int>(window.ws_col, 60, 100) : 100);
}

/// What the program's own options ask for, if anything.
std::string about(const Command& program) {
  if (program.has("--version"))
    return fmt::format("pith {} ({})\n", version(), vector_instructions());
  if (program.has("--man")) return as_man_page(program);
  if (!program.has("--completions")) return {};
  const std::string& shell = program.find("--completions")->typed.front();
  return shell == "bash"  ? as_bash_completions(program)
         : shell == "zsh" ? as_zsh_completions(program)
                          : as_fish_completions(program);
}

/// The command that the first arguments name. They are taken off.
Command& named_command(Command& command, std::span<const std::string>& arguments) {
  for (Command& below : command.commands) {
    if (arguments.empty() || arguments.front() != below.name) continue;
    return named_command(below, arguments = arguments.subspan(1));
  }
  return command;
}

void run(Command& command, std::span<const std::string> arguments, const Command& program,
         Console& console) {
  const std::vector<std::string> unknown = read_arguments(command, arguments);
  if (command.has("--help")) return write_output("", help_of(command));
  if (!unknown.empty()) throw UsageError(explain_unknown(unknown.front(), command, program));
  set_options(command);
  if (command.run) return command.run(command);
  if (const std::string text = &command == &program ? about(program) : ""; !text.empty())
    return write_output("", text);
  std::fputs((help_of(command) + '\n').c_str(), stderr);
  console.error("expected a command");
}

/// The paths are taken as they were typed, since a usage error leaves the options unset.
void withdraw_reports(const Command& command, const std::string& message) {
  if (command.find("--junit") == nullptr) return;
  const auto path = [&](const char* flag) {
    return command.has(flag) ? command.find(flag)->typed.back() : "";
  };
  report_no_result(command.path, {path("--junit"), path("--markdown"), path("--html")},
                   path("--output"), message);
}

int run_program(std::vector<std::string> words) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  Console console;
  Command program = program_of(console);
  std::span<const std::string> arguments = words;
  Command& command = named_command(program, arguments);
  try {
    run(command, arguments, program, console);
  } catch (const UsageError& error) {
    console.error(fmt::format("{}; see {} --help", error.what(), command.path));
  } catch (const Error& error) {
    console.error(console.describe(error));
  } catch (const std::bad_alloc&) {
    console.error("out of memory");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  console.progress("");
  console.saved("");
  if (console.status() == 2) withdraw_reports(command, console.last_error());
  return console.status();
}

}  // namespace
}  // namespace pith::cli

int main(int argc, char** argv) {
  return pith::cli::run_program({argv + 1, argv + argc});
}

#include <algorithm>
#include <array>
#include <exception>
#include <new>

#include <CLI/CLI.hpp>

#include "commands.h"
#include "help_format.h"
#include "pith/model.h"

namespace {

constexpr const char* description = R"(Summarize text, and score summaries.

Examples:
  pith summarize report.pdf
  curl -fsSL "$url" | pith extract -n 3
  pith extract test.jsonl | pith rouge --stem
  pith check article.txt summary.txt
  pith generate -m google-t5/t5-small -p 'translate English to German: Good morning'
)";

struct Command {
  std::string_view name;
  void (*add)(CLI::App&, pith::cli::Console&);
};

constexpr std::array commands = {
    Command{"summarize", pith::cli::add_summarize_command},
    Command{"extract", pith::cli::add_extract_command},
    Command{"fit", pith::cli::add_fit_command},
    Command{"rouge", pith::cli::add_rouge_command},
    Command{"check", pith::cli::add_check_command},
    Command{"generate", pith::cli::add_generate_command},
    Command{"models", pith::cli::add_models_command},
};

/// Adds only the command that is named, if one is: declaring options is a part of start-up.
void add_commands(CLI::App& app, std::string_view named, pith::cli::Console& console) {
  const bool known = std::ranges::count(commands, named, &Command::name) > 0;
  for (const Command& command : commands) {
    if (!known || command.name == named) command.add(app, console);
  }
}

void run(int argc, char** argv, pith::cli::Console& console) {
  CLI::App app(description, "pith");
  app.set_version_flag("--version", [] {
    return "pith " PITH_VERSION " (" + std::string(pith::vector_instructions()) + ")";
  });
  app.formatter(std::make_shared<pith::cli::HelpFormat>());
  app.require_subcommand(1);
  add_commands(app, argc > 1 ? argv[1] : "", console);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    console.error(std::string(error.what()) + "; see --help");
  }
}

}  // namespace

int main(int argc, char** argv) {
  pith::cli::Console console;
  try {
    run(argc, argv, console);
  } catch (const pith::Error& error) {
    console.error(error);
  } catch (const std::bad_alloc&) {
    console.error("out of memory");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  console.progress("");
  return console.status();
}

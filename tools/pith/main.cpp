#include <exception>
#include <new>

#include <CLI/CLI.hpp>

#include "commands.h"

namespace {

void run(int argc, char** argv, pith::cli::Console& console) {
  CLI::App app("Summarize text, and score summaries.", "pith");
  app.set_version_flag("--version", "pith " PITH_VERSION);
  app.require_subcommand(1);
  pith::cli::add_extract_command(app, console);
  pith::cli::add_fit_command(app, console);
  pith::cli::add_rouge_command(app, console);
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

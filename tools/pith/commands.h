#pragma once

#include "console.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace pith::cli {

// Each adds one subcommand, whose callback runs it.
void add_summarize_command(CLI::App& app, Console& console);
void add_generate_command(CLI::App& app, Console& console);
void add_extract_command(CLI::App& app, Console& console);
void add_fit_command(CLI::App& app, Console& console);
void add_rouge_command(CLI::App& app, Console& console);
void add_check_command(CLI::App& app, Console& console);
void add_models_command(CLI::App& app, Console& console);

}  // namespace pith::cli

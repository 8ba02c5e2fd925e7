#pragma once

#include "console.h"
#include "options/command.h"

namespace pith::cli {

// Each declares one subcommand, which holds the values that its options set.
Command summarize_command(Console& console);
Command extract_command(Console& console);
Command fit_command(Console& console);
Command train_command(Console& console);
Command rouge_command(Console& console);
Command check_command(Console& console);
Command generate_command(Console& console);
Command models_command(Console& console);

}  // namespace pith::cli

#pragma once

#include <initializer_list>
#include <string>

#include "console.h"
#include "options/command.h"
#include "pith/evaluate.h"

// The groups of options that several commands share. Each sets the fields that it is given, which
// must outlive the command.

namespace pith::cli {

/// --from, --encoding, --id-field, and the field option of each of `roles`.
void add_input_options(Command& command, InputOptions& options,
                       std::initializer_list<FieldRole> roles);
void add_quiet_option(Command& command, Console& console);
/// -j and -q.
void add_thread_options(Command& command, int& threads, Console& console);
/// All of the above, the files, and the options of the output.
void add_run_options(Command& command, RunOptions& options, Console& console,
                     std::initializer_list<FieldRole> roles = {FieldRole::document});
/// -n, --words and --ratio, of which one may be given.
void add_budget_options(Command& command, ExtractBudget& budget, const std::string& by_default);

/// Shows the downloads of `source`: a progress line on a terminal, elsewhere a note for each large
/// file.
void show_downloads(ModelSource& source, Console& console);
void add_revision_option(Command& command, ModelSource& source);
/// -m, --revision and --offline. `variable` may stand in for -m.
void add_source_options(Command& command, ModelSource& source, Console& console,
                        const std::string& variable);
/// Those, and --precision.
void add_model_options(Command& command, ModelOptions& options, Console& console,
                       const std::string& variable = "PITH_MODEL");
void add_language_options(Command& command, ModelOptions& options);
void add_decoding_options(Command& command, DecodingOptions& options);

inline constexpr const char* gate_group = "Gate (status 1 if it fails)";
/// The limits, --expect and --baseline.
void add_gate_options(Command& command, GateOptions& gate, std::string& baseline);
/// --junit, --markdown, --html and --annotations.
void add_report_options(Command& command, ReportOptions& reports);

}  // namespace pith::cli

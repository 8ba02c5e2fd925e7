#pragma once

#include "commands.h"
#include "pith/generate.h"

namespace pith::cli {

/// The model's source, and --precision.
void add_engine_options(CLI::App& command, ModelOptions& options, Console& console);
void add_language_options(CLI::App& command, ModelOptions& options);

/// transformers' settings, by their names.
void add_decoding_options(CLI::App& command, DecodingOptions& options);

}  // namespace pith::cli

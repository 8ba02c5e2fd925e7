#pragma once

#include "commands.h"
#include "pith/model_source.h"

namespace pith::cli {

/// Shows the downloads of `source`: a progress line on a terminal, elsewhere a note for each large
/// file. `console` must outlive `source`.
void show_downloads(ModelSource& source, Console& console);

void add_revision_option(CLI::App& command, ModelSource& source);

/// Adds -m (or PITH_MODEL), --revision and --offline, and shows downloads.
void add_model_options(CLI::App& command, ModelSource& source, Console& console);

}  // namespace pith::cli

#include "model_options.h"

#include <CLI/CLI.hpp>

namespace pith::cli {

void add_revision_option(CLI::App& command, ModelSource& source) {
  command.add_option("--revision", source.revision, "A branch, tag or commit (default: main)")
      ->type_name("NAME");
}

void add_model_options(CLI::App& command, ModelSource& source, Console& console) {
  command
      .add_option("-m,--model", source.name,
                  "A hub name or a folder (default: " + source.name + ")")
      ->type_name("ID|FOLDER")
      ->envname("PITH_MODEL");
  add_revision_option(command, source);
  command.add_flag("--offline", source.offline, "Use only what is cached");
  show_downloads(source, console);
}

}  // namespace pith::cli

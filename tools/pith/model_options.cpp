#include "model_options.h"

#include <CLI/CLI.hpp>

namespace pith::cli {

void add_model_options(CLI::App& command, ModelSource& source, Console& console) {
  command.add_option("-m,--model", source.name, "A hub name or a folder")->envname("PITH_MODEL");
  command.add_option("--revision", source.revision, "A branch, tag or commit on the hub");
  command.add_flag("--offline", source.offline, "Use only what is cached");
  show_downloads(source, console);
}

}  // namespace pith::cli

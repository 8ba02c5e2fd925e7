#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the program says about its own command line. --help, the man page and the completions are
// all written from these structs, which command_line.h reads off the parser's options.

namespace pith::cli {

struct OptionReference {
  /// Such as "-o" and "--output". A positional argument has none.
  std::vector<std::string> flags;
  /// Such as "FILE" or "exact|int8". A switch has none.
  std::string value;
  std::vector<std::string> choices;
  std::string description;
  std::string group;
  bool repeats = false;

  bool takes_folder() const { return value.ends_with("FOLDER"); }
  bool takes_file() const { return value == "FILE" || value == "PATH"; }
};

struct CommandReference {
  std::string name;
  /// Such as "pith models pull".
  std::string path;
  std::string summary;
  std::vector<std::string> examples;
  /// In the order of their groups.
  std::vector<OptionReference> options;
  std::vector<CommandReference> commands;

  /// What follows the path, such as "[OPTIONS] [FILE...]".
  std::string usage() const;
  /// This command and all below it.
  std::vector<const CommandReference*> all() const;
};

std::string as_help(const CommandReference& command, std::size_t columns);
std::string as_man_page(const CommandReference& program);
std::string as_bash_completions(const CommandReference& program);
std::string as_zsh_completions(const CommandReference& program);
std::string as_fish_completions(const CommandReference& program);

}  // namespace pith::cli

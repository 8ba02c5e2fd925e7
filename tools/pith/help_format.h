#pragma once

#include <string>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace pith::cli {

/// Lists a subcommand by the first line of its description, without the examples that follow.
class HelpFormat : public CLI::Formatter {
 public:
  std::string make_subcommand(const CLI::App* command) const override {
    const std::string description = command->get_description();
    return fmt::format("  {:12}{}\n", command->get_name(),
                       description.substr(0, description.find('\n')));
  }
};

}  // namespace pith::cli

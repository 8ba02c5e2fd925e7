#include "options/parser.h"

#include <algorithm>
#include <cstdlib>

#include <CLI/CLI.hpp>

namespace pith::cli {
namespace {

CLI::Option* declare(CLI::App& app, const Option& option) {
  const std::string names = option.flags.empty() ? "arguments" : joined(option.flags, ",");
  if (option.value.empty()) return app.add_flag(names);
  CLI::Option* declared = app.add_option(names)->take_all();
  if (option.flags.empty() || option.takes_several) declared->expected(1, -1)->allow_extra_args();
  if (option.splits_at_commas) declared->delimiter(',');
  return declared;
}

/// All commands read values alike: a choice in any letter case, and "010" as ten.
std::string normalized(std::string text, const Option& option) {
  if (option.value.empty()) {
    bool is_on = false;
    return CLI::detail::lexical_cast(text, is_on) ? (is_on ? "true" : "false") : text;
  }
  if (!option.choices.empty()) return CLI::detail::to_lower(text);
  const bool counts = option.value == "N" || option.value == "ROWS";
  while (counts && text.size() > 1 && text[0] == '0' && std::isdigit(text[1] & 0x7F) != 0)
    text.erase(0, 1);
  return text;
}

void check_company(const Option& option, const Command& command) {
  const std::string name = option.name();
  if (option.typed.size() > 1 && !option.repeats && !option.value.empty()) {
    throw UsageError(name + " is given more than once");
  }
  const std::string& last = option.typed.back();
  if (option.value.empty() && last != "true" && last != "false" &&
      std::ranges::count(option.modes, last) == 0) {
    throw UsageError(fmt::format("{}: cannot use \"{}\" as its value", name, last));
  }
  if (!option.needs.empty() && !command.has(option.needs))
    throw UsageError(name + " needs " + option.needs);
  for (const std::string& other : option.excludes) {
    if (command.has(other)) throw UsageError(fmt::format("{} cannot go with {}", name, other));
  }
}

}  // namespace

std::vector<std::string> read_arguments(Command& command, std::span<const std::string> arguments) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<const CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) declared.push_back(declare(app, option));
  std::string failure;
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ArgumentMismatch& error) {
    failure = error.what();
    failure = failure.substr(0, failure.find(':')) + " needs a value";
  } catch (const CLI::ParseError& error) {
    failure = error.what();
  }
  for (std::size_t index = 0; Option & option : command.options) {
    for (const std::string& text : declared[index++]->results())
      option.typed.push_back(normalized(text, option));
    const char* preset = option.variable.empty() ? nullptr : std::getenv(option.variable.c_str());
    if (option.typed.empty() && preset != nullptr && *preset != '\0') option.typed = {preset};
  }
  if (!failure.empty()) throw UsageError(failure);
  std::vector<std::string> unknown = app.remaining();
  std::erase(unknown, "--");
  return unknown;
}

void set_options(const Command& command) {
  for (const Option& option : command.options) {
    if (!option.typed.empty()) check_company(option, command);
  }
  for (const Option& option : command.options) {
    try {
      if (option.set) std::ranges::for_each(option.typed, option.set);
    } catch (const UsageError& error) {
      throw UsageError(option.name() + ": " + error.what());
    }
  }
}

}  // namespace pith::cli

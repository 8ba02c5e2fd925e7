#pragma once

#include <charconv>
#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "pith/run.h"

// The command line as data. The parser, --help, the man page and the completions all read it.

namespace pith::cli {

/// A fault in what was typed. Its message points to the command's help.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Gets each value as it was typed; a switch gets "true" or "false". A UsageError from it is put
/// after the option's name.
using Setter = std::function<void(const std::string&)>;

struct Option {
  /// Such as "-o" and "--output". A positional argument has none.
  std::vector<std::string> flags;
  /// Such as "FILE" or "exact|int8". A switch has none.
  std::string value;
  std::string description;
  Setter set;
  std::string group;

  /// What completion offers. They may be typed in any letter case.
  std::vector<std::string> choices{};
  /// What a switch takes after "=", besides true and false.
  std::vector<std::string> modes{};
  bool repeats = false;
  bool takes_several = false;  ///< All the words up to the next option are its values.
  bool splits_at_commas = false;
  /// The environment variable that stands in for it.
  std::string variable{};
  std::string needs{};
  std::vector<std::string> excludes{};
  /// An option counts for resuming unless it is known not to, so that a new one cannot spoil a run.
  bool changes_answers = true;

  /// What the parser found.
  std::vector<std::string> typed{};

  std::string name() const { return flags.empty() ? "" : flags.back(); }
  bool takes_folder() const { return value.ends_with("FOLDER"); }
  bool takes_file() const { return value == "FILE" || value == "PATH"; }
};

struct Command {
  /// `about` is a summary of one line, and then the examples, indented.
  Command(std::string full_name, std::string_view about);

  std::string path;  ///< Such as "pith models pull".
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::list<Option> options;  ///< Group by group, with the positional arguments first.
  std::vector<Command> commands;
  /// Called once the options are set.
  std::function<void(const Command&)> run;

  /// The heading for the options that are added from now on.
  std::string group = "Options";

  /// `flags` are such as "-o,--output", or empty for the positional arguments.
  Option& add(std::string_view flags, std::string value, std::string description, Setter set);
  /// An option that takes one of `choices`, and gives `choose` its position among them.
  Option& add_choice(std::string_view flags, const std::vector<std::string>& choices,
                     std::string description, std::function<void(std::size_t)> choose);

  /// Null if it has no such option.
  const Option* find(std::string_view flag) const;
  bool has(std::string_view flag) const { return !find(flag)->typed.empty(); }
  /// The options that were given and can change the answers.
  RunSettings settings() const;

  std::vector<std::string> command_names() const;
  /// This command and all below it.
  std::vector<const Command*> all() const;
};

template <typename Parts>
std::string joined(const Parts& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Sets a switch, a number or a text, or adds to a list.
template <typename Target>
Setter into(Target& target) {
  return [&target](const std::string& text) {
    if constexpr (std::is_same_v<Target, bool>) {
      target = text == "true";
    } else if constexpr (std::is_arithmetic_v<Target>) {
      const std::optional<Target> number = parse_number<Target>(text);
      if (!number) throw UsageError(fmt::format("cannot use \"{}\" as its value", text));
      target = *number;
    } else if constexpr (std::is_same_v<Target, std::vector<std::string>>) {
      target.push_back(text);
    } else {
      target = text;
    }
  };
}

/// Sets a whole number within bounds.
template <typename Target>
Setter into(Target& target, int least, int most) {
  return [&target, least, most](const std::string& text) {
    const int number = parse_number<int>(text).value_or(least - 1);
    if (number < least || number > most) {
      throw UsageError(
          fmt::format("expected a number from {} to {}, found \"{}\"", least, most, text));
    }
    target = number;
  };
}

template <typename Number>
void add_number(Command& command, const std::string& flag, std::optional<Number>& target,
                const std::string& description) {
  constexpr bool is_whole = std::is_integral_v<Number>;
  command.add(flag, is_whole ? "N" : "X", description, [&target](const std::string& text) {
    if ((target = parse_number<Number>(text))) return;
    const char* kind = !is_whole                  ? "a number"
                       : std::is_signed_v<Number> ? "a whole number"
                                                  : "a whole number from 0";
    throw UsageError(fmt::format("expected {}, found \"{}\"", kind, text));
  });
}

/// Sets a text that may not be empty, and is called `noun` if it is.
Setter into_required(std::string& target, std::string noun);

/// For a switch that stands for an action.
Setter when_set(std::function<void()> action);

}  // namespace pith::cli

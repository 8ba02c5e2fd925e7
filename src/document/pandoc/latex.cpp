#include "document/pandoc/latex.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/baseline.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

/// Removes a command's name, which follows its backslash: some letters, or one other character.
std::string_view take_name(std::string_view& tex) {
  const std::size_t letters = std::ranges::find_if_not(tex, is_letter) - tex.begin();
  const std::string_view name = tex.substr(0, std::max<std::size_t>(letters, 1));
  tex.remove_prefix(name.size());
  return name;
}

/// Removes a group in braces, or else one command or character, and returns it without the braces.
std::string_view take_argument(std::string_view& tex) {
  const std::string_view start = tex = trim_start(tex);
  if (!tex.starts_with('{')) {
    if (tex.empty()) return tex;
    tex.remove_prefix(1);
    if (start.front() == '\\') take_name(tex);
    while (!tex.empty() && (tex.front() & 0xC0) == 0x80) tex.remove_prefix(1);
    return start.substr(0, start.size() - tex.size());
  }
  std::size_t end = 1;
  for (int depth = 1; end < tex.size(); ++end) {
    depth += tex[end] == '{' ? 1 : tex[end] == '}' ? -1 : 0;
    if (depth == 0) break;
    if (tex[end] == '\\') ++end;
  }
  tex.remove_prefix(std::min(end + 1, tex.size()));
  return start.substr(1, end - 1);
}

bool holds_no_text(std::string_view command) {
  const std::string name = to_lower(command);
  for (std::string_view parts = named_list("latex_textless_name_parts"); !parts.empty();) {
    if (name.find(take_until(parts, ' ')) != npos) return true;
  }
  return is_listed(name, named_list("latex_textless_commands"));
}

/// What "name=value" of the list gives, or nothing.
std::string_view symbol_named(std::string_view name) {
  for (std::string_view pairs = named_list("latex_symbols"); !pairs.empty();) {
    std::string_view pair = take_until(pairs, ' ');
    if (take_until(pair, '=') == name) return pair;
  }
  return {};
}

void append_formula(std::string& text, std::string_view tex, int depth);

std::string take_formula(std::string_view& tex, int depth) {
  std::string text;
  append_formula(text, take_argument(tex), depth + 1);
  return std::string(trim(text));
}

/// The next argument as text, in parentheses unless it is one number or name.
std::string take_operand(std::string_view& tex, int depth) {
  const std::string text = take_formula(tex, depth);
  return text.find_first_of(" +-=/,^_", 1) == npos ? text : '(' + text + ')';
}

/// Keeps the number that `text` ends in apart from one that `tex` starts with.
void end_number(std::string& text, std::string_view tex) {
  const std::size_t next = tex.find_first_not_of("{}");
  if (!text.empty() && is_digit(text.back()) && next != npos && is_digit(tex[next])) text += ' ';
}

void append_command(std::string& text, std::string_view& tex, int depth) {
  const std::string_view name = take_name(tex);
  if (name.ends_with("frac")) {
    // A mixed number: "2 1/2" is not "21/2".
    if (!text.empty() && is_digit(text.back())) text += ' ';
    text += take_operand(tex, depth);
    (text += '/') += take_operand(tex, depth);
    end_number(text, tex);
  } else if (name == "sqrt" && !tex.starts_with('[')) {
    (text += "√") += take_operand(tex, depth);
    end_number(text, tex);
  } else if (is_listed(name, "label tag begin end color textcolor hspace phantom")) {
    take_argument(tex);
  } else if (const std::string_view symbol = symbol_named(name); !symbol.empty()) {
    text += symbol;
  } else if (name.size() == 1 && !is_letter(name[0])) {
    if (name != "!") text += is_listed(name, "\\ , ; :") ? " " : name;
  } else if (!name.starts_with("math") && !name.starts_with("text") &&
             !is_listed(name, named_list("latex_math_layout"))) {
    // The name of a function or an accent says what it is.
    if (!text.empty() && text.back() != ' ' && text.back() != '(') text += ' ';
    text += is_listed(name, "quad qquad") ? "" : name;
    if (tex.starts_with('{')) {
      text += '(' + take_formula(tex, depth) + ')';
    } else if (!tex.empty() && (tex[0] == '\\' || is_digit(tex[0]))) {
      text += ' ';
    }
  }
}

void append_formula(std::string& text, std::string_view tex, int depth) {
  constexpr int deepest = 20;  // Each level passes over its argument again.
  if (depth > deepest) text += std::exchange(tex, {});
  const std::size_t begin = text.size();
  while (!tex.empty()) {
    const char byte = tex.front();
    tex.remove_prefix(1);
    if (byte == '\\') {
      append_command(text, tex, depth);
    } else if (byte == '^' || byte == '_') {
      const std::string script = take_formula(tex, depth);
      while (text.ends_with(' ') && text.size() > begin) text.pop_back();
      text +=
          script == "∘" ? "°" : off_baseline(text, script, byte == '^' ? Shift::up : Shift::down);
      end_number(text, tex);
    } else if (byte == '%') {
      take_line(tex);
    } else if (byte != '{' && byte != '}' && byte != '$') {
      text += byte == '&' || byte == '~' || is_space(byte) ? ' ' : byte;
    }
  }
}

}  // namespace

std::string define_skipped_commands(std::string_view messages) {
  constexpr std::string_view note = "[INFO] Skipped '\\";
  constexpr int most_arguments = 8;  // TeX's nine, less the optional one.
  std::map<std::string_view, int> arguments;
  for (std::size_t next = messages.find(note); next != npos;) {
    const std::size_t begin = next + note.size();
    next = messages.find(note, begin);
    std::string_view use = messages.substr(begin, next - begin);
    const std::string_view name = take_name(use);
    if (use.starts_with('[')) take_until(use, ']');
    int count = 0;
    for (; trim_start(use).starts_with('{') && count < most_arguments; ++count) take_argument(use);
    // Groups that merely follow a command are skipped with it, so its shortest use counts.
    int& least = arguments.try_emplace(name, count).first->second;
    least = std::min(least, count);
  }
  std::string definitions;
  for (const auto& [name, count] : arguments) {
    if (count == 0 || holds_no_text(name)) continue;
    definitions += fmt::format(R"(\newcommand{{\{0}}}[{1}][]{{\textcolor{{skipped}}{{#{1}}}}})",
                               name, count + 1);
  }
  return definitions;
}

void append_formula(std::string& text, std::string_view tex) {
  append_formula(text, trim(tex), 0);
}

}  // namespace pith::document

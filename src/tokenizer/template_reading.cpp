#include "tokenizer/template_reading.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "io/ascii.h"
#include "pith/error.h"
#include "text/characters.h"

namespace pith::tokenizer {
namespace {

/// A Jinja tag, or the text between two tags, which is one string with no code.
struct Tag {
  /// Without white space, and with a $ for each string.
  std::string code;
  std::vector<std::string> strings;
  bool is_statement = false;
};

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != io::npos;
}

/// Removes a quoted string from the start of `rest`, and returns what it stands for.
std::string take_string(std::string_view& rest) {
  std::string text;
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == rest[0]) {
      rest.remove_prefix(at + 1);
      return text;
    }
    const bool escaped = rest[at] == '\\' && at + 1 < rest.size();
    if (escaped) ++at;
    if (escaped && !has("nt'\"\\", rest.substr(at, 1))) text += '\\';
    text += escaped && rest[at] == 'n' ? '\n' : escaped && rest[at] == 't' ? '\t' : rest[at];
  }
  throw Error("the chat template ends inside a string");
}

Tag take_tag(std::string_view& rest) {
  Tag tag;
  if (!rest.starts_with("{{") && !rest.starts_with("{%") && !rest.starts_with("{#")) {
    std::size_t end = rest.find('{', 1);
    while (end != io::npos && !has("{%#", rest.substr(end + 1, 1))) end = rest.find('{', end + 1);
    tag.strings.emplace_back(rest.substr(0, end));
    rest.remove_prefix(tag.strings[0].size());
    return tag;
  }
  const bool is_comment = rest[1] == '#';
  tag.is_statement = rest[1] == '%';
  const std::string_view close = is_comment ? "#}" : tag.is_statement ? "%}" : "}}";
  for (rest.remove_prefix(2); !rest.starts_with(close);) {
    if (rest.empty()) throw Error("the chat template ends inside a tag");
    if (!is_comment && (rest[0] == '\'' || rest[0] == '"')) {
      tag.strings.push_back(take_string(rest));
      tag.code += '$';
      continue;
    }
    if (!is_comment && !io::is_space(rest[0]) && rest[0] != '-') tag.code += rest[0];
    rest.remove_prefix(1);
  }
  rest.remove_prefix(close.size());
  return tag;
}

bool mentions_tools(const Tag& tag) {
  return has(tag.code, "tool") ||
         std::ranges::any_of(tag.strings, [](const auto& text) { return has(text, "tool"); });
}

/// Follows which branches and loops a tag is in, to tell those that are only about tools.
class ToolBranches {
 public:
  void pass(const Tag& tag) {
    if (!tag.is_statement) return;
    const auto is = [&](std::string_view word) { return tag.code.starts_with(word); };
    if ((is("el") || is("endif") || is("endfor")) && depth_ > 0) {
      if (outermost_ == depth_) outermost_ = 0;
      --depth_;
    }
    if (is("el") || is("if") || is("for")) {
      ++depth_;
      if (outermost_ == 0 && mentions_tools(tag)) outermost_ = depth_;
    }
  }

  bool inside() const { return outermost_ != 0; }

 private:
  std::size_t depth_ = 0;
  std::size_t outermost_ = 0;
};

/// Several words, or text beyond ASCII, where markup and names have neither.
bool is_prose(std::string_view text) {
  return std::ranges::any_of(io::trim(text),
                             [](unsigned char byte) { return byte == ' ' || byte >= 0x80; });
}

class HabitReader {
 public:
  HabitReader(std::string_view system_start, std::string_view end)
      : system_start_(system_start), end_(end) {}

  void take(const Tag& tag, std::string_view text, TemplateHabits& habits) {
    const std::size_t system = text.find(system_start_);
    if (text == "<think>\n\n</think>\n\n") {
      habits.start_of_answer = text;
    } else if (has(text, "assistant\n<think>")) {
      throw Error(
          "the chat template always makes the model think aloud, which pith does not implement");
    } else if (text.starts_with("Cutting Knowledge Date: ")) {
      knowledge_line_ = text;
    } else if (tag.code == "setdate_string=$") {
      date_ = text;
    } else if (tag.code == "setsystem_message=$") {
      habits.system_message = text;
    } else if (system != io::npos && has(text.substr(system), end_) && is_prose(text)) {
      text.remove_prefix(system + system_start_.size());
      habits.system_message = text.substr(0, text.find(end_));
    } else if (is_prose(text) && text != "Today Date: " && !has(tag.code, "strftime_now") &&
               !has(tag.code, "raise_exception")) {
      throw Error(
          fmt::format("the chat template adds the text \"{:.60}\", which pith does not implement",
                      replace_all(io::trim(text), "\n", " ")));
    }
  }

  /// Llama 3.1 and later start the system's turn with two dates.
  std::string date_lines() const {
    return knowledge_line_.empty() ? ""
                                   : fmt::format("{}Today Date: {}\n\n", knowledge_line_, date_);
  }

 private:
  std::string_view system_start_;
  std::string_view end_;
  std::string knowledge_line_;
  // The templates' own date where there is no clock, so that a result does not depend on the day.
  std::string date_ = "26 Jul 2024";
};

}  // namespace

TemplateHabits read_habits(const ChatTemplate& written, std::string_view system_start,
                           std::string_view end) {
  // Jinja reads every kind of line end as a line feed.
  const std::string source = replace_all(replace_all(written.source, "\r\n", "\n"), "\r", "\n");
  TemplateHabits habits;
  HabitReader reader(system_start, end);
  ToolBranches tools;
  std::string_view rest = source;
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  while (!rest.empty()) {
    const Tag tag = take_tag(rest);
    tools.pass(tag);
    habits.trims = habits.trims || has(tag.code, "|trim") || has(tag.code, ".strip()");
    if (has(tag.code, "bos_token")) habits.start_token = written.start_token;
    if (tools.inside()) continue;
    for (const std::string& text : tag.strings) reader.take(tag, text, habits);
  }
  if (has(source, "<|begin_of_text|>")) habits.start_token = "<|begin_of_text|>";
  habits.system_message.insert(0, reader.date_lines());
  return habits;
}

}  // namespace pith::tokenizer

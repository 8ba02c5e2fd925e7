#include "document/conversation/label.h"

#include <algorithm>
#include <initializer_list>

#include "base/ascii.h"
#include "document/line_shape.h"
#include "document/line_words.h"
#include "text/code_points.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

constexpr std::size_t longest_name = 72;

// Each take_ function removes what it names from the start of `rest`, or leaves `rest` as it was.

bool take_any(std::string_view& rest, std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (!equals_ignoring_case(rest.substr(0, choice.size()), choice)) continue;
    rest.remove_prefix(choice.size());
    return true;
  }
  return false;
}

/// White space, which the end of the line stands for too. Text that was pasted has no-break spaces.
bool take_gap(std::string_view& rest) {
  const std::size_t size = skip_while(rest, 0, is_blank);
  rest.remove_prefix(size);
  return size > 0 || rest.empty();
}

bool take_digits(std::string_view& rest, std::size_t least, std::size_t most) {
  std::size_t size = 0;
  while (size < rest.size() && size <= most && is_digit(rest[size])) ++size;
  if (size < least || size > most) return false;
  rest.remove_prefix(size);
  return true;
}

/// One of `marks`, and then digits.
bool take_field(std::string_view& rest, std::string_view marks, std::size_t most) {
  if (rest.empty() || marks.find(rest.front()) == npos) return false;
  std::string_view after = rest.substr(1);
  if (!take_digits(after, 1, most)) return false;
  rest = after;
  return true;
}

bool take_date(std::string_view& rest) {
  std::string_view after = rest;
  if (!take_digits(after, 1, 4) || !take_field(after, "./-", 2) || !take_field(after, "./-", 4) ||
      !take_any(after, {", ", "., ", ". ", " ", "T"})) {
    return false;
  }
  rest = after;
  return true;
}

enum class Moment : std::uint8_t { none, clock, precise_clock, seconds };

/// "9:02 pm", "00:01:02.500" or "62.5s".
Moment take_moment(std::string_view& rest) {
  constexpr std::size_t longest_fraction = 17;  // Of a double, printed in full.
  std::string_view after = rest;
  if (!take_digits(after, 1, 5)) return Moment::none;
  const std::size_t before_minutes = after.size();
  const bool is_clock = take_field(after, ":", 2);
  // "3:1" is a ratio.
  if (is_clock && !take_field(after, ":", 2) && before_minutes - after.size() < 3) {
    return Moment::none;
  }
  const bool has_fraction = take_field(after, is_clock ? ".," : ".", longest_fraction);
  if (!is_clock && !has_fraction) return Moment::none;
  rest = after;
  take_any(after, {" ", "\u202F", "\u00A0"});
  if (is_clock && take_any(after, {"am", "pm", "a.m.", "p.m.", "a. m.", "p. m."}) &&
      (after.empty() || !is_letter(after.front()))) {
    rest = after;
  } else if (rest.size() < 2 || !is_letter(rest[1])) {
    take_any(rest, {is_clock ? "Z" : "s"});
  }
  return !is_clock ? Moment::seconds : has_fraction ? Moment::precise_clock : Moment::clock;
}

/// A moment or a range, perhaps with a date and in brackets.
bool take_time(std::string_view& rest, Label& label) {
  std::string_view after = rest;
  const bool in_brackets = take_any(after, {"[", "("});
  const std::string_view start = after = trim_start(after);
  const bool has_date = take_date(after);
  const Moment first = take_moment(after);
  if (first == Moment::none) return false;
  std::string_view ahead = trim_start(after);
  const bool has_arrow = take_any(ahead, {"-->", "->", "→"});
  const bool has_end = (has_arrow || take_any(ahead, {"-", "–", ","})) &&
                       take_moment(ahead = trim_start(ahead)) != Moment::none;
  if (has_end) after = ahead;
  if (first == Moment::seconds && !(has_end && (in_brackets || has_arrow))) return false;
  const std::string_view time = start.substr(0, start.size() - after.size());
  if (in_brackets ? !take_any(after = trim_start(after), {"]", ")"})
                  : !take_gap(after) && !after.starts_with(':')) {
    return false;
  }
  label.time = time;
  label.is_range = has_end && (has_arrow || first != Moment::clock);
  label.has_date = has_date;
  take_gap(rest = after);
  return true;
}

bool could_be_name(std::string_view name) {
  return !name.empty() && name.size() <= longest_name && std::ranges::count(name, ' ') < 8 &&
         name.find_first_of("\"?\t") == npos &&
         std::ranges::count(name, '(') == std::ranges::count(name, ')');
}

/// "Ana Ruiz:" or "<ana>".
bool take_speaker(std::string_view& rest, Label& label) {
  const std::string_view start = rest.substr(0, longest_name + 3);
  const bool is_nick = rest.starts_with('<');
  const std::size_t end = is_nick ? start.find('>') : std::min(start.find(':'), start.find("："));
  if (end == npos) return false;
  std::string_view after = rest.substr(end);
  if (!take_any(after, {"："})) {
    after.remove_prefix(1);
    take_any(after, {"**"});
    if (!take_gap(after)) return false;
  }
  std::string_view name = trim(rest.substr(0, end));
  name.remove_prefix(std::min(name.find_first_not_of(is_nick ? "<@+ " : "*"), name.size()));
  while (name.ends_with('*')) name.remove_suffix(1);
  if (!is_nick && name.starts_with('[') && name.ends_with(']'))
    name = name.substr(1, name.size() - 2);
  if (!could_be_name(name) || (is_nick && name.find(' ') != npos)) return false;
  label.speaker = name;
  label.is_certain = is_nick && !label.time.empty();
  rest = trim_start(after);
  return true;
}

/// Zoom's saved chat says "From Ana to Everyone:".
std::string_view without_addressee(std::string_view name) {
  if (!name.starts_with("From ")) return name;
  name = trim_start(name.substr(4));
  return trim(name.substr(0, std::min(name.find(" to "), name.find(" To "))));
}

/// "Ana Ruiz  0:03", "[Ana Ruiz] 10:25:34" or "Ana Ruiz (00:03): words".
Label read_name_then_time(std::string_view line, std::size_t colon) {
  const std::string_view before = line.substr(0, colon);
  std::size_t at = before.find_last_not_of("0123456789") + 1;
  if (const std::size_t date = before.find_last_not_of("0123456789./, ") + 1;
      std::ranges::count_if(before.substr(date), is_digit) > 5) {
    at = before.find_first_of("0123456789", date);
  }
  const bool in_brackets = at > 0 && (line[at - 1] == '[' || line[at - 1] == '(');
  at -= in_brackets ? 1 : 0;
  Label label;
  std::string_view rest = line.substr(at);
  if (at == 0 || !take_time(rest, label)) return {};
  const bool has_colon = take_any(rest, {":"});
  std::string_view name = line.substr(0, at);
  name = name.substr(0, std::min(name.find(" — "), name.find(" • ")));
  name = name.substr(0, name.find_last_not_of(" \t\r\n,-:]*") + 1);
  name.remove_prefix(std::min(name.find_first_not_of("[*"), name.size()));
  const std::string_view last_word = name.substr(name.find_last_of(' ') + 1);
  // "Doors open at 9:30" and "By 9:30 Ana had left" are sentences.
  if (!could_be_name(name) || is_one_of(last_word, named_list("time_prepositions")) ||
      (!rest.empty() && !has_colon && !in_brackets && !is_name(name) &&
       !name.starts_with("Speaker "))) {
    return {};
  }
  label.speaker = name;
  label.words = trim_start(rest);
  label.after_time = line;
  return label;
}

}  // namespace

Label read_label(std::string_view line) {
  Label label;
  std::string_view rest = line;
  const std::size_t colon = line.substr(0, longest_name).find(':');
  if (line.starts_with('[') || line.starts_with('(') || (!line.empty() && is_digit(line[0]))) {
    if (take_time(rest, label) && take_any(rest, {"- ", "– ", "| ", ": "})) rest = trim_start(rest);
  }
  if (label.time.empty() && colon != npos && colon > 0 && is_digit(line[colon - 1])) {
    if (const Label named = read_name_then_time(line, colon); !named.time.empty()) return named;
  }
  label.after_time = rest;
  if (take_speaker(rest, label) && !label.time.empty()) {
    label.speaker = without_addressee(label.speaker);
  }
  label.words = rest;
  return label;
}

Speakers::Speakers(std::span<const Label> labels) : labels_(labels.size()) {
  for (const Label& label : labels) {
    if (label.speaker.empty()) continue;
    ++named_;
    if (++counts_[label.speaker] == 2) ++recurring_;
  }
}

bool Speakers::has(const Label& label) const {
  const std::string_view name = label.speaker;
  if (name.empty() || label.is_certain) return label.is_certain;
  if (is_one_of(name, named_list("attendance_labels"))) return false;
  const bool recurs = counts_.at(name) > 1;
  const bool is_shaped = count_common_words(name) == 0 || name.find(' ') == npos;
  if (are_usual()) return recurs || is_shaped || (10 * named_ >= 9 * labels_ && recurring_ > 0);
  // Captions name a speaker only at a change, and often in capitals.
  const bool in_capitals = name.size() > 3 && std::ranges::all_of(name, [](char byte) {
                             return (byte >= 'A' && byte <= 'Z') || byte == ' ' || byte == '.';
                           });
  return in_capitals || (recurs && is_shaped && recurring_ > 1);
}

}  // namespace pith::document

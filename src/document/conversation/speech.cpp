#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "base/ascii.h"
#include "document/conversation/conversation.h"
#include "document/conversation/label.h"
#include "document/document.h"
#include "document/line_shape.h"
#include "document/line_words.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

/// The labels of a document, with the lines that they start.
struct Labels {
  std::vector<Label> labels;
  std::vector<std::size_t> lines;

  void add(const Label& label, std::size_t line) {
    labels.push_back(label);
    lines.push_back(line);
  }
};

/// Such as "-!- ana has joined". An app that dates each message names its sender too.
bool is_event(std::string_view words, bool has_date) {
  if (has_date) return !words.empty() && words.find(':') == npos;
  return words.find_first_of("-=*<") == 0;
}

bool is_bare_name(std::string_view text) {
  return is_name(text) && !ends_sentence(text);
}

/// Whether nearly all of `texts` are names, and some recur.
bool are_names(const std::vector<std::string_view>& texts) {
  const std::set<std::string_view> distinct(texts.begin(), texts.end());
  return distinct.size() < texts.size() &&
         5 * std::ranges::count_if(texts, is_bare_name) >= 4 * std::ssize(texts);
}

/// Some apps give the name and the time a line each. Returns the lines with each such pair
/// as one, or none if there are no such pairs.
std::vector<Line> with_names_joined_to_times(const Document& document,
                                             std::span<const Line> lines) {
  std::vector<std::size_t> times;
  for (std::size_t index = 0; index + 1 < lines.size(); ++index) {
    const std::string_view text = text_of(document, lines[index]);
    if (!is_digit(text.front()) && text.front() != '[') continue;
    const Label label = read_label(text);
    if (!label.time.empty() && label.after_time.empty()) times.push_back(index);
  }
  for (const bool above : {true, false}) {
    if (times.empty() || (above && times.front() == 0)) continue;
    std::vector<std::string_view> names;
    names.reserve(times.size());
    for (const std::size_t time : times)
      names.push_back(text_of(document, lines[above ? time - 1 : time + 1]));
    if (!are_names(names)) continue;
    std::vector<Line> joined(lines.begin(), lines.end());
    for (std::size_t index = 0; index < times.size(); ++index) {
      Line& first = joined[times[index] - (above ? 1 : 0)];
      Line& second = joined[times[index] + (above ? 0 : 1)];
      if (is_bare_name(names[index])) first.end = std::exchange(second.end, second.begin);
    }
    std::erase_if(joined, [](const Line& line) { return line.begin == line.end; });
    return joined;
  }
  return {};
}

/// In "00:01:02 Ana Ruiz", what follows the time is the speaker.
void take_words_for_names(std::vector<Label>& labels) {
  std::vector<std::string_view> words;
  words.reserve(labels.size());
  for (const Label& label : labels) words.push_back(label.speaker.empty() ? label.words : "");
  if (!are_names(words)) return;
  for (Label& label : labels) {
    if (label.speaker.empty() && is_bare_name(label.words))
      label.speaker = std::exchange(label.words, {});
  }
}

/// How the words before each label meet the words after it.
struct Seams {
  std::size_t in_mid_phrase = 0;
  std::size_t before_lower_case = 0;
  std::size_t before_new_start = 0;  ///< Before a capital, or another speaker.
  std::size_t finished = 0;          ///< Those of them that come after a full stop.
};

Seams seams_of(const Document& document, std::span<const Line> lines, const Labels& found) {
  Seams seams;
  for (std::size_t index = 1; index < found.lines.size(); ++index) {
    const std::size_t line = found.lines[index];
    const Label& label = found.labels[index];
    const std::string_view before = text_of(document, lines[line - 1]);
    const std::string_view after = label.words.empty() && line + 1 < lines.size()
                                       ? text_of(document, lines[line + 1])
                                       : label.words;
    seams.in_mid_phrase += ends_in_mid_phrase(before) ? 1 : 0;
    seams.before_lower_case += starts_in_lower_case(after) ? 1 : 0;
    if (starts_in_lower_case(after) && label.speaker == found.labels[index - 1].speaker) continue;
    ++seams.before_new_start;
    seams.finished += ends_sentence(before) ? 1 : 0;
  }
  return seams;
}

/// Whether times are places in a recording. Those of an agenda, a timeline or a log are part of
/// what the text says.
bool are_offsets(std::span<const Label> labels, const Seams& seams) {
  const Label& first = labels.front();
  if (first.has_date) return false;
  const auto is_alone = [](const Label& label) { return label.after_time.empty(); };
  return first.is_range || first.time.starts_with("0:") || first.time.starts_with("00:") ||
         8 * seams.in_mid_phrase >= labels.size() ||
         ((labels.size() >= 8 || seams.before_lower_case > 0) &&
          std::ranges::all_of(labels, is_alone));
}

/// Writes the lines anew, turn by turn.
class TurnWriter {
 public:
  struct Style {
    bool is_timed = false;
    bool is_recorded = false;  ///< A time marks a place in the speech, and not a message.
    bool is_punctuated = false;
    bool has_chapters = false;  ///< Each time has one line of words, so a second is a title.
  };

  TurnWriter(Document& document, const Speakers& speakers, Style style)
      : document_(document), speakers_(speakers), style_(style) {}

  std::vector<Line> write(std::span<const Line> lines, const Labels& found) && {
    // Joining blanks the labels, so it waits until every name has been looked up.
    for (std::size_t index = 0, next = 0; index < lines.size(); ++index) {
      if (next < found.lines.size() && found.lines[next] == index) {
        add_labelled(lines[index], found.labels[next++]);
      } else {
        add_unlabelled(lines[index]);
      }
    }
    open_turn();
    for (const auto& [begin, end] : gaps_) close_gap(document_.text, begin, end);
    return std::move(written_);
  }

 private:
  void add_labelled(const Line& line, Label label) {
    if (!speakers_.has(label)) {
      if (label.time.empty() || label.after_time.data() == &document_.text[line.begin]) {
        return add_unlabelled(line);
      }
      label.words = label.after_time;
      label.speaker = {};
    }
    if (label.speaker.empty() && !style_.is_recorded && is_event(label.words, label.has_date)) {
      return add_event(line);
    }
    // A time on the line after a name, or the other way round, belongs to the same label.
    if (has_label_ && (label.speaker.empty() || label_.speaker.empty())) {
      if (!label.speaker.empty()) label_.speaker = label.speaker;
    } else {
      open_turn();
      header_ = line;
      label_ = label;
      has_label_ = true;
    }
    const std::uint32_t begin =
        label.words.empty() ? line.end : offset_in(document_.text, label.words);
    const std::string_view written = std::string_view(document_.text).substr(0, begin);
    header_.end =
        header_.begin + static_cast<std::uint32_t>(trim(written.substr(header_.begin)).size());
    if (label.words.empty()) return;
    Line words = line;
    words.begin = begin;
    add_words(words);
  }

  void add_unlabelled(Line line) {
    const std::string_view text = text_of(document_, line);
    if (has_label_ && style_.is_recorded && spells_out_time(text)) {
      header_.end = line.end;
      return;
    }
    if (has_label_ && line.is_plain()) return add_words(line);
    open_turn();
    if (style_.has_chapters && line.is_plain() && could_be_heading(text))
      line.kind = BlockKind::heading;
    if (turn_ >= 0 && (label_.is_certain ? is_event(text, false) : is_reaction(text))) {
      return add_event(line);
    }
    // Without times, nothing shows that a later paragraph is still the speaker's.
    if (line.kind == BlockKind::heading || is_marked_heading(text) ||
        (line.after_blank && !style_.is_timed)) {
      turn_ = -1;
    }
    if (turn_ >= 0 && style_.is_recorded && !line.after_blank && follows_words()) return join(line);
    line.turn = turn_;
    if (turn_ >= 0 && line.is_running_text()) line.kind = BlockKind::cue;
    written_.push_back(line);
  }

  /// Slack's ":thumbsup: 3".
  static bool is_reaction(std::string_view text) {
    return text.starts_with(':') && std::ranges::all_of(words_of(text), [](std::string_view word) {
             return (word.starts_with(':') && word.ends_with(':')) || is_digit(word.back());
           });
  }

  /// YouTube puts "1 minute, 3 seconds" under "1:03", for screen readers.
  bool spells_out_time(std::string_view text) const {
    const std::vector<std::string_view> words = words_of(text.substr(0, 40));
    if (words.size() < 2 || !is_one_of(words.back(), named_list("time_units"))) return false;
    return is_digit(text.front()) && std::ranges::all_of(words, is_date_word);
  }

  void add_event(Line line) {
    open_turn();
    line.part = Part::notice;
    written_.push_back(line);
  }

  void add_words(Line line) {
    if (goes_on(text_of(document_, line))) {
      has_label_ = false;
      return join(line);
    }
    open_turn();
    if (style_.is_timed && !style_.is_recorded &&
        starts_with_phrase(text_of(document_, line), named_list("chat_app_lines"))) {
      line.part = Part::notice;
    }
    line.kind = BlockKind::cue;
    line.turn = turn_;
    written_.push_back(line);
  }

  bool follows_words() const {
    return !written_.empty() && written_.back().turn == turn_ &&
           written_.back().kind == BlockKind::cue && written_.back().part == Part::body;
  }

  /// Whether the waiting label only interrupts the last speaker.
  bool goes_on(std::string_view words) const {
    if (turn_ < 0 || !follows_words()) return false;
    if (label_.speaker.empty() ? !style_.is_recorded
                               : label_.speaker != document_.turns.back().speaker) {
      return false;
    }
    if (label_.is_range || label_.speaker.empty()) return true;
    const std::string_view before = text_of(document_, written_.back());
    return style_.is_punctuated && !ends_sentence(before) &&
           (starts_in_lower_case(words) || ends_in_mid_phrase(before));
  }

  void join(const Line& line) {
    gaps_.emplace_back(written_.back().end, line.begin);
    written_.back().end = line.end;
  }

  /// Starts a turn with the label that is waiting, if one is.
  void open_turn() {
    if (!std::exchange(has_label_, false)) return;
    turn_ = static_cast<std::int32_t>(document_.turns.size());
    document_.turns.push_back({std::string(label_.speaker), std::string(label_.time)});
    header_.kind = BlockKind::prose;
    header_.part = Part::header;
    header_.turn = turn_;
    written_.push_back(header_);
  }

  Document& document_;
  const Speakers& speakers_;
  Style style_;
  std::vector<Line> written_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> gaps_;
  std::int32_t turn_ = -1;
  Label label_;             // The last one,
  Line header_;             // and its place.
  bool has_label_ = false;  // Whether it still waits for its words.
};

}  // namespace

bool find_speech(Document& document, std::vector<Line>& given) {
  const std::vector<Line> joined = with_names_joined_to_times(document, given);
  const std::vector<Line>& lines = joined.empty() ? given : joined;
  Labels timed;
  Labels named;
  std::size_t other_openings = 0;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Line& line = lines[index];
    if (line.part != Part::body || line.kind == BlockKind::list_item ||
        line.kind == BlockKind::cue || line.kind >= BlockKind::code) {
      continue;
    }
    const std::string_view text = text_of(document, line);
    const Label label = read_label(text);
    if (!label.time.empty()) {
      timed.add(label, index);
    } else if (!label.speaker.empty() && line.is_plain() && list_marker_size(text) == 0 &&
               !is_marked_heading(text) && !label.words.empty()) {
      named.add(label, index);
    } else if (line.after_blank || ends_sentence(text_of(document, lines[index - 1]))) {
      ++other_openings;
    }
  }
  // A few times among many lines are a detail of some other kind of text.
  constexpr std::size_t most_lines_a_time = 8;
  const bool is_timed = timed.lines.size() >= 2 && 2 * timed.lines.size() >= named.lines.size() &&
                        most_lines_a_time * timed.lines.size() > other_openings;
  if (is_timed && lines.size() >= 2 * timed.lines.size()) take_words_for_names(timed.labels);
  const Labels& found = is_timed ? timed : named;
  if (found.lines.size() < 2) return false;
  const Speakers speakers(found.labels);
  const Seams seams = seams_of(document, lines, found);
  TurnWriter::Style style{
      .is_timed = is_timed,
      .is_punctuated = seams.finished > 0 && 4 * seams.finished >= 3 * seams.before_new_start};
  if (is_timed) {
    std::size_t with_name = 0;
    std::size_t without = 0;
    for (const Label& label : found.labels) {
      with_name += speakers.has(label) ? 1 : 0;
      without += speakers.has(label) || is_event(label.words, label.has_date) ? 0 : 1;
    }
    const bool has_names = with_name > 0 && with_name >= 4 * without &&
                           (speakers.recurring() > 0 || other_openings <= found.lines.size());
    style.is_recorded =
        has_names ? found.labels.front().is_range : are_offsets(found.labels, seams);
    style.has_chapters = !has_names && !found.labels.front().is_range &&
                         found.labels.front().words.empty() &&
                         2 * lines.size() <= 5 * found.lines.size();
    if (!has_names && !(style.is_recorded && 2 * found.lines.size() > other_openings)) return false;
  } else if (speakers.recurring() == 0 || found.lines.size() <= other_openings) {
    return false;
  }
  given = TurnWriter(document, speakers, style).write(lines, found);
  return true;
}

}  // namespace pith::document

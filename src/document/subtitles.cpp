#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/conversation/label.h"
#include "document/document.h"
#include "document/line_shape.h"
#include "document/line_words.h"
#include "document/markup.h"
#include "pith/error.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

/// A line of a cue, without its tags.
struct Caption {
  std::string text;
  std::string voice;      ///< From a <v> tag.
  std::string_view time;  ///< The cue's start, on its first line only.
};

/// The size of the tag at the start of `text`, such as <i>, <00:01.000> or {\an8}, or 0. The "<" of
/// "<5 mg" starts none.
std::size_t tag_size(std::string_view text) {
  if (!text.starts_with('<') && !text.starts_with("{\\")) return 0;
  const std::size_t end = text.substr(0, 200).find(text[0] == '<' ? '>' : '}');
  if (end == npos || text[0] == '{') return end + 1;
  const std::string_view inside = text.substr(1, end - 1).substr(text[1] == '/' ? 1 : 0);
  const std::string name = to_lower(inside.substr(0, inside.find_first_of(" \t./")));
  const bool is_time =
      inside.find(':') != npos && inside.find_first_not_of("0123456789:.,") == npos;
  // In "a <b and c> d", words follow a name that takes no annotation.
  const bool has_words = trim(inside).find(' ') != npos && inside.find('=') == npos &&
                         !inside.ends_with('/') && name != "v" && name != "lang";
  return is_time || (is_listed(name, named_list("subtitle_tags")) && !has_words) ? end + 1 : 0;
}

/// Adds a line's captions: one, or more where the voice changes inside it.
void add_captions(std::string_view line, std::string_view time, std::vector<Caption>& captions) {
  Caption caption{.text = {}, .voice = {}, .time = time};
  const auto finish = [&] {
    caption.text = trim(without_typesetting(decode_entities(caption.text)));
    if (!caption.text.empty()) captions.push_back(std::exchange(caption, {}));
  };
  bool in_reading = false;  // Ruby text spells out the word before it.
  while (!line.empty()) {
    const std::string_view tag = line.substr(0, tag_size(line));
    if (tag.empty() && !in_reading) caption.text += line.front();
    if (tag.starts_with("<rt") || tag.starts_with("<rp")) in_reading = true;
    if (tag.starts_with("</r")) in_reading = false;
    if (tag.starts_with("<br")) caption.text += ' ';
    if (const std::size_t space = tag.find(' '); tag.starts_with("<v") && space != npos) {
      finish();
      caption.voice = trim(decode_entities(tag.substr(space, tag.size() - space - 1)));
    }
    line.remove_prefix(std::max<std::size_t>(tag.size(), 1));
  }
  finish();
  // Teams may put the tag on a line of its own.
  if (!caption.voice.empty()) captions.push_back(std::move(caption));
}

std::vector<Caption> read_captions(std::string_view subtitles) {
  const bool web = trim_start(subtitles).starts_with("WEBVTT");
  std::vector<Caption> captions;
  std::string_view time;
  std::size_t before_cue = 0;
  bool in_cue = false;
  bool after_blank = true;
  for (std::string_view rest = subtitles; !rest.empty();) {
    const std::string_view written = take_line(rest);
    const std::string_view line = trim(written);
    if (is_cue_timing(line)) {
      time = trim(line.substr(0, line.find("-->")));
      before_cue = captions.size();
      in_cue = true;
    } else if (!line.empty()) {
      std::string_view ahead = trim_start(rest);
      const bool number = std::ranges::all_of(line, is_digit);
      const bool names_next_cue =
          after_blank ? number || web : number && ahead.size() == rest.size();
      const bool is_name = names_next_cue && is_cue_timing(trim(take_line(ahead)));
      // In WebVTT an empty line ends the cue, and notes or styles may follow.
      if (web && after_blank) in_cue = false;
      if (in_cue && !is_name)
        add_captions(line, captions.size() > before_cue ? "" : time, captions);
    }
    after_blank = web ? written.empty() : line.empty();
  }
  if (time.empty() && !web && !trim(subtitles).empty()) {
    throw Error("there is no cue such as \"00:00:01,000 --> 00:00:04,000\"",
                "set `from` to text if these are not subtitles");
  }
  return captions;
}

/// Removes the ">>" or dash by which captions show a new speaker, and says whether there was one.
bool take_change_mark(std::string_view& text) {
  if (!text.starts_with(">>") && (!text.starts_with('-') || text.size() < 2 || is_digit(text[1]))) {
    return false;
  }
  text.remove_prefix(std::min(text.find_first_not_of("-> "), text.size()));
  return true;
}

/// Moves names that are written in the captions into their voices: "Ana: words", as Zoom writes, or
/// a name alone on each cue's first line, as Teams does.
void find_written_voices(std::vector<Caption>& captions) {
  std::vector<Label> labels;
  std::vector<Caption*> openings;
  std::set<std::string_view> first_lines;
  std::size_t cues = 0;
  std::size_t cues_under_names = 0;
  for (std::size_t index = 0; index < captions.size(); ++index) {
    Caption& caption = captions[index];
    if (!caption.voice.empty()) return;
    std::string_view text = caption.text;
    take_change_mark(text);
    const Label label = read_label(text);
    if (!caption.time.empty() || !label.speaker.empty()) {
      labels.push_back(label.time.empty() ? label : Label{});
      openings.push_back(&caption);
    }
    if (caption.time.empty()) continue;
    ++cues;
    if (index + 1 < captions.size() && captions[index + 1].time.empty() && is_name(text) &&
        !ends_sentence(text)) {
      ++cues_under_names;
      first_lines.insert(text);
    }
  }
  const bool names_stand_alone =
      10 * cues_under_names >= 9 * cues && first_lines.size() < cues_under_names;
  const Speakers speakers(labels);
  std::vector<std::size_t> sizes(labels.size());
  for (std::size_t index = 0; index < labels.size(); ++index) {
    Caption& caption = *openings[index];
    if (names_stand_alone && first_lines.contains(caption.text)) {
      caption.voice = caption.text;
      sizes[index] = caption.text.size();
    } else if (speakers.has(labels[index])) {
      caption.voice = labels[index].speaker;
      sizes[index] = caption.text.size() - labels[index].words.size();
    }
  }
  // The labels are views into the captions, which may change only now.
  for (std::size_t index = 0; index < labels.size(); ++index) {
    openings[index]->text.erase(0, sizes[index]);
  }
}

/// "[Music]" or "(APPLAUSE)".
bool is_sound(std::string_view text) {
  const bool lower_case =
      std::ranges::any_of(text, [](char byte) { return byte >= 'a' && byte <= 'z'; });
  return (text.starts_with('[') && text.find(']') == text.size() - 1) ||
         (text.starts_with('(') && text.find(')') == text.size() - 1 && !lower_case) || text == "♪";
}

/// How much of `cue` the cue before it showed already. Captions that roll up repeat whole lines,
/// and those that grow repeat the start of their last one. Each line ends in a line feed.
std::size_t repeated_size(std::string_view before, std::string_view cue) {
  constexpr int most_lines = 8;  // On a screen.
  for (int line = 0; line < most_lines && !before.empty(); ++line) {
    const std::string_view shown = before.substr(0, before.size() - 1);
    if (cue.starts_with(shown) && cue.size() > shown.size() &&
        (is_space(cue[shown.size()]) || static_cast<unsigned char>(cue[shown.size()]) >= 0xE3)) {
      return shown.size();
    }
    take_line(before);
  }
  return 0;
}

/// Gathers cues into one block for each turn of a speaker.
class Transcript {
 public:
  void add(const Caption& caption) {
    if (!caption.time.empty()) {
      end_cue();
      time_ = caption.time;
    }
    if (!caption.voice.empty() && caption.voice != turn_.speaker) {
      end_cue();
      end_turn();
      turn_.speaker = caption.voice;
      shown_.clear();
    }
    if (!caption.text.empty()) cue_ += caption.text + '\n';
  }

  Document finish() && {
    end_cue();
    end_turn();
    return std::move(document_);
  }

 private:
  void end_cue() {
    if (cue_.empty()) return;
    const std::size_t repeated = repeated_size(shown_, cue_);
    shown_ = std::exchange(cue_, {});
    std::string words;
    for (std::string_view rest = std::string_view(shown_).substr(repeated); !rest.empty();) {
      const bool starts_line = rest.size() == shown_.size() || rest.data()[-1] == '\n';
      std::string_view line = trim(take_line(rest));
      if (starts_line && take_change_mark(line)) {
        add_words(std::exchange(words, {}));
        end_turn();
        turn_.speaker.clear();
      }
      if (!line.empty() && !is_sound(line)) append_part(words, "\n", line);
    }
    add_words(words);
  }

  void add_words(std::string_view words) {
    if (words.empty()) return;
    if (words_.empty()) turn_.time = time_;
    words_ += unwrap(words) + '\n';
  }

  void end_turn() {
    if (words_.empty()) return;
    const std::size_t first = document_.blocks.size();
    if (!turn_.speaker.empty()) {
      append_block(document_, BlockKind::prose, turn_.speaker + ':', Part::header);
    }
    append_block(document_, BlockKind::cue, std::exchange(words_, {}));
    for (Block& block : std::span(document_.blocks).subspan(first)) {
      block.turn = static_cast<std::int32_t>(document_.turns.size());
    }
    document_.turns.push_back(turn_);
  }

  Document document_;
  Turn turn_;
  std::string words_;  // Of the turn, a cue a line.
  std::string cue_;
  std::string shown_;  // The cue before.
  std::string_view time_;
};

}  // namespace

Document parse_subtitles(std::string_view subtitles) {
  std::vector<Caption> captions = read_captions(subtitles);
  find_written_voices(captions);
  Transcript transcript;
  for (const Caption& caption : captions) transcript.add(caption);
  return std::move(transcript).finish();
}

}  // namespace pith::document

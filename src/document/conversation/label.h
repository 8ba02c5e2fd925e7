#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <unordered_map>

namespace pith::document {

/// What says who speaks, and when, at the start of a line of a transcript or a chat. Each part is a
/// view into the line.
struct Label {
  std::string_view speaker;
  std::string_view time;
  std::string_view words;       ///< What follows the label.
  std::string_view after_time;  ///< The same, if the speaker turns out to be no name.
  bool is_certain = false;      ///< The layout leaves no doubt of the name, as in "<ana> hello".
  bool is_range = false;        ///< From one fraction of a second to another, as in captions.
  bool has_date = false;
};

/// Reads "[09:02] Ana: words", "09:02 <ana> words", "Ana Ruiz  9:02 AM", "[0:01.0 --> 0:03.5]
/// words" and the like. Both speaker and time are empty if the line has no label.
Label read_label(std::string_view line);

/// Tells the names in a document's labels from other words before a colon, such as "Step one:".
class Speakers {
 public:
  /// `labels` has an entry for each cue or line that could have had a speaker.
  explicit Speakers(std::span<const Label> labels);

  /// Whether at least half of the labels have a name.
  bool are_usual() const { return 2 * named_ >= labels_; }
  /// How many names are given more than once.
  std::size_t recurring() const { return recurring_; }
  std::size_t size() const { return counts_.size(); }
  bool has(const Label& label) const;

 private:
  std::unordered_map<std::string_view, std::size_t> counts_;
  std::size_t labels_;
  std::size_t named_ = 0;
  std::size_t recurring_ = 0;
};

}  // namespace pith::document

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "document/baseline.h"

namespace pith::document {

/// The text of one Markdown block, as its spans and inline HTML go by. Markup that is dropped never
/// joins two numbers, and a mark that is never closed takes nothing with it.
class InlineText {
 public:
  /// Code, and anything else that holds no markup.
  void add_verbatim(std::string_view text);
  /// Text in which "~~" strikes words out. md4c would take one tilde for that, as in "3~5".
  void add(std::string_view text);
  void add_tag(std::string_view html);
  /// For markup that stands between words, such as a picture.
  void add_gap() { has_gap_ = true; }
  /// `mark` is "*" or "**".
  void open_emphasis(std::string_view mark);
  void close_emphasis();

  std::string take();

 private:
  void add_tildes(std::string_view after);
  void strike_from(std::size_t begin);
  void close_script();

  std::string text_;
  std::vector<std::string_view> emphasis_;  // What closes each open span in the text.
  std::size_t tildes_ = std::string::npos;  // Where the open "~~" is,
  std::size_t struck_ = std::string::npos;  // the open <del>,
  std::size_t script_ = std::string::npos;  // and the open <sup> or <sub>.
  Shift shift_ = Shift::none;
  bool has_gap_ = false;
};

}  // namespace pith::document

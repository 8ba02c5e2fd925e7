#include "document/markdown/inline_text.h"

#include <utility>

#include "base/ascii.h"
#include "document/html/tags.h"
#include "text/code_points.h"

namespace pith::document {

void InlineText::add_verbatim(std::string_view text) {
  if (text.empty()) return;
  const char32_t last = text::last_code_point(text_);
  if (std::exchange(has_gap_, false) && is_alphanumeric(last) && !is_unspaced(last) &&
      is_alphanumeric(code_point_at(text, 0).value)) {
    text_ += ' ';
  }
  text_ += text;
}

void InlineText::add(std::string_view text) {
  for (std::size_t at = 0; (at = text.find("~~")) != npos;) {
    const std::size_t end = std::min(text.find_first_not_of('~', at), text.size());
    add_verbatim(text.substr(0, end - at == 2 ? at : end));
    text.remove_prefix(end);
    if (end - at == 2) add_tildes(text);
  }
  add_verbatim(text);
}

void InlineText::add_tildes(std::string_view after) {
  const char before = text_.empty() ? ' ' : text_.back();
  if (tildes_ != npos && !is_space(before)) return strike_from(std::exchange(tildes_, npos));
  // "3~~5" is a range.
  if (!is_digit(before) && (after.empty() || !is_space(after.front()))) tildes_ = text_.size();
  text_ += "~~";
}

void InlineText::strike_from(std::size_t begin) {
  text_.resize(begin);
  for (std::size_t* open : {&tildes_, &struck_, &script_}) {
    if (*open >= begin) *open = npos;
  }
  has_gap_ = true;
}

void InlineText::add_tag(std::string_view html) {
  Tag tag;
  if (!next_tag(html, tag)) tag = {};  // A comment.
  if (is_listed(tag.name, "del s strike")) {
    if (!tag.closing) struck_ = std::min(struck_, text_.size());
    if (tag.closing && struck_ != npos) strike_from(struck_);
  } else if (tag.name == "sup" || tag.name == "sub") {
    close_script();
    if (!tag.closing) script_ = text_.size();
    shift_ = tag.name == "sup" ? Shift::up : Shift::down;
  } else if (tag.name == "br") {
    text_ += '\n';
  } else if (!is_listed(tag.name, formatting_tags) && !is_listed(tag.name, phrase_tags)) {
    has_gap_ = true;
  }
}

void InlineText::close_script() {
  if (script_ == npos) return;
  const std::string script = text_.substr(script_);
  for (std::size_t* open : {&tildes_, &struck_}) {
    if (*open > script_) *open = npos;
  }
  text_.resize(std::exchange(script_, npos));
  text_ += off_baseline(text_, script, shift_);
  has_gap_ = !script.empty() && is_digit(script.back());
}

void InlineText::open_emphasis(std::string_view mark) {
  // The stars of "2*3*4" and "a*b*c" multiply.
  const char before = text_.empty() ? ' ' : text_.back();
  emphasis_.push_back(is_digit(before) || (is_letter(before) && mark == "*") ? mark : "");
  text_ += emphasis_.back();
}

void InlineText::close_emphasis() {
  if (emphasis_.empty()) return;
  text_ += emphasis_.back();
  emphasis_.pop_back();
}

std::string InlineText::take() {
  close_script();
  return std::exchange(*this, {}).text_;
}

}  // namespace pith::document

#include <algorithm>

#include "base/ascii.h"
#include "document/conversation/conversation.h"
#include "document/conversation/notice.h"
#include "document/line_shape.h"
#include "document/line_words.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

constexpr std::size_t longest_formula = 48;  // Of a greeting or a sign-off.

std::string_view text_between(std::string_view text, const Line& first, const Line& last) {
  return text.substr(first.begin, last.end - first.begin);
}

/// "Hi Tom," or "Dear all".
bool is_greeting(std::string_view line) {
  if (line.size() > longest_formula) return false;
  const std::vector<std::string_view> words = words_of(line);
  if (!is_one_of(words.front(), named_list("greeting_words")) || words.size() > 5) return false;
  // "Hi, it failed." has more to say.
  return count_common_words(line.substr(words.front().size())) <= (line.ends_with(',') ? 2 : 1) &&
         (words.size() == 1 || !words.front().ends_with(',') || !ends_sentence(line));
}

/// "Best regards," or "Thanks, Ana".
bool is_sign_off(std::string_view line) {
  if (line.size() > longest_formula) return false;
  const std::size_t end = std::min(line.find_first_of(",!"), line.size());
  return is_one_of(line.substr(0, end), named_list("sign_offs")) &&
         (bare(line.substr(end)).empty() || is_name(line.substr(end + 1)));
}

/// "Sent from my phone".
bool names_the_app(std::string_view line) {
  return line.size() <= 80 && starts_with_phrase(line, named_list("mail_app_lines")) &&
         line.find(". ") == npos;
}

/// A name, a title, an address or a telephone number.
bool is_contact_line(std::string_view line) {
  if (line.size() > 160 || list_marker_size(line) > 0 || line.starts_with("P.S") ||
      line.starts_with("PS") || line.ends_with(':') || line.ends_with('?')) {
    return false;
  }
  return names_the_app(line) || count_common_words(line) <= (ends_sentence(line) ? 0 : 2);
}

class Letter {
 public:
  Letter(std::string_view text, std::span<Line* const> lines, std::string_view sender)
      : text_(text),
        lines_(lines),
        first_name_(bare(sender.substr(0, sender.find_first_of(" @")))) {}

  void mark() {
    for (const bool at_top : {true, false}) {
      while (take_notice(at_top)) {
      }
    }
    if (lines_.size() > 1 && lines_[0]->kind <= BlockKind::heading && opens_letter()) {
      mark(0, 1, Part::header);
      lines_ = lines_.subspan(1);
    }
    take_marked_signature();
    for (std::size_t first = 1; first < lines_.size(); ++first) {
      if (!starts_signature(first)) continue;
      std::size_t last = first + 1;
      while (last < std::min(lines_.size(), first + longest_signature) &&
             lines_[last]->is_plain() && is_contact_line(text(last))) {
        ++last;
      }
      if (is_signature(first, last)) mark(first, last, Part::signature);
    }
  }

 private:
  static constexpr std::size_t longest_signature = 12;  // In lines.

  std::string_view text(std::size_t index) const {
    return text_between(text_, *lines_[index], *lines_[index]);
  }

  void mark(std::size_t first, std::size_t last, Part part) {
    for (Line* line : lines_.subspan(first, last - first)) {
      if (line->part == Part::body) line->part = part;
    }
  }

  bool opens_letter() const {
    return is_greeting(text(0)) || (text(0).ends_with(',') && is_name(text(0)));
  }

  bool starts_paragraph(std::size_t index) const {
    return index == 0 || lines_[index]->after_blank || lines_[index - 1] + 1 != lines_[index] ||
           is_rule(text(index - 1)) || is_rule(text(index));
  }

  /// Takes the first paragraph, or the last, if it is a notice or a rule.
  bool take_notice(bool at_top) {
    if (lines_.empty()) return false;
    std::size_t first = at_top ? 0 : lines_.size() - 1;
    std::size_t last = first + 1;
    constexpr std::size_t longest_notice = 40;  // In lines.
    while (last - first < longest_notice && !starts_paragraph(first)) --first;
    while (last < std::min(lines_.size(), longest_notice) && !starts_paragraph(last)) ++last;
    const bool is_ruled_off = !at_top && first > 0 && is_rule(text(first - 1));
    const std::string_view paragraph = text(first, last);
    if (!is_rule(paragraph) && !(is_ruled_off && is_list_footer(paragraph))) {
      // The banner may run straight into the message, and the message into its footer.
      if (at_top) {
        last = end_of_banner(last);
      } else {
        first = start_of_footer(first);
      }
      if (first == last || last - first == lines_.size()) return false;
    }
    mark(first, last, Part::notice);
    lines_ = at_top ? lines_.subspan(last) : lines_.first(first);
    return true;
  }

  std::string_view text(std::size_t first, std::size_t last) const {
    return text_between(text_, *lines_[first], *lines_[last - 1]);
  }

  /// The end of the lines from `first` on that wraps hold together.
  std::size_t end_of_wraps(std::size_t first, std::size_t last) const {
    const auto is_wrapped = [&](std::size_t index) {
      return text(index).size() > longest_formula && !ends_sentence(text(index));
    };
    while (first + 1 < last && is_wrapped(first)) ++first;
    return first + 1;
  }

  /// Of the lines before `last`, how many are a notice.
  std::size_t end_of_banner(std::size_t last) const {
    std::size_t end = 0;
    for (std::size_t next = 0; end < last; end = next) {
      next = end_of_wraps(end, last);
      if (!has_notice_words(text(end, next))) break;
    }
    return end > 0 && is_notice(text(0, end)) ? end : 0;
  }

  /// Where a notice starts that runs to the last line, at `first` or later. Past them if none does.
  std::size_t start_of_footer(std::size_t first) const {
    const std::size_t last = lines_.size();
    for (std::size_t next = first; first < last; first = next) {
      next = end_of_wraps(first, last);
      if (has_notice_words(text(first, next)) && is_notice(text(first, last))) break;
    }
    return first;
  }

  /// A mailing list adds its name and addresses under a rule.
  static bool is_list_footer(std::string_view paragraph) {
    return paragraph.size() <= 400 && paragraph.find("://") != npos &&
           (paragraph.find('@') != npos || has_notice_words(paragraph));
  }

  /// RFC 3676, section 4.3: a line of two dashes sets a signature off. So does OpenPGP's armour.
  void take_marked_signature() {
    const std::size_t least = lines_.size() - std::min(lines_.size(), longest_signature);
    for (std::size_t index = lines_.size(); index-- > std::max<std::size_t>(least, 1);) {
      if (text(index) != "--" && text(index) != "-----BEGIN PGP SIGNATURE-----") continue;
      if (lines_.back()->end - lines_[index]->begin > 80 * longest_signature) return;
      mark(index, lines_.size(), Part::signature);
      lines_ = lines_.first(index);
    }
  }

  /// "-ana" or "Later, Ana."
  bool is_signed(std::string_view line) const {
    if (first_name_.empty() || line.size() > longest_formula) return false;
    const std::string_view name = line.substr(line.find(',') + 1);
    return equals_ignoring_case(bare(name), first_name_) && words_of(line).size() <= 2;
  }

  bool starts_signature(std::size_t index) const {
    if (!lines_[index]->is_plain()) return false;
    const std::string_view line = text(index);
    if (is_sign_off(line) || names_the_app(line) || is_signed(line)) return true;
    const std::string_view name = line.substr(0, line.find_first_of("|,<"));
    return !name.empty() && is_name(name) && is_contact_line(line) && !line.ends_with(',') &&
           !(line.ends_with('.') && name.size() > 3 && name[name.size() - 3] != ' ') &&
           lines_[index]->after_blank && !text(index - 1).ends_with(':');
  }

  /// A name may as well start a heading, an address or a list of guests.
  bool is_signature(std::size_t first, std::size_t last) const {
    const std::string_view line = text(first);
    const bool ends_message = last == lines_.size();
    if (is_sign_off(line)) return ends_message || last > first + 1 || line.find(' ') != npos;
    if (!ends_message) return false;
    bool has_contact = false;
    for (std::size_t index = first; index < last; ++index) {
      if (is_sign_off(text(index))) return false;
      has_contact =
          has_contact || text(index).find_first_of("@|+/") != npos || names_the_app(text(index));
    }
    return last == first + 1 || has_contact || is_signed(line) ||
           is_signed(line.substr(0, line.find(' ')));
  }

  std::string_view text_;
  std::span<Line* const> lines_;  // Those not yet taken.
  std::string_view first_name_;   // Of the sender, if that is known.
};

}  // namespace

void mark_letter(std::string_view text, std::span<Line* const> lines, std::string_view sender) {
  Letter(text, lines, sender).mark();
}

bool is_letter(std::string_view text, std::span<const Line> lines) {
  if (lines.size() < 2) return false;
  const auto is_after_blank = [](const Line& line) { return line.after_blank; };
  const auto second = std::find_if(lines.begin() + 1, lines.end(), is_after_blank);
  const auto last = std::find_if(lines.rbegin(), lines.rend() - 1, is_after_blank);
  if (is_notice(text_between(text, lines.front(), second[-1])) ||
      is_notice(text_between(text, *last, lines.back()))) {
    return true;
  }
  constexpr std::size_t top = 6;      // Room for a banner,
  constexpr std::size_t bottom = 24;  // and for a signature and a footer.
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (index >= top && index + bottom < lines.size()) continue;
    const std::string_view line = text_between(text, lines[index], lines[index]);
    if (!lines[index].is_plain() || line.size() > longest_formula) continue;
    const bool has_comma = line.find(',') != npos;
    if (index < top && is_greeting(line) && (has_comma || index == 0)) return true;
    if (index > 0 && ((has_comma && is_sign_off(line)) || names_the_app(line))) return true;
  }
  return false;
}

}  // namespace pith::document

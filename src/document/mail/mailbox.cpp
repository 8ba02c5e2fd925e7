#include "document/mail/mailbox.h"

#include <algorithm>

#include "base/ascii.h"

// Not GMime's reader of mailboxes, which stops at a sentence that starts with "From ". The archives
// of mailing lists leave those unescaped.

namespace pith::document {
namespace {

/// The name of the header that `line` starts, or nothing.
std::string_view header_name(std::string_view line) {
  const std::string_view name(line.begin(), std::ranges::find_if_not(line, [](char byte) {
                                return is_letter(byte) || is_digit(byte) || byte == '-' ||
                                       byte == '_' || byte == '.';
                              }));
  return line.substr(name.size()).starts_with(':') ? name : "";
}

/// A line such as "From ann@example.org Mon May  4 09:30:00 2026", with a header after it.
bool starts_with_separator(std::string_view text) {
  if (!text.starts_with("From ")) return false;
  const std::string_view line = trim(take_line(text));
  const std::size_t colon = line.rfind(':');
  // A time and a year.
  const bool has_time = colon != npos && is_digit(line[colon - 1]) &&
                        (line.find(" 19") != npos || line.find(" 20") != npos) &&
                        std::ranges::count_if(line, is_digit) >= 9;
  // Thunderbird may write no more than "From ".
  return (has_time || line == "From" || line == "From -") && !header_name(text).empty();
}

}  // namespace

bool starts_as_mail(std::string_view start) {
  if (starts_with_separator(start)) return true;
  bool in_headers = false;
  while (!start.empty()) {
    const std::string_view line = take_line(start);
    if (in_headers && !trim(line).empty() && is_space(line.front())) continue;
    const std::string name = to_lower(header_name(line));
    if (is_listed(name, "return-path delivered-to mime-version message-id") ||
        line.starts_with("Received: from ")) {
      return true;
    }
    if (name.empty()) break;
    in_headers = true;
  }
  return false;
}

std::string take_message(std::string_view& mailbox) {
  mailbox = trim_start(mailbox);
  const bool is_mailbox = mailbox.starts_with("From ") && !mailbox.starts_with("From :");
  if (is_mailbox) take_line(mailbox);
  std::string message;
  while (!mailbox.empty() && !(is_mailbox && starts_with_separator(mailbox))) {
    std::string_view line = take_line(mailbox);
    const std::size_t marks = line.find_first_not_of('>');
    if (is_mailbox && marks > 0 && marks != npos && line.substr(marks).starts_with("From ")) {
      line.remove_prefix(1);
    }
    (message += line) += '\n';
  }
  return message;
}

}  // namespace pith::document

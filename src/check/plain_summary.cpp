#include "check/plain_summary.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/strings.h"
#include "text/named_lists.h"

namespace pith::check {
namespace {

/// No mark is longer, and the limit keeps reading linear.
constexpr std::size_t longest_mark = 300;

bool is_wordy(char byte) {
  return is_letter(byte) || is_digit(byte);
}

/// Where the answer starts. Some chat templates put the opening tag in the prompt, so that only the
/// closing one is in the answer.
std::size_t end_of_thinking(std::string_view summary) {
  for (std::string_view tags = named_list("thinking_tags"); !tags.empty();) {
    const std::string_view tag = take_until(tags, ' ');
    const std::string opener = fmt::format("<{}>", tag);
    const std::size_t closer = summary.find(fmt::format("</{}>", tag));
    const bool opens = trim(summary).starts_with(opener);
    if (opens && closer == npos) return summary.size();
    if (closer != npos && (opens || summary.find(opener) > closer)) return closer + tag.size() + 3;
  }
  return 0;
}

/// The size of a mark such as "[1]", "[2, 4]", "[^3]", "[Source 1]" or "【4:0†notes】".
std::size_t citation_size(std::string_view rest) {
  if (rest.starts_with("【")) {
    const std::size_t end = rest.find("】");
    return end != npos && rest.find("†") < end ? end + 3 : 0;
  }
  const std::size_t end = rest.starts_with('[') ? rest.find(']') : npos;
  if (end == npos || (end + 1 < rest.size() && is_wordy(rest[end + 1]))) return 0;
  std::string_view inside = rest.substr(1, end - 1);
  const std::size_t first = std::min(inside.find_first_of("0123456789"), inside.size());
  const std::string word = to_lower(trim(inside.substr(0, first)));
  if (!word.empty() && !is_listed(word, named_list("citation_mark_words"))) return 0;
  inside.remove_prefix(first);
  int digits = 0;  // In a row. A year or an amount in brackets has more than two.
  for (const char byte : inside) {
    digits = is_digit(byte) ? digits + 1 : 0;
    if (digits > 2 || (digits == 0 && std::string_view(", -–").find(byte) == npos)) return 0;
  }
  return inside.empty() ? 0 : end + 1;
}

/// The size of "(https://…)", which follows the words of a link.
std::size_t target_size(std::string_view rest) {
  const std::size_t end = rest.starts_with('(') ? rest.find_first_of(") \n") : npos;
  return end != npos && rest[end] == ')' ? end + 1 : 0;
}

/// The size of a run of stars that opens or closes emphasis: not a bullet, nor the "*" of "2*3".
std::size_t emphasis_size(std::string_view rest, char before) {
  const std::size_t size = std::min(rest.find_first_not_of('*'), rest.size());
  const char after = size < rest.size() ? rest[size] : ' ';
  const bool is_between =
      (is_space(before) && is_space(after)) || (is_wordy(before) && is_wordy(after));
  return size > 3 || is_between || before == '*' ? 0 : size;
}

}  // namespace

PlainSummary::PlainSummary(std::string_view summary) : summary_(summary) {
  std::size_t link_end = npos;
  for (std::size_t at = end_of_thinking(summary); at < summary.size();) {
    const std::string_view rest = summary.substr(at, longest_mark);
    std::size_t mark = at == link_end ? 1 + target_size(rest.substr(1)) : citation_size(rest);
    if (mark > 0 && at != link_end) {
      mark += target_size(rest.substr(mark));
      if (text_.ends_with(' ')) {
        text_.pop_back();
        origins_.pop_back();
      }
    } else if (rest.starts_with('*')) {
      mark = emphasis_size(rest, at == 0 ? ' ' : summary[at - 1]);
    } else if (const std::size_t end = rest.starts_with('[') ? rest.find(']') : npos;
               end != npos && target_size(rest.substr(end + 1)) > 0) {
      link_end = at + end;
      mark = 1;
    }
    if (mark == 0) {
      text_ += summary[at];
      origins_.push_back(static_cast<std::uint32_t>(at));
    }
    at += std::max<std::size_t>(mark, 1);
  }
}

SentenceRange PlainSummary::place_of(SentenceRange range) const {
  return {origins_[range.begin], origins_[range.end - 1] + std::size_t{1}};
}

SentenceRange PlainSummary::place_with_marks(SentenceRange range) const {
  SentenceRange place = place_of(range);
  const std::size_t least = range.begin == 0 ? 0 : origins_[range.begin - 1] + 1;
  while (place.begin > least &&
         (summary_[place.begin - 1] == '*' || summary_[place.begin - 1] == '['))
    --place.begin;
  place.end = range.end < origins_.size() ? origins_[range.end] : summary_.size();
  return place;
}

std::string PlainSummary::marks_in(SentenceRange range) const {
  std::string marks;
  for (std::size_t at = range.begin + 1; at < range.end; ++at) {
    marks += SentenceRange{origins_[at - 1] + std::size_t{1}, origins_[at]}.in(summary_);
  }
  return marks;
}

}  // namespace pith::check

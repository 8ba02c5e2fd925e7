#include "document/conversation/notice.h"

#include <set>
#include <string>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/line_words.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

constexpr std::string_view notice_stems = named_list("notice_stems");
constexpr std::string_view subject_stems = named_list("notice_subject_stems");

/// The words are listed by their first letters, which cover most of their forms.
std::string stem_of(std::string_view word) {
  return to_lower(bare(word).substr(0, 6));
}

/// A quick test that most text fails.
bool mentions_mail(std::string_view text) {
  const std::string lower = to_lower(text);
  for (std::string_view stems = subject_stems; !stems.empty();) {
    if (lower.find(take_until(stems, ' ')) != npos) return true;
  }
  return false;
}

}  // namespace

bool has_notice_words(std::string_view text) {
  const std::vector<std::string_view> words = words_of(text);
  std::size_t uses = 0;
  for (const std::string_view word : words) {
    const std::string stem = stem_of(word);
    uses += is_listed(stem, notice_stems) || is_listed(stem, subject_stems) ? 1 : 0;
  }
  return uses > 0 && 8 * uses >= words.size();
}

bool is_notice(std::string_view text) {
  constexpr std::size_t longest = 2000;
  if (text.size() > longest || !mentions_mail(text)) return false;
  const std::vector<std::string_view> words = words_of(text);
  // It may open with a label, such as "CAUTION".
  bool about_itself = is_listed(stem_of(words[0]), notice_stems) &&
                      (words[0].ends_with(':') || words[0].find_first_of("aeiou") == npos);
  std::set<std::string> found;
  for (std::size_t index = 0; index < words.size(); ++index) {
    std::string stem = stem_of(words[index]);
    const auto is_pointer = [&](std::size_t back) {
      return index >= back && is_one_of(words[index - back], named_list("pointing_words"));
    };
    if (is_listed(stem, subject_stems) && (is_pointer(1) || is_pointer(2))) about_itself = true;
    if (is_listed(stem, notice_stems)) found.insert(std::move(stem));
  }
  return about_itself && found.size() >= 3 && has_notice_words(text);
}

}  // namespace pith::document

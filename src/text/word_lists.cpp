#include "text/word_lists.h"

#include <algorithm>
#include <array>
#include <vector>

#include <embedded/languages.h>

namespace pith {
namespace {

// In the order of WordRole.
constexpr std::array<std::string_view, 8> keys = {"stop",   "title",    "numbering", "abbreviation",
                                                  "speech", "ordinals", "spoken",    "backward"};

/// Removes and returns what comes before `separator`.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
  return taken;
}

}  // namespace

std::span<const WordLists> WordLists::all() {
  static const std::vector<WordLists> languages = [] {
    std::vector<std::string_view> files;
    std::string_view rest = embedded::languages;
    take_until(rest, "language ");
    while (!rest.empty()) files.push_back(take_until(rest, "\nlanguage "));
    std::vector<WordLists> lists(files.size());
    for (std::size_t index = 0; index < files.size(); ++index) {
      lists[index].code_ = take_until(files[index], " ");
      lists[index].name_ = take_until(files[index], "\n");
      lists[index].lines_ = files[index];
    }
    return lists;
  }();
  return languages;
}

const WordLists& WordLists::of(std::string_view code) {
  const auto found = std::ranges::find(all(), code, &WordLists::code);
  return found != all().end() ? *found : of("en");
}

WordRoles WordLists::roles(std::string_view word) const {
  std::call_once(indexed_, [this] {
    for_each_word([this](WordRole role, std::string_view entry) { index_[entry].add(role); });
  });
  const auto found = index_.find(word);
  return found == index_.end() ? WordRoles() : found->second;
}

void WordLists::for_each_word(const std::function<void(WordRole, std::string_view)>& visit) const {
  for (std::string_view rest = lines_; !rest.empty();) {
    std::string_view line = take_until(rest, "\n");
    const auto role = std::ranges::find(keys, take_until(line, " ")) - keys.begin();
    while (!line.empty()) visit(static_cast<WordRole>(role), take_until(line, " "));
  }
}

}  // namespace pith

#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace pith::summarizing {

/// The distinct stems of a text, without English stop words.
class ContentWords {
 public:
  explicit ContentWords(std::string_view text);

  std::size_t size() const { return hashes_.size(); }
  /// The share of these that `other` has too; 1 if there are none.
  double share_in(const ContentWords& other) const;

 private:
  std::vector<std::size_t> hashes_;  // Sorted.
};

}  // namespace pith::summarizing

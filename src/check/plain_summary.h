#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/sentences.h"

namespace pith::check {

/// A summary without what a chat model writes round its words: the thinking before the answer,
/// emphasis, the targets of links, and citation marks. It knows where each byte came from.
class PlainSummary {
 public:
  /// It refers to `summary`.
  explicit PlainSummary(std::string_view summary);

  const std::string& text() const { return text_; }

  /// Where a range of text() stands in the summary. It must not be empty.
  SentenceRange place_of(SentenceRange range) const;
  /// The same with the marks that cling to its ends.
  SentenceRange place_with_marks(SentenceRange range) const;
  /// What was left out between the range's bytes.
  std::string marks_in(SentenceRange range) const;

 private:
  std::string_view summary_;
  std::string text_;
  std::vector<std::uint32_t> origins_;  // By byte of text_.
};

}  // namespace pith::check

#pragma once

#include <cstddef>
#include <string_view>

#include "text/sentence_marks.h"
#include "text/word_lists.h"

namespace pith {

/// Decides which end marks of one text end a sentence.
class SentenceRules {
 public:
  SentenceRules(std::string_view text, const WordLists& lists);

  /// `begin` is where the current sentence began.
  bool ends_sentence(const EndCandidate& candidate, std::size_t begin) const;

  /// Whether the word before the mark needs more to follow, as "Dr." does.
  bool follows_title(const EndCandidate& candidate) const;

 private:
  bool ends_without_space(const EndCandidate& candidate) const;
  bool ends_at_period(const EndCandidate& candidate) const;
  bool ends_at_exclamation(const EndCandidate& candidate, std::size_t begin) const;
  bool is_in_aside(const EndCandidate& candidate, std::size_t begin) const;
  bool precedes_opening_word(const EndCandidate& candidate) const;
  bool precedes_speaker(const EndCandidate& candidate) const;
  /// Whether the text around has no capitals, so that their absence says nothing.
  bool is_in_lower_case(const EndCandidate& candidate) const;
  WordRoles roles(std::string_view word) const { return lists_.roles(fold_word(word)); }

  std::string_view text_;
  const WordLists& lists_;
};

}  // namespace pith

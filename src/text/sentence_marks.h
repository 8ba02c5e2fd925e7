#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "text/code_points.h"

namespace pith {

enum class MarkKind {
  period,
  ellipsis,
  exclamation,  // Or a question mark.
  full_stop,    // A mark that has no other use, such as 。 or ।
};

/// The kind of a character that Unicode's sentence-break property lets end a sentence.
std::optional<MarkKind> mark_kind(char32_t character);

/// A place where a sentence may end, and what stands on both sides of it.
struct EndCandidate {
  MarkKind kind = MarkKind::period;
  std::size_t mark = 0;  // The first end mark.
  std::size_t end = 0;   // After the marks and their closing quotes, brackets and footnotes.
  std::size_t next = 0;  // The first character after `end` that is not white space.

  std::string_view word;  // Before the mark, inner full stops included: "U.S".
  bool detached = false;  // A space precedes the mark, as in tokenized text.
  bool quoted = false;    // A closing quote follows the mark.
  bool bracketed = false;
  bool at_line_end = false;

  std::string_view next_word;                      // After any opening quotes and brackets.
  CharacterKind next_kind = CharacterKind::other;  // Of the first character of `next_word`.
};

/// Reads around the end mark at `mark`. `in_quotes` says that a straight double quote is open.
EndCandidate read_candidate(std::string_view text, std::size_t mark, bool in_quotes);

/// Whether a stop, a comma or the line's end comes next, so that a quote here can only close.
bool precedes_punctuation(std::string_view text, std::size_t position);

bool is_opening_bracket(char32_t character);
bool is_closing_bracket(char32_t character);

}  // namespace pith

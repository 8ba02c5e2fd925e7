#include "text/sentence_marks.h"

#include <algorithm>

#include <unicode/uchar.h>

namespace pith {
namespace {

// No rule looks further than this, which keeps the time linear.
constexpr std::size_t reach = 48;

bool is_quote(char32_t character) {
  return is_among(character, U"\"'`“”„‘’‚«»‹›");
}

bool is_digit(char32_t character) {
  return kind_of(character) == CharacterKind::digit;
}

bool is_inline_space(char32_t character) {
  return character != '\n' && character != '\r' && is_blank(character);
}

/// Reads a run of marks such as "?!", "..." or ". . .".
void read_marks(std::string_view text, EndCandidate& candidate) {
  int dots = 0;
  std::size_t position = candidate.mark;
  for (;;) {
    const auto [value, size] = code_point_at(text, position);
    const std::optional<MarkKind> kind = mark_kind(value);
    if (!kind) break;
    if (*kind == MarkKind::period) ++dots;
    candidate.kind =
        std::max(candidate.kind, dots > 1 ? std::max(*kind, MarkKind::ellipsis) : *kind);
    candidate.end = position += size;
    const bool spaced_dot = value == '.' && text.substr(position).starts_with(" .") &&
                            !is_alphanumeric(code_point_at(text, position + 2).value);
    if (spaced_dot) ++position;
  }
  const std::string_view marks = text.substr(candidate.mark, candidate.end - candidate.mark);
  // Tokenizers add a full stop to a line that already ends in one.
  if (marks == ". .") candidate.kind = MarkKind::period;
  // In "done. . . . Next" the first dot ends a sentence, and an omission opens the next.
  if (marks == ". . . ." && !candidate.detached && text.substr(candidate.end).starts_with(' ')) {
    candidate.kind = MarkKind::period;
    candidate.end = candidate.mark + 1;
  }
}

void read_closers(std::string_view text, bool in_quotes, EndCandidate& candidate) {
  for (;;) {
    const std::size_t position = skip_while(text, candidate.end, is_inline_space);
    auto [value, size] = code_point_at(text, position);
    if (text.substr(position).starts_with("''")) value = U'”', size = 2;
    const char32_t after = code_point_at(text, position + size).value;
    const bool attached = position == candidate.end;
    const bool alone = !is_alphanumeric(after);
    bool closes = false;
    if (is_closing_bracket(value)) {
      closes = candidate.bracketed = true;
    } else if (value == '"') {
      closes = attached
                   ? in_quotes || alone
                   : (in_quotes && is_blank(after)) || precedes_punctuation(text, position + size);
      in_quotes = false;
    } else if (is_among(value, U"”’»›")) {
      closes = alone || (attached && is_unspaced(after));
    } else {
      closes = attached && alone && (is_quote(value) || value == '*' || value == '_') &&
               candidate.kind != MarkKind::full_stop;
    }
    if (!closes) return;
    candidate.quoted |= is_quote(value);
    candidate.end = position + size;
  }
}

/// The end of one footnote mark at `position`: "[3]", "[citation needed]", "²" or a bare "12".
/// An emoticon trails a sentence in the same way.
std::size_t skip_footnote(std::string_view text, std::size_t position, const EndCandidate& at) {
  const auto opens_sentence = [&](std::size_t end) {
    const std::size_t next = skip_while(text, end, is_blank);
    return next > end && is_capital(code_point_at(text, next).value);
  };
  const std::string_view near = text.substr(position, reach / 2);
  for (const std::string_view face : {" :)", " :-)", " ;)", " ;-)", " :(", " :-("}) {
    if (near.starts_with(face)) return position + face.size();
  }
  const std::size_t close = near.find(']');
  if (near.starts_with('[') && close != std::string_view::npos) return position + close + 1;
  if (near.starts_with(" [") && close != std::string_view::npos &&
      near.find_first_not_of("0123456789,- ", 2) == close &&
      (opens_sentence(position + close + 1) || position + close + 1 == text.size())) {
    return position + close + 1;
  }
  const std::size_t digits = skip_while(near, 0, is_digit);
  const bool after_word = at.word.size() > 3 && std::ranges::all_of(at.word, [](char letter) {
                            return letter >= 'a' && letter <= 'z';
                          });
  if (digits > 0 && digits <= 3 && (after_word || at.quoted) && opens_sentence(position + digits)) {
    return position + digits;
  }
  return skip_while(text, position,
                    [](char32_t mark) { return mark > 0x7F && is_among(mark, U"⁰¹²³⁴⁵⁶⁷⁸⁹†‡"); });
}

void read_word_before(std::string_view text, EndCandidate& candidate) {
  const std::size_t start = candidate.mark - std::min(candidate.mark, reach);
  const std::string_view near = text.substr(start, candidate.mark - start);
  const std::size_t end = skip_back_while(near, near.size(), is_blank);
  candidate.detached = end < near.size();
  std::size_t begin = skip_back_while(near, end, [](char32_t character) {
    return is_alphanumeric(character) || is_among(character, U".°'’&");
  });
  begin = skip_while(near.substr(0, end), begin, std::not_fn(is_alphanumeric));
  candidate.word = near.substr(begin, end - begin);
}

void read_word_after(std::string_view text, EndCandidate& candidate) {
  candidate.next = skip_while(text, candidate.end, is_blank);
  const std::string_view gap = text.substr(candidate.end, candidate.next - candidate.end);
  candidate.at_line_end = gap.find_first_of("\r\n") != std::string_view::npos;
  const std::string_view near = text.substr(candidate.next, reach);
  const std::size_t begin = skip_while(near, 0, [](char32_t character) {
    return !is_alphanumeric(character) &&
           (is_blank(character) || is_quote(character) || is_opening_bracket(character) ||
            is_among(character, U"¿¡-–—$€£¥"));
  });
  candidate.next_word = near.substr(begin, skip_while(near, begin, is_alphanumeric) - begin);
  candidate.next_kind = kind_of(code_point_at(near, begin).value);
}

}  // namespace

std::optional<MarkKind> mark_kind(char32_t character) {
  if (character == '.') return MarkKind::period;
  if (character == '!' || character == '?') return MarkKind::exclamation;
  if (character < 0x80) return std::nullopt;
  if (character == U'…') return MarkKind::ellipsis;
  switch (u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_SENTENCE_BREAK)) {
    case U_SB_ATERM:
      return MarkKind::period;
    case U_SB_STERM:
      return MarkKind::full_stop;
    default:
      return std::nullopt;
  }
}

bool precedes_punctuation(std::string_view text, std::size_t position) {
  const char32_t next = code_point_at(text, skip_while(text, position, is_inline_space)).value;
  return next == 0 || (is_among(next, U".,;\r\n") &&
                       text.substr(position, 4).find("..") == std::string_view::npos);
}

bool is_opening_bracket(char32_t character) {
  return u_charType(static_cast<UChar32>(character)) == U_START_PUNCTUATION && !is_quote(character);
}

bool is_closing_bracket(char32_t character) {
  return u_charType(static_cast<UChar32>(character)) == U_END_PUNCTUATION;
}

EndCandidate read_candidate(std::string_view text, std::size_t mark, bool in_quotes) {
  EndCandidate candidate;
  candidate.mark = mark;
  read_word_before(text, candidate);
  read_marks(text, candidate);
  read_closers(text, in_quotes, candidate);
  for (std::size_t end = 0;
       (end = skip_footnote(text, candidate.end, candidate)) > candidate.end;) {
    candidate.end = end;
  }
  read_word_after(text, candidate);
  return candidate;
}

}  // namespace pith

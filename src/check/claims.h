#pragma once

#include <string>
#include <vector>

#include "check/facts/source_text.h"
#include "text/sentences.h"

namespace pith::check {

struct ClaimPlace {
  enum class Kind {
    sentence,  ///< The only kind that a source sentence may replace.
    heading,
    row,   ///< Of a table.
    line,  ///< Of code.
    /// A short heading or a column's name, which is read with what stands under it; or a sign-off.
    /// It is a claim of its own only if the source lacks a number in it.
    label,
    subject  ///< What a preamble such as "Here is a summary of ...:" says that it is about.
  };

  SentenceRange range;
  Kind kind = Kind::sentence;
  /// The label or lead-in that it stands under, or its table's header. It may be empty.
  std::string_view lead{};

  bool is_title() const { return kind == Kind::heading || kind == Kind::label; }
};

/// The parts of a summary that may assert something, without their bullets. They refer to
/// `summary`.
std::vector<ClaimPlace> find_claims(const std::string& summary, Dictionary& dictionary);

/// Whether a subject asserts nothing: it is one common word, or stands so in the source.
bool is_mere_subject(std::string_view subject, const SourceText& source);

}  // namespace pith::check

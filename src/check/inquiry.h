#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "check/entailment.h"
#include "check/source_text.h"
#include "pith/check.h"
#include "text/sentences.h"

namespace pith::check {

/// A claim on its way to a verdict.
struct Inquiry {
  Claim claim;
  /// What to ask the model; nothing if there is no need, or no model for it.
  std::optional<Pair> question{};
};

/// The names, numbers and dates that a sentence asserts, in order.
std::vector<Fact> find_facts(const Phrase& phrase, SourceText& source);
bool is_missing(const Phrase& phrase, const Fact& fact, SourceText& source);

/// Where a fact stands in its sentence, with a currency's sign before it.
SentenceRange range_of(const Phrase& phrase, const Fact& fact);

/// All that needs no model: the sentence's evidence, its spans and its signals. `text` has words,
/// and starts at `offset` in the summary. With a `model`, it also prepares the question.
Inquiry inquire(std::string_view text, std::size_t offset, SourceText& source,
                std::optional<Entailment::Kind> model);

}  // namespace pith::check

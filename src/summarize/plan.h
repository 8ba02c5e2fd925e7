#pragma once

#include <cstddef>
#include <vector>

#include "summarize/passages.h"

namespace pith::summarizing {

/// The length of a summary when none is asked for. 0 leaves it to the model.
std::size_t default_words(std::size_t source_words);

/// How many passes, of `usual` words each, give a choice of sentences for a summary of `words`.
std::size_t passes_for(std::size_t words, std::size_t usual);

/// How many words of selected text to give a pass that writes `usual` words.
std::size_t words_to_read(std::size_t usual);

/// The passages from the start that fit in `room` tokens, and at least one.
Passages first_within(Passages passages, std::size_t room);

/// The `key` passages, and as much of the start of `all` as fits in `room` tokens beside them.
std::vector<Passage> opening_and(Passages key, Passages all, std::size_t room);

}  // namespace pith::summarizing

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pith::summarizing {

/// A line without what a transcript adds to speech, which a model would copy: marks such as
/// "{vocalsound}" and "[Music]", fillers such as "um", and stutters.
std::string without_noise(std::string_view line);

/// What a chat model's answer says, in plain lines: without a preamble such as "Here is a
/// summary:", headings, bullets, emphasis, and an offer of more help at its end. If it was `cut` at
/// a limit, its last line has no line feed.
std::string substance_of(std::string_view answer, bool cut);

/// A model's text as sentences that are fit to print: capitalized, and with no space before their
/// punctuation. A line break ends a sentence. If the text was `cut` at a limit, an unfinished last
/// sentence is left out.
std::vector<std::string> tidy_sentences(std::string_view text, bool cut);

/// The same sentences just as they were written. An unfinished one is kept if it is the only one.
std::vector<std::string> written_sentences(std::string_view text, bool cut);

/// The sentence with a full stop, unless it has an end mark.
std::string with_end_mark(std::string sentence);

/// What a model wrote from `source`, with the source's capitals, and without the sentences that no
/// reader should get: broken ones, repeats, and boilerplate that the model learned elsewhere.
std::vector<std::string> drop_broken(const std::vector<std::string>& sentences,
                                     std::string_view source);

/// Leaves out exact repeats. No more is dropped after a user's own instruction, which may ask for
/// anything.
std::vector<std::string> drop_repeats(std::vector<std::string> sentences);

/// Leaves out the sentences that take much of their content from `examples` alone.
std::vector<std::string> drop_borrowed(std::vector<std::string> sentences, std::string_view source,
                                       std::string_view examples);

}  // namespace pith::summarizing

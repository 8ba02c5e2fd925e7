#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pith::summarizing {

/// What a model wrote from `source`, with the source's capitals, and without the sentences that no
/// reader should get: broken ones, repeats, and boilerplate that the model learned elsewhere.
std::vector<std::string> screen_sentences(const std::vector<std::string>& sentences,
                                          std::string_view source);

/// The only screen for what a user's own instruction brought, which may be anything.
std::vector<std::string> without_repeats(std::vector<std::string> sentences);

/// Leaves out the sentences that take over a fifth of their content from `examples` alone.
std::vector<std::string> without_borrowed(std::vector<std::string> sentences,
                                          std::string_view source, std::string_view examples);

}  // namespace pith::summarizing

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pith::summarizing {

/// What a model wrote from `source`, with the source's capitals, and without the sentences that no
/// reader should get: broken ones, repeats, and boilerplate that the model learned elsewhere.
std::vector<std::string> screen_sentences(const std::vector<std::string>& sentences,
                                          std::string_view source);

}  // namespace pith::summarizing

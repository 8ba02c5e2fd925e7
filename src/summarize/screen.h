#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pith::summarizing {

/// What a model wrote from `source`, without the sentences that no reader should get: broken ones,
/// repeats, and boilerplate that the model learned and the source lacks.
std::vector<std::string> screen_sentences(std::vector<std::string> sentences,
                                          std::string_view source);

}  // namespace pith::summarizing

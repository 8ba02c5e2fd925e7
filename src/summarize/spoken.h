#pragma once

#include <string>
#include <string_view>

namespace pith::summarizing {

/// A line without what a transcript adds to speech, which a model would copy: marks such as
/// "{vocalsound}" and "[Music]", fillers such as "um", and stutters.
std::string without_noise(std::string_view line);

}  // namespace pith::summarizing

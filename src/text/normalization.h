#pragma once

#include <string>
#include <string_view>

#include <unicode/normalizer2.h>

namespace pith::text {

/// `text` in the normal form that `form` gives, such as icu::Normalizer2::getNFCInstance. To keep
/// the time linear, a run of over a hundred marks, which no language has, is ordered in parts.
std::string normalized(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&));

}  // namespace pith::text

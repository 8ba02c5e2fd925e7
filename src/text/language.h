#pragma once

#include <string>
#include <string_view>

namespace pith {

/// The ISO 639-1 code of the language that most of `text` is in, judged from a sample by its
/// script and its function words. Empty if nothing tells.
std::string_view detect_language(std::string_view text);

/// The ISO 639-1 code for "de", "DE", "de-AT" or "german". Throws if it is none.
std::string language_code(std::string_view name);

/// "German" for "de". A code that has no word lists comes back as it is.
std::string_view language_name(std::string_view code);

}  // namespace pith

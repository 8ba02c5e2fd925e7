#pragma once

#include <string>
#include <string_view>

namespace pith::summarizing {

/// What a chat model's answer says, in plain lines: without a preamble such as "Here is a
/// summary:", headings, bullets, emphasis, and an offer of more help at its end. If it was `cut` at
/// a limit, its last line has no line feed.
std::string substance_of(std::string_view answer, bool cut);

}  // namespace pith::summarizing

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// A PDF holds Arabic and Hebrew as they are drawn, from left to right.

namespace pith::document::pdf {

/// How many more letters of `text` are written from right to left than the other way.
std::ptrdiff_t right_to_left_margin(std::string_view text);

/// A drawn line in the order in which it was written, with Arabic's joined shapes as plain letters.
/// `right_to_left` is the direction of its page.
std::string in_reading_order(std::string_view drawn, bool right_to_left);

}  // namespace pith::document::pdf

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pith::document {

enum class Shift : std::uint8_t { none, up, down };

/// How to write a superscript or subscript after `before` in plain text, so that the two make no
/// new number or word: "10^6", "m²", "CO₂", "x_i", but "1st".
std::string off_baseline(std::string_view before, std::string_view script, Shift shift);

}  // namespace pith::document

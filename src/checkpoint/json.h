#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "pith/error.h"

namespace pith::checkpoint {

/// Whether more than `most` of a JSON text's brackets are ever open at once.
inline bool is_nested_deeper(std::string_view text, int most) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size() && depth >= 0 && depth <= most; ++at) {
    const char byte = text[at];
    if (byte == '\\') ++at;
    if (byte == '"') quoted = !quoted;
    if (!quoted && (byte == '[' || byte == '{')) ++depth;
    if (!quoted && (byte == ']' || byte == '}')) --depth;
  }
  return depth > most;
}

/// Parses a JSON object that came from `place`.
inline nlohmann::json parse_object(std::string_view text, const std::string& place) {
  // Parsed JSON takes up to 30 times its size.
  if (text.size() > 8'000'000) throw Error(place + ": the JSON is longer than 8 MB");
  // Copying or printing a value recurses, so depth is bounded here. The parser's own callback could
  // do that, but makes its time grow with the square of the number of objects.
  if (is_nested_deeper(text, 64)) throw Error(place + ": the JSON is nested more than 64 deep");
  try {
    nlohmann::json value = nlohmann::json::parse(text);
    if (!value.is_object()) throw Error(place + ": expected a JSON object");
    return value;
  } catch (const nlohmann::json::parse_error& error) {
    throw Error(place + ": not valid JSON at byte " + std::to_string(error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    throw Error(place + ": the JSON holds a number that is too large");
  }
}

}  // namespace pith::checkpoint

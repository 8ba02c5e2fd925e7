#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "pith/error.h"

namespace pith::checkpoint {

/// Parses a JSON object that came from `place`.
inline nlohmann::json parse_object(std::string_view text, const std::string& place) {
  // Copying or printing a value recurses, so depth is bounded here.
  const auto limit_depth = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    if (depth > 64) throw Error(place + ": the JSON is nested more than 64 deep");
    return true;
  };
  try {
    nlohmann::json value = nlohmann::json::parse(text, limit_depth);
    if (!value.is_object()) throw Error(place + ": expected a JSON object");
    return value;
  } catch (const nlohmann::json::parse_error& error) {
    throw Error(place + ": not valid JSON at byte " + std::to_string(error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    throw Error(place + ": the JSON holds a number that is too large");
  }
}

}  // namespace pith::checkpoint

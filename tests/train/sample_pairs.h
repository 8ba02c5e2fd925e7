#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "pith/train.h"
#include "support/support.h"

namespace pith::test {

/// Notes whose summary is where they are about, in lower case and with no full stop.
inline std::vector<TrainPair> notes(std::size_t count) {
  const std::vector<std::string> places{"pier", "road", "museum", "wall"};
  std::vector<TrainPair> pairs;
  for (std::size_t index = 0; index < count; ++index) {
    const std::string& place = places[index % places.size()];
    pairs.push_back({{fmt::format("The {} is closed for {} days.", place, index + 2)},
                     {index % 2 == 0 ? place : "the " + place}});
  }
  return pairs;
}

inline std::string as_records(const std::vector<TrainPair>& pairs) {
  std::string lines;
  for (const TrainPair& pair : pairs) {
    lines +=
        nlohmann::json{{"document", pair.documents[0]}, {"summary", pair.references[0]}}.dump() +
        '\n';
  }
  return lines;
}

inline std::string tiny_path(const std::string& model) {
  return source_path("tests/fixtures/models") / model;
}

inline nlohmann::json read_json(const std::filesystem::path& path) {
  return nlohmann::json::parse(read_file(path));
}

}  // namespace pith::test

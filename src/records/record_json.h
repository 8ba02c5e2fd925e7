#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pith/records.h"

namespace pith::records {

/// What a command adds to a record.
struct Additions {
  std::string_view output_field;  ///< Empty: there is no prediction.
  std::string_view prediction;
  std::string_view pith;  ///< A JSON object, or empty.
  /// Whether the members of a `pith` that the record has already stay, beside the new ones.
  bool merge_pith = false;
};

/// The record as one line of JSON, with its line feed. Its own fields keep their bytes and order,
/// except those that the additions replace.
std::string record_json(const Record& record, const Additions& additions);

/// The name of a field whose content the additions would replace, other than pith's own object.
std::optional<std::string> endangered_field(const Record& record, std::string_view output_field);

/// One JSON object with the members of both. A new member replaces an old one of its name.
std::string merge_objects(std::string_view old_object, std::string_view new_object);

}  // namespace pith::records

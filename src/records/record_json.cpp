#include "records/record_json.h"

#include <algorithm>

#include "base/ascii.h"
#include "json/scanner.h"
#include "json/writer.h"

namespace pith::records {
namespace {

bool has_name(std::string_view json, const JsonMember& member, std::string_view name) {
  return !name.empty() && equals_ignoring_case(json_string(member.key(json)), name);
}

bool is_pith(std::string_view json, const JsonMember& member) {
  return member.key(json) == "\"pith\"";
}

/// The names and texts of the fields that stand for a file or a line.
std::vector<std::pair<std::string_view, std::string_view>> implied_fields(const Record& record) {
  std::vector<std::pair<std::string_view, std::string_view>> fields;
  if (record.kind() == Record::Kind::document) fields.emplace_back("id", record.origin().name);
  if (record.kind() != Record::Kind::fields && !record.error()) {
    fields.emplace_back("document", record.content());
  }
  return fields;
}

/// Line breaks in checked JSON stand between tokens, so they can go with the indent after them.
std::string on_one_line(std::string json) {
  if (json.find('\n') == npos && json.find('\r') == npos) return json;
  std::string line;
  for (std::string_view rest = json; !rest.empty();) line += trim(take_line(rest));
  return line;
}

}  // namespace

std::string merge_objects(std::string_view old_object, std::string_view new_object) {
  const std::vector<JsonMember> new_members = json_members(new_object);
  JsonWriter merged;
  merged.begin_object();
  const auto copy = [&](std::string_view json, const JsonMember& member) {
    merged.raw(json.substr(member.key_begin, member.value_end - member.key_begin));
  };
  for (const JsonMember& member : json_members(old_object)) {
    const auto replaces = [&](const JsonMember& other) {
      return other.key(new_object) == member.key(old_object);
    };
    if (std::ranges::none_of(new_members, replaces)) copy(old_object, member);
  }
  for (const JsonMember& member : new_members) copy(new_object, member);
  return merged.end_object().take();
}

std::string record_json(const Record& record, const Additions& additions) {
  const std::string_view content = record.content();
  std::string json = "{";
  json.reserve(content.size() + additions.prediction.size() + additions.pith.size() + 64);
  const auto add_key = [&](std::string_view name) {
    if (json.size() > 1) json += ',';
    append_json_string(json, name);
    json += ':';
  };
  for (const auto& [name, text] : implied_fields(record)) {
    if (equals_ignoring_case(name, additions.output_field)) continue;
    add_key(name);
    append_json_string(json, text);
  }

  std::string pith(additions.pith);
  std::size_t previous_end = 1;
  for (const JsonMember& member : record.members()) {
    const std::string_view value = member.value(content);
    // What stands before a member goes with it, so that an untouched record keeps its spacing.
    std::string_view piece = content.substr(previous_end, member.value_end - previous_end);
    if (json.size() == 1 && previous_end > 1) piece.remove_prefix(member.key_begin - previous_end);
    previous_end = member.value_end;
    if (is_pith(content, member) && !(additions.merge_pith && pith.empty())) {
      if (additions.merge_pith && value.starts_with('{')) pith = merge_objects(value, pith);
    } else if (!has_name(content, member, additions.output_field)) {
      json += piece;
    }
  }

  if (!additions.output_field.empty()) {
    add_key(additions.output_field);
    append_json_string(json, additions.prediction);
  }
  if (!pith.empty()) {
    add_key("pith");
    json += pith;
  }
  json = on_one_line(std::move(json));
  json += "}\n";
  return json;
}

std::optional<std::string> endangered_field(const Record& record, std::string_view output_field) {
  const std::string_view content = record.content();
  for (const auto& [name, text] : implied_fields(record)) {
    if (equals_ignoring_case(name, output_field)) return std::string(name);
  }
  for (const JsonMember& member : record.members()) {
    const std::string_view value = member.value(content);
    if (value == "null" || value == "\"\"") continue;
    if (has_name(content, member, output_field) ||
        (is_pith(content, member) && !value.starts_with('{'))) {
      return json_string(member.key(content));
    }
  }
  return std::nullopt;
}

}  // namespace pith::records

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/failure.h"
#include "base/strings.h"
#include "document/markup.h"
#include "json/scanner.h"
#include "records/fields.h"
#include "records/format.h"
#include "records/read_document.h"
#include "text/encoding.h"

namespace pith {
namespace {

struct RoleNames {
  std::string_view noun;
  std::array<std::string_view, 5> usual;
  std::string_view option;
  std::string InputOptions::*chosen;
};

// In the order of FieldRole.
constexpr std::array<RoleNames, 4> roles = {{
    {"document",
     {"document", "article", "text", "documents"},
     "text_field",
     &InputOptions::text_field},
    {"candidate", {"prediction", "candidate"}, "candidate_field", &InputOptions::candidate_field},
    {"reference",
     {"reference", "references", "summary", "summaries", "highlights"},
     "reference_field",
     &InputOptions::reference_field},
    {"id", {"id"}, "id_field", &InputOptions::id_field},
}};

const RoleNames& names_of(FieldRole role) {
  return roles[static_cast<std::size_t>(role)];
}

bool is_usual(std::string_view name, const RoleNames& names) {
  return !name.empty() && std::ranges::any_of(names.usual, [&](std::string_view usual) {
    return equals_ignoring_case(name, usual);
  });
}

/// The value at a dotted path. A name may itself hold dots, and its exact case is preferred.
std::optional<std::string_view> descend(std::string_view json,
                                        const std::vector<JsonMember>& members,
                                        std::string_view path) {
  std::optional<std::string_view> found;
  for (std::size_t index = 0; index < members.size(); ++index) {
    const std::string name =
        json.starts_with('[') ? std::to_string(index) : json_string(members[index].key(json));
    const std::string_view value = members[index].value(json);
    if (name == path) return value;
    if (found || !equals_ignoring_case(name, path.substr(0, name.size()))) continue;
    if (name.size() == path.size()) {
      found = value;
    } else if (path[name.size()] == '.') {
      found = descend(value, json_members(value), path.substr(name.size() + 1));
    }
  }
  return found;
}

std::string_view json_kind(std::string_view json) {
  if (json.starts_with('{')) return "an object";
  if (json.starts_with('[')) return "a list";
  return is_listed(json, "null true false NaN") ? json : "a number";
}

std::string list_names(std::string_view json, const std::vector<JsonMember>& members) {
  constexpr std::size_t shown = 30;
  std::string list;
  for (std::size_t index = 0; index < std::min(members.size(), shown); ++index) {
    append_part(list, ", ", fmt::format("{:.80}", members[index].key(json)));
  }
  return members.empty() ? "none" : members.size() > shown ? list + ", ..." : list;
}

}  // namespace

bool records::is_known_field(std::string_view name, const InputOptions& options) {
  return !name.empty() && std::ranges::any_of(roles, [&](const RoleNames& names) {
    const std::string_view chosen = options.*names.chosen;
    return is_usual(name, names) || equals_ignoring_case(name, chosen) ||
           equals_ignoring_case(name, chosen.substr(0, chosen.find('.')));
  });
}

bool records::is_list_field(std::string_view name) {
  return is_listed(to_lower(name), "documents references summaries highlights");
}

Record::Record(std::shared_ptr<const RecordOrigin> origin, std::size_t line, Kind kind,
               std::string content)
    : origin_(std::move(origin)), line_(line), kind_(kind), content_(std::move(content)) {}

Record::Record(std::shared_ptr<const RecordOrigin> origin, std::size_t line, Kind kind,
               const Error& error, std::string content)
    : Record(std::move(origin), line, kind, std::move(content)) {
  parsed_ = true;
  error_ = error.at(place());
}

std::string Record::place() const {
  const std::string name = origin_->name == "-" ? "standard input" : origin_->name;
  return line_ == 0 ? name : fmt::format("{}:{}", name, line_);
}

std::string Record::name() const {
  try {
    return id().value_or(place());
  } catch (const Error&) {
    return place();
  }
}

void Record::fail(const std::string& problem, const std::string& remedy) const {
  throw Error(problem, remedy).at(place());
}

void Record::check_encoding() const {
  const std::size_t invalid = origin_->format == Format::html
                                  ? document::find_invalid_html(content_)
                                  : text::find_invalid_utf8(content_);
  if (invalid == npos) return;
  std::string where;
  if (kind_ == Kind::document) {
    const std::string_view before = std::string_view(content_).substr(0, invalid);
    where = fmt::format(" at line {}, byte {}", std::ranges::count(before, '\n') + 1,
                        invalid - before.rfind('\n'));
  }
  throw Error(fmt::format("the text is not valid {}{}", origin_->encoding, where),
              "name the file's encoding with `encoding`, such as windows-1252");
}

void Record::parse() const {
  if (std::exchange(parsed_, true)) return;
  const std::optional<Error> error = failure_of([this] {
    if (records::needs_utf8(origin_->format)) check_encoding();
    if (kind_ == Kind::fields) {
      std::vector<JsonMember> members = json_members(content_);
      if (content_.starts_with('{')) {
        members_ = std::move(members);
      } else if (content_.starts_with('"')) {
        content_ = json_string(content_);
        kind_ = Kind::line;
      } else {
        throw Error(fmt::format("expected a JSON object, found {}", json_kind(content_)));
      }
    } else if (kind_ == Kind::document && origin_->format != Format::text) {
      Document document = parse_document(std::move(content_), origin_->format);
      content_ = std::move(document.text);
      blocks_ = std::move(document.blocks);
      turns_ = std::move(document.turns);
    }
  });
  if (!error) return;
  error_ = error->at(place());
  if (kind_ == Kind::document) content_.clear();
}

const std::optional<Error>& Record::error() const {
  parse();
  return error_;
}

void Record::require_sound() const {
  parse();
  if (error_) throw Error(*error_);
}

std::string_view Record::content() const {
  parse();
  return content_;
}

const std::vector<JsonMember>& Record::members() const {
  parse();
  return members_;
}

std::optional<std::string_view> Record::find(std::string_view path) const {
  require_sound();
  return descend(content_, members_, path);
}

std::vector<Record::Field> Record::fields_for(FieldRole role) const {
  require_sound();
  const RoleNames& names = names_of(role);
  const std::string& chosen = origin_->options.*names.chosen;
  std::vector<Field> fields;
  if (!chosen.empty()) {
    if (const auto value = find(chosen)) fields.push_back({chosen, *value});
    return fields;
  }
  for (const JsonMember& member : members_) {
    const std::string_view key = member.key(content_);
    const std::string_view name = trim(key.substr(1, key.size() - 2));
    if (is_usual(name, names)) fields.push_back({name, member.value(content_)});
  }
  return fields;
}

Record::Field Record::field_for(FieldRole role) const {
  const std::vector<Field> fields = fields_for(role);
  if (fields.size() == 1) return fields.front();
  const RoleNames& names = names_of(role);
  const std::string& chosen = origin_->options.*names.chosen;
  std::string problem = fmt::format("there is no field \"{}\"", chosen);
  if (!fields.empty()) {
    problem = fmt::format("both \"{}\" and \"{}\" could be the {}", fields[0].name, fields[1].name,
                          names.noun);
  } else if (chosen.empty()) {
    const std::span usual(names.usual.begin(), std::ranges::find(names.usual, ""));
    problem = fmt::format("there is no {} field ({})", names.noun, joined(usual, ", "));
  }
  fail(fmt::format("{}; the fields are {}", problem, list_names(content_, members_)),
       fmt::format("choose one with `{}`", names.option));
}

bool Record::has(FieldRole role) const {
  require_sound();
  return kind_ == Kind::fields ? !fields_for(role).empty() : role != FieldRole::id;
}

std::vector<std::string> Record::texts(FieldRole role) const {
  require_sound();
  std::vector<std::string> texts;
  if (kind_ != Kind::fields) {
    texts.push_back(content_);
    return texts;
  }
  if (role == FieldRole::candidate) {
    const auto failure = find("pith.error");
    if (failure && failure->starts_with('"')) {
      fail(fmt::format("this record failed in an earlier run: {}", json_string(*failure)));
    }
  }
  const Field field = field_for(role);
  const auto add = [&](std::string_view value) {
    if (!value.starts_with('"')) {
      fail(fmt::format("the field \"{}\" holds {}; expected text", field.name, json_kind(value)));
    }
    texts.push_back(json_string(value));
  };
  if (!field.json.starts_with('[')) {
    add(field.json);
    return texts;
  }
  for (const JsonMember& element : json_members(field.json)) add(element.value(field.json));
  if (texts.empty() && role != FieldRole::candidate) {
    fail(fmt::format("the field \"{}\" is an empty list; expected text", field.name));
  }
  if (texts.empty()) texts.emplace_back();
  return texts;
}

std::string Record::text(FieldRole role) const {
  std::vector<std::string> lines = texts(role);
  std::string text = std::move(lines.front());
  for (std::size_t index = 1; index < lines.size(); ++index)
    text.append(1, '\n').append(lines[index]);
  return text;
}

bool Record::is_cluster() const {
  require_sound();
  return kind_ == Kind::fields && field_for(FieldRole::document).json.starts_with('[');
}

std::vector<Document> Record::documents() const {
  std::vector<Document> documents;
  for (std::string& text : texts(FieldRole::document)) {
    if (kind_ != Kind::document) {
      documents.push_back(records::parse_field(std::move(text)));
      continue;
    }
    const bool had_markup = origin_->format != Format::text;
    documents.push_back(had_markup ? Document{std::move(text), blocks_, turns_}
                                   : parse_document(std::move(text)));
  }
  return documents;
}

std::optional<std::string> Record::id() const {
  require_sound();
  if (kind_ != Kind::fields) return std::nullopt;
  if (origin_->options.id_field.empty() && !has(FieldRole::id)) return std::nullopt;
  const std::string_view json = field_for(FieldRole::id).json;
  if (json == "null") return std::nullopt;
  return json_text(json);
}

std::optional<std::string> Record::field(std::string_view path) const {
  const auto value = find(path);
  if (!value) return std::nullopt;
  return json_text(*value);
}

}  // namespace pith

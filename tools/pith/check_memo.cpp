#include "check_memo.h"

#include <charconv>
#include <vector>

#include "io/fingerprint.h"
#include "io/json.h"
#include "io/json_writer.h"

namespace pith::cli {
namespace {

std::vector<std::string_view> elements_of(std::string_view list) {
  std::vector<std::string_view> elements;
  for (const io::JsonMember& member : io::json_members(list))
    elements.push_back(member.value(list));
  return elements;
}

template <typename Number = std::size_t>
Number number_of(std::string_view text) {
  Number number{};
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

void write_claim(io::JsonWriter& json, const Claim& claim) {
  json.begin_array().value(claim.text).value(claim.begin).value(claim.end).value(claim.score);
  json.value(static_cast<int>(claim.verdict)).begin_array();
  for (const Span& span : claim.spans) {
    json.begin_array()
        .value(span.begin)
        .value(span.end)
        .value(static_cast<int>(span.kind))
        .end_array();
  }
  json.end_array().begin_array();
  for (const Citation& citation : claim.evidence) json.value(citation.text);
  json.end_array().end_array();
}

Claim claim_of(std::string_view json) {
  const std::vector<std::string_view> parts = elements_of(json);
  Claim claim{io::json_string(parts.at(0)), number_of(parts.at(1)), number_of(parts.at(2)),
              number_of<double>(parts.at(3)), static_cast<Verdict>(number_of(parts.at(4)))};
  for (const std::string_view listed : elements_of(parts.at(5))) {
    const std::vector<std::string_view> span = elements_of(listed);
    claim.spans.push_back({{},
                           number_of(span.at(0)),
                           number_of(span.at(1)),
                           static_cast<SpanKind>(number_of(span.at(2)))});
  }
  for (const std::string_view text : elements_of(parts.at(6))) {
    claim.evidence.push_back({io::json_string(text)});
  }
  return claim;
}

}  // namespace

std::string memo_of(const Assessment& assessment, std::string_view summary) {
  io::JsonWriter json;
  json.begin_array().value(io::hash_of(summary)).value(assessment.faithfulness);
  assessment.supported ? json.value(*assessment.supported) : json.raw("null");
  json.value(assessment.note).begin_array();
  for (const Claim& claim : assessment.claims) write_claim(json, claim);
  return json.end_array().end_array().take();
}

Assessment assessment_of(std::string_view memo, std::string_view summary) {
  const std::vector<std::string_view> parts = elements_of(memo);
  if (number_of<std::uint64_t>(parts.at(0)) != io::hash_of(summary)) {
    throw Error("cannot resume: the summary has changed", "leave out `resume` to start over");
  }
  Assessment assessment;
  assessment.faithfulness = number_of<double>(parts.at(1));
  if (parts.at(2) != "null") assessment.supported = parts[2] == "true";
  assessment.note = io::json_string(parts.at(3));
  for (const std::string_view claim : elements_of(parts.at(4))) {
    assessment.claims.push_back(claim_of(claim));
  }
  return assessment;
}

}  // namespace pith::cli

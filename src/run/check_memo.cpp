#include "run/check_memo.h"

#include <cstdint>

#include <nlohmann/json.hpp>

#include "base/fingerprint.h"

namespace pith::run {

using Json = nlohmann::json;

std::string memo_of(const check::Outcome& outcome, std::string_view summary) {
  const Json supported = outcome.supported ? Json(*outcome.supported) : Json();
  return Json{hash_of(summary), outcome.faithfulness, supported, outcome.note, outcome.verdicts}
      .dump();
}

std::optional<check::Outcome> outcome_of(std::string_view memo, std::string_view summary) {
  const Json parts = Json::parse(memo);
  if (parts.at(0).get<std::uint64_t>() != hash_of(summary)) return std::nullopt;
  check::Outcome outcome{parts.at(1).get<double>(), std::nullopt, parts.at(3).get<std::string>()};
  if (!parts.at(2).is_null()) outcome.supported = parts[2].get<bool>();
  if (parts.at(4).at(0).is_number()) {
    // Journals from before `doubtful` have one count fewer.
    for (std::size_t index = 0; const Json& count : parts[4])
      count.get_to(outcome.verdicts.at(index++));
  } else {
    // A journal of version 1 lists the claims, each with its verdict in the fifth place.
    for (const Json& claim : parts[4]) ++outcome.verdicts.at(claim.at(4).get<std::size_t>());
  }
  return outcome;
}

}  // namespace pith::run

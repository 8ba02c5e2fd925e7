#include "check/linear_model.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <embedded/check_weights.h>
#include <fmt/format.h>

#include "json/scanner.h"

namespace pith::check {
namespace {

std::string_view value_of(std::string_view object, std::span<const JsonMember> members,
                          std::string_view name) {
  for (const JsonMember& member : members) {
    const std::string_view key = member.key(object);
    if (key.substr(1, key.size() - 2) == name) return member.value(object);
  }
  throw Error(fmt::format("data/check_weights.json has no entry \"{}\"", name));
}

}  // namespace

double log_odds(double chance) {
  constexpr double least = 1e-9;
  return std::log(std::max(chance, least) / std::max(1 - chance, least));
}

LinearModel::LinearModel(std::string_view name, std::span<const Feature> features) {
  static const std::vector<JsonMember> models = json_members(embedded::check_weights);
  const std::string_view model = value_of(embedded::check_weights, models, name);
  const std::vector<JsonMember> members = json_members(model);
  for (const Feature& feature : features) {
    const std::string_view number = value_of(model, members, feature.name);
    std::from_chars(number.data(), number.data() + number.size(), weights_.emplace_back());
  }
}

double LinearModel::operator()(std::span<const Feature> features) const {
  double sum = 0;
  for (std::size_t at = 0; at < weights_.size(); ++at) sum += features[at].value * weights_[at];
  return sum;
}

}  // namespace pith::check

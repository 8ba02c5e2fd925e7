#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace pith::check {

/// It is finite even for 0 and 1.
double log_odds(double chance);

struct Feature {
  Feature() = default;
  template <typename Number>
  Feature(std::string_view name, Number value) : name(name), value(static_cast<double>(value)) {}

  std::string_view name;
  double value = 0;
};

/// One set of fitted weights from data/check_weights.json.
class LinearModel {
 public:
  /// Looks up a weight for each of `features` by its name. Throws if one is missing.
  LinearModel(std::string_view name, std::span<const Feature> features);

  /// The weighted sum of features that have the same names, in the same order.
  double operator()(std::span<const Feature> features) const;

 private:
  std::vector<double> weights_;
};

}  // namespace pith::check

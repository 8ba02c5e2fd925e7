#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "check/batch_checker.h"

namespace pith::test {

inline constexpr const char* bus_line =
    "The city opens the bus line to the harbour for all of its residents this year. "
    "Mayor Ana Ruiz said that it will carry 3,000 people a day. "
    "Her rival Tom Berg wants 12 trams instead.";

inline constexpr check::Inference entailed{0.998, 0.001, 0.001};
inline constexpr check::Inference not_said{0.001, 0.998, 0.001};
inline constexpr check::Inference denied{0.001, 0.001, 0.998};

/// An entailment model that gives the answer that `rule` does, and keeps the questions.
class ScriptedJudge : public check::Entailment {
 public:
  using Rule = std::function<check::Inference(const check::Pair&)>;

  explicit ScriptedJudge(Rule rule = [](const check::Pair&) { return entailed; })
      : rule_(std::move(rule)) {}

  /// It believes `truths`, and denies what says "closes".
  static ScriptedJudge believing(const std::vector<std::string>& truths) {
    return ScriptedJudge([truths](const check::Pair& pair) {
      if (std::ranges::count(truths, pair.hypothesis) > 0) return entailed;
      return pair.hypothesis.find("closes") != std::string::npos ? denied : not_said;
    });
  }

  Kind kind() const override { return Kind::question; }

  std::vector<std::optional<check::Inference>> infer(std::span<const check::Pair> pairs) override {
    std::vector<std::optional<check::Inference>> answers;
    answers.reserve(pairs.size());
    for (const check::Pair& pair : pairs) answers.emplace_back(rule_(asked.emplace_back(pair)));
    return answers;
  }

  Assessment assess(const std::string& source, const std::string& summary,
                    check::Fix fix = check::Fix::none) {
    ThreadPool pool(1);
    const CheckInput input{{parse_document(source, format)}, summary};
    return check::BatchChecker(this, pool, options).check(input, fix);
  }

  CheckOptions options;
  Format format = Format::text;
  std::vector<check::Pair> asked;

 private:
  Rule rule_;
};

}  // namespace pith::test

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "decode/settings.h"

namespace pith::decode {

/// Changes the scores of the token that follows `sequence`, which begins with the start token.
class Rule {
 public:
  virtual ~Rule() = default;
  virtual void apply(std::span<const Token> sequence, std::span<float> scores) = 0;
};

/// The penalties and bans that `settings` asks for, in transformers' order. They refer to
/// `settings` and `input`.
std::vector<std::unique_ptr<Rule>> make_rules(const Settings& settings,
                                              std::span<const Token> input);

}  // namespace pith::decode

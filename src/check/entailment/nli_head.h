#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "check/entailment/entailment.h"
#include "model/runner.h"

namespace pith::check {

using Tokens = std::vector<tokenizer::Token>;

/// How one kind of model is given a premise and a hypothesis, and how its answer is read.
class NliHead {
 public:
  virtual ~NliHead() = default;

  virtual Entailment::Kind kind() const = 0;
  virtual std::string before_premise() const { return {}; }
  /// What follows the premise, without its end token.
  virtual Tokens after_premise(const std::string& hypothesis) const = 0;
  virtual Tokens decoder_input(std::span<const tokenizer::Token> input) const = 0;
  /// Runs the decoder over encoded pairs.
  virtual std::vector<Inference> read(model::Runner& runner,
                                      std::span<const decode::Query> queries) const = 0;
};

std::unique_ptr<NliHead> make_nli_head(const Engine& engine);

}  // namespace pith::check

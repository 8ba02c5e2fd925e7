#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "pith/model.h"

namespace pith::check {

struct Pair {
  std::string premise;
  std::string hypothesis;

  bool operator==(const Pair&) const = default;
  bool operator<(const Pair& other) const {
    return std::tie(premise, hypothesis) < std::tie(other.premise, other.hypothesis);
  }
};

/// A model's three answers as probabilities, which add up to 1.
struct Inference {
  double entailment = 0;
  double neutral = 0;
  double contradiction = 0;
};

/// Says whether premises entail hypotheses.
class Entailment {
 public:
  /// Each kind is calibrated apart.
  enum class Kind { classifier, question, minicheck };

  virtual ~Entailment() = default;

  virtual Kind kind() const = 0;
  /// One answer for each pair, whatever the others are. The end of a long premise is cut. There
  /// is no answer for a hypothesis that is too long, or that the model cannot spell.
  virtual std::vector<std::optional<Inference>> infer(std::span<const Pair> pairs) = 0;
};

/// Throws if the checkpoint cannot judge entailment, without fetching its weights.
void require_entailment_model(const ModelSource& source);

/// A BART as a sequence classifier, a T5 that is asked a question, or MiniCheck's T5. It refers to
/// `model`.
std::unique_ptr<Entailment> make_entailment(Model& model);

}  // namespace pith::check

#include <algorithm>
#include <cmath>
#include <tuple>

#include "decode/search.h"
#include "kernels/instruction_set.h"

namespace pith::decode {
namespace {

/// transformers' beam search, in float32 like it.
class BeamSearch : public Search {
 public:
  BeamSearch(const Settings& settings, std::span<const Token> input)
      : Search(settings, input),
        width_(settings.beams),
        // Enough that the beams stay full even if each could end on every end token.
        best_(std::max<std::size_t>(2, 1 + settings.end_tokens.size()) * width_) {}

 private:
  struct Candidate {
    float score;
    std::size_t beam;
    Token token;
  };

  void choose(std::span<const std::span<float>> logits) override {
    const kernels::InstructionSet& loops = kernels::instruction_set();
    candidates_.clear();
    for (std::size_t beam = 0; beam < logits.size(); ++beam) {
      const std::span<float> scores = logits[beam];
      loops.log_softmax(scores.data(), static_cast<int>(scores.size()));
      apply_rules(beams()[beam], scores);
      const int found = loops.top_k(scores.data(), static_cast<int>(scores.size()), best_);
      for (const auto& [score, token] : std::span(best_).first(found)) {
        candidates_.push_back({beams()[beam].score + score, beam, token});
      }
    }
    step();
  }

  void force(Token token) override {
    candidates_.clear();
    for (std::size_t beam = 0; beam < beams().size(); ++beam) {
      candidates_.push_back({beams()[beam].score, beam, token});
    }
    step();
  }

  void step() {
    std::sort(candidates_.begin(), candidates_.end(), [](const auto& left, const auto& right) {
      return std::tie(right.score, left.beam, left.token) <
             std::tie(left.score, right.beam, right.token);
    });
    const std::size_t length = beams().front().tokens.size();  // New tokens, with this step's.
    std::size_t kept = 0;
    next_.resize(width_);
    for (std::size_t rank = 0; rank < candidates_.size() && kept < width_; ++rank) {
      const Candidate& candidate = candidates_[rank];
      if (!ends_with(beams()[candidate.beam], candidate.token)) {
        extend(candidate, next_[kept++]);
      } else if (rank < width_) {
        keep_result(candidate, length);
      }
    }
    next_.resize(kept);
    beams().swap(next_);
    if (!beams().empty() && cannot_improve(length)) beams().clear();
  }

  void extend(const Candidate& candidate, Hypothesis& longer) {
    longer = beams()[candidate.beam];
    longer.tokens.push_back(candidate.token);
    longer.score = candidate.score;
  }

  void keep_result(const Candidate& candidate, std::size_t length) {
    Hypothesis result;
    extend(candidate, result);
    result.score = penalized(result.score, length);
    const auto worse = std::find_if(finished().begin(), finished().end(),
                                    [&](const auto& other) { return other.score < result.score; });
    finished().insert(worse, std::move(result));
    if (finished().size() > width_) finished().pop_back();
  }

  bool cannot_improve(std::size_t length) {
    if (finished().size() < width_) return false;
    const EarlyStopping mode = settings().early_stopping;
    if (mode == EarlyStopping::at_once) return true;
    if (mode == EarlyStopping::never && settings().length_penalty > 0) {
      length = settings().max_new_tokens;
    }
    return !(penalized(beams().front().score, length) > finished().back().score);
  }

  float penalized(float sum, std::size_t length) const {
    return sum / static_cast<float>(std::pow(length, settings().length_penalty));
  }

  std::size_t width_;
  std::vector<kernels::Scored> best_;
  std::vector<Candidate> candidates_;
  std::vector<Hypothesis> next_;
};

}  // namespace

std::unique_ptr<Search> make_beam_search(const Settings& settings, std::span<const Token> input) {
  return std::make_unique<BeamSearch>(settings, input);
}

}  // namespace pith::decode

#include "check/entailment/entailment.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "check/entailment/nli_head.h"
#include "generate/engine.h"

namespace pith::check {
namespace {

/// Enough rows to keep the products at full speed, and few enough to stay in cache.
constexpr std::size_t tokens_a_pass = 768;

/// Runs pairs through the model in batches. What goes in and comes out is the readout's affair.
class ModelEntailment : public Entailment {
 public:
  explicit ModelEntailment(Engine& engine)
      : engine_(engine), readout_(make_nli_head(engine)), runner_(engine.weights, engine.pool) {}

  Kind kind() const override { return readout_->kind(); }

  std::vector<std::optional<Inference>> infer(std::span<const Pair> pairs) override {
    std::vector<std::optional<Inference>> results(pairs.size());
    std::vector<std::unique_ptr<decode::ModelState>> states;
    std::vector<std::size_t> places;
    std::size_t tokens = 0;
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      if (std::optional<Tokens> input = input_of(pairs[index])) {
        tokens += input->size();
        states.push_back(runner_.make_state(std::move(*input)));
        places.push_back(index);
      }
      if (states.empty() || (tokens < tokens_a_pass && index + 1 < pairs.size())) continue;
      const std::vector<Inference> answers = run(states);
      for (std::size_t row = 0; row < places.size(); ++row) results[places[row]] = answers[row];
      states.clear();
      places.clear();
      tokens = 0;
    }
    return results;
  }

 private:
  Tokens encode(const std::string& text) const {
    return engine_.checkpoint.tokenizer->encode(text, tokenizer::SpecialText::text);
  }

  std::optional<Tokens> input_of(const Pair& pair) const {
    const tokenizer::Tokenizer& tokenizer = *engine_.checkpoint.tokenizer;
    // A T5 has no last position, and Flan-T5 was tuned on longer texts than its config says.
    const bool is_bounded = engine_.checkpoint.architecture.reader().max_positions.has_value();
    const std::size_t window = is_bounded ? engine_.checkpoint.window({}) : 1024;
    const Tokens tail = readout_->after_premise(pair.hypothesis);
    const Tokens own = encode(pair.hypothesis);
    const std::size_t unspelled = std::count(own.begin(), own.end(), tokenizer.unknown());
    // A quarter of the window is the least that is worth calling evidence.
    if (tail.size() > window * 3 / 4 || unspelled * 5 > own.size()) return std::nullopt;

    Tokens ids = encode(readout_->before_premise() + pair.premise);
    ids.resize(std::min(ids.size(), window - engine_.checkpoint.frame_size() - tail.size()));
    ids.insert(ids.end(), tail.begin(), tail.end());
    Tokens input = tokenizer.frame(ids);
    if (std::ranges::max(input) >= engine_.checkpoint.architecture.vocabulary) return std::nullopt;
    return input;
  }

  std::vector<Inference> run(std::span<const std::unique_ptr<decode::ModelState>> states) {
    std::vector<decode::ModelState*> batch;
    std::deque<Tokens> decoder_inputs;
    std::vector<decode::Query> queries;
    for (const auto& state : states) {
      batch.push_back(state.get());
      queries.push_back(
          {state.get(), decoder_inputs.emplace_back(readout_->decoder_input(state->input)), 1});
    }
    runner_.encode(batch);
    std::vector<Inference> answers = readout_->read(runner_, queries);
    for (const auto& state : states) runner_.recycle(*state);
    return answers;
  }

  Engine& engine_;
  std::unique_ptr<NliHead> readout_;
  model::Runner runner_;
};

}  // namespace

std::unique_ptr<Entailment> make_entailment(Model& model) {
  return std::make_unique<ModelEntailment>(model.engine());
}

}  // namespace pith::check

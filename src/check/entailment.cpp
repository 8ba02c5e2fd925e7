#include "check/entailment.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "check/readout.h"
#include "generate/engine.h"
#include "model/forward.h"

namespace pith::check {
namespace {

/// Enough rows to keep the products at full speed, and few enough to stay in cache.
constexpr std::size_t tokens_a_pass = 768;

/// Runs pairs through the model in batches. What goes in and comes out is the readout's affair.
class ModelEntailment : public Entailment {
 public:
  explicit ModelEntailment(Engine& engine)
      : engine_(engine),
        readout_(make_readout(engine)),
        forward_(engine.transformer, engine.pool) {}

  Kind kind() const override { return readout_->kind(); }

  std::vector<std::optional<Inference>> infer(std::span<const Pair> pairs) override {
    std::vector<std::optional<Inference>> results(pairs.size());
    std::deque<model::Context> contexts;
    std::vector<std::size_t> places;
    std::size_t tokens = 0;
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      if (std::optional<Tokens> input = input_of(pairs[index])) {
        tokens += input->size();
        contexts.emplace_back(engine_.transformer, std::move(*input));
        places.push_back(index);
      }
      if (contexts.empty() || (tokens < tokens_a_pass && index + 1 < pairs.size())) continue;
      const std::vector<Inference> answers = run(contexts);
      for (std::size_t row = 0; row < places.size(); ++row) results[places[row]] = answers[row];
      contexts.clear();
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
    const std::size_t window = engine_.window({});
    const Tokens tail = readout_->after_premise(pair.hypothesis);
    const Tokens own = encode(pair.hypothesis);
    const std::size_t unspelled = std::count(own.begin(), own.end(), tokenizer.unknown());
    // A quarter of the window is the least that is worth calling evidence.
    if (tail.size() > window * 3 / 4 || unspelled * 5 > own.size()) return std::nullopt;

    Tokens ids = encode(pair.premise);
    ids.resize(std::min(ids.size(), window - engine_.frame_size() - tail.size()));
    ids.insert(ids.end(), tail.begin(), tail.end());
    Tokens input = tokenizer.frame(ids);
    if (std::ranges::max(input) >= engine_.checkpoint.architecture.vocabulary) return std::nullopt;
    return input;
  }

  std::vector<Inference> run(std::deque<model::Context>& contexts) {
    std::vector<model::Context*> batch;
    std::deque<Tokens> decoder_inputs;
    std::vector<model::Query> queries;
    for (model::Context& context : contexts) {
      batch.push_back(&context);
      queries.push_back(
          {&context, decoder_inputs.emplace_back(readout_->decoder_input(context.input())), 1});
    }
    forward_.encode(batch);
    return readout_->read(forward_, queries);
  }

  Engine& engine_;
  std::unique_ptr<Readout> readout_;
  model::Forward forward_;
};

}  // namespace

std::unique_ptr<Entailment> make_entailment(Model& model) {
  return std::make_unique<ModelEntailment>(model.engine());
}

}  // namespace pith::check

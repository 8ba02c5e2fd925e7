#include "check/entailment/nli_head.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/strings.h"
#include "generate/engine.h"

namespace pith::check {
namespace {

using checkpoint::Config;
using tokenizer::SpecialText;

constexpr const char* other_model =
    "set `model` to an entailment model, such as google/flan-t5-large or facebook/bart-large-mnli";

enum class Label { entailment, neutral, contradiction };

bool is_asked_a_question(const Config& config) {
  const std::string classes = config.spelling("architectures").value_or("");
  return config.get<std::string>("model_type", "") == "t5" &&
         classes.find("SequenceClassification") == std::string::npos;
}

/// What each of a classifier's outputs means. One that says neither yes nor no is neutral.
std::vector<Label> labels_of(const Config& config, const std::string& model) {
  std::vector<Label> labels;
  std::string names;
  const std::optional<Config> section = config.section("id2label");
  while (section) {
    const auto name = section->find<std::string>(std::to_string(labels.size()));
    if (!name) break;
    const std::string lower = to_lower(*name);
    labels.push_back(lower.starts_with("entail")       ? Label::entailment
                     : lower.starts_with("contradict") ? Label::contradiction
                                                       : Label::neutral);
    append_part(names, ", ", fmt::format("{:.40}", *name));
  }
  if (labels.size() < 2 || std::ranges::count(labels, Label::entailment) != 1) {
    throw Error(
        fmt::format("{} has no entailment label to set against the others; its labels are {}",
                    model, names.empty() ? "none" : names),
        other_model);
  }
  if (config.get<std::string>("model_type", "") == "t5") {
    throw Error(model + " is a T5 with a classifier's head, which pith does not implement",
                other_model);
  }
  return labels;
}

void require_in_vocabulary(tokenizer::Token start, const Checkpoint& checkpoint) {
  if (start >= 0 && start < checkpoint.architecture.vocabulary) return;
  throw checkpoint.config.refuse("decoder_start_token_id", "must be in the vocabulary");
}

Inference softmax(std::span<const double> logits, std::span<const Label> labels) {
  const double highest = std::ranges::max(logits);
  std::array<double, 3> mass{};
  for (std::size_t index = 0; index < logits.size(); ++index) {
    mass.at(static_cast<std::size_t>(labels[index])) += std::exp(logits[index] - highest);
  }
  const double total = mass[0] + mass[1] + mass[2];
  if (!std::isfinite(total)) {
    throw Error("the model's numbers overflowed float32", "its weights may be damaged");
  }
  return {mass[0] / total, mass[1] / total, mass[2] / total};
}

const model::OutputHead& classifier_head(const Engine& engine) {
  const auto& heads = engine.parameters.output_heads;
  if (heads.size() > 1) return heads.back();
  throw Error(engine.files.name() + ": the weights lack a classifier's head", other_model);
}

/// transformers' BartForSequenceClassification: the decoder reads the input again, one place late,
/// and its last state goes through two layers.
class Classifier : public NliHead {
 public:
  explicit Classifier(const Engine& engine)
      : checkpoint_(engine.checkpoint),
        labels_(labels_of(checkpoint_.config, engine.files.name())),
        start_(checkpoint_.config.get("decoder_start_token_id", 2)),
        head_(classifier_head(engine)) {
    require_in_vocabulary(start_, checkpoint_);
  }

  Entailment::Kind kind() const override { return Entailment::Kind::classifier; }

  Tokens after_premise(const std::string& hypothesis) const override {
    Tokens ids = checkpoint_.tokenizer->encode(hypothesis, SpecialText::text);
    ids.insert(ids.begin(), 2, checkpoint_.tokenizer->frame({}).back());
    return ids;
  }

  Tokens decoder_input(std::span<const tokenizer::Token> input) const override {
    Tokens shifted{start_};
    shifted.insert(shifted.end(), input.begin(), input.end() - 1);
    return shifted;
  }

  std::vector<Inference> read(model::Runner& runner,
                              std::span<const decode::Query> queries) const override {
    std::vector<Inference> answers;
    for (const std::vector<double>& logits : runner.classify(queries, head_)) {
      answers.push_back(softmax(logits, labels_));
    }
    return answers;
  }

 private:
  const Checkpoint& checkpoint_;
  std::vector<Label> labels_;
  tokenizer::Token start_;
  const model::OutputHead& head_;
};

/// A T5 that is read by the logits of its answer's first token.
class FirstToken : public NliHead {
 public:
  FirstToken(const Engine& engine, std::initializer_list<std::pair<const char*, Label>> answers)
      : checkpoint_(engine.checkpoint),
        name_(engine.files.name()),
        start_(checkpoint_.config.get("decoder_start_token_id", 0)) {
    require_in_vocabulary(start_, checkpoint_);
    for (const auto& [answer, label] : answers) {
      const Tokens ids = encode(answer);
      if (ids.empty() || ids[0] >= checkpoint_.architecture.vocabulary ||
          std::ranges::count(answers_, ids[0]) > 0) {
        throw refusal();
      }
      answers_.push_back(ids[0]);
      labels_.push_back(label);
    }
  }

  Tokens decoder_input(std::span<const tokenizer::Token> /*input*/) const override {
    return {start_};
  }

  std::vector<Inference> read(model::Runner& runner,
                              std::span<const decode::Query> queries) const override {
    const kernels::Rows logits = runner.decode(queries);
    std::vector<Inference> answers;
    for (const auto& row : logits.rowwise()) {
      std::vector<double> chosen;
      chosen.reserve(answers_.size());
      for (const tokenizer::Token answer : answers_) chosen.push_back(row[answer]);
      // A T5 that was not tuned to follow instructions has something else to say altogether.
      if (std::ranges::max(chosen) < row.maxCoeff() - most_doubt) throw refusal();
      answers.push_back(softmax(chosen, labels_));
    }
    return answers;
  }

 protected:
  Tokens encode(const std::string& text) const {
    return checkpoint_.tokenizer->encode(text, SpecialText::text);
  }
  Error refusal() const {
    return Error(name_ + " does not answer yes or no when it is asked a question", other_model);
  }
  tokenizer::Token end_token() const { return checkpoint_.tokenizer->frame({}).back(); }

 private:
  static constexpr float most_doubt = 5;  // In logits.

  const Checkpoint& checkpoint_;
  std::string name_;
  tokenizer::Token start_;
  Tokens answers_;
  std::vector<Label> labels_;
};

/// An instruction-tuned T5, asked in the form of the ANLI task of Flan (Wei et al. 2022).
class Question : public FirstToken {
 public:
  explicit Question(const Engine& engine)
      : FirstToken(
            engine,
            {{"Yes", Label::entailment}, {"It", Label::neutral}, {"No", Label::contradiction}}) {
    if (encode("Yes").size() != 1) throw refusal();
  }

  Entailment::Kind kind() const override { return Entailment::Kind::question; }

  Tokens after_premise(const std::string& hypothesis) const override {
    return encode(
        fmt::format("Based on the paragraph above can we conclude that \"{}\"? OPTIONS: - Yes - "
                    "It's impossible to say - No",
                    hypothesis));
  }
};

/// MiniCheck's Flan-T5 (Tang, Laban and Durrett 2024), which writes 1 for a supported claim.
class MiniCheck : public FirstToken {
 public:
  explicit MiniCheck(const Engine& engine)
      : FirstToken(engine, {{"1", Label::entailment}, {"0", Label::neutral}}) {}

  Entailment::Kind kind() const override { return Entailment::Kind::minicheck; }
  std::string before_premise() const override { return "predict: "; }

  Tokens after_premise(const std::string& hypothesis) const override {
    Tokens ids = encode(hypothesis);
    ids.insert(ids.begin(), end_token());
    return ids;
  }
};

}  // namespace

void require_entailment_model(const ModelSource& source) {
  hub::ModelFiles files(source);
  const Config config(files.require("config.json"));
  model::read_architecture(config);
  if (!is_asked_a_question(config)) labels_of(config, files.name());
}

std::unique_ptr<NliHead> make_nli_head(const Engine& engine) {
  if (!is_asked_a_question(engine.checkpoint.config)) return std::make_unique<Classifier>(engine);
  // Nothing in its files tells MiniCheck from the Flan-T5 that it was tuned from.
  if (to_lower(engine.files.name()).find("minicheck") != npos)
    return std::make_unique<MiniCheck>(engine);
  return std::make_unique<Question>(engine);
}

}  // namespace pith::check

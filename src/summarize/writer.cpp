#include "summarize/writer.h"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "check/copy_rule.h"
#include "generate/settings.h"
#include "summarize/screen.h"
#include "summarize/tidy.h"

namespace pith::summarizing {

using checkpoint::Config;

Writer::Writer(Engine& engine, const SummarizeOptions& options)
    : engine_(engine), options_(options), window_(engine.window(options.max_input_tokens)) {
  const Config& config = engine.checkpoint.config;
  const std::optional<Config> tasks = config.section("task_specific_params");
  const std::optional<Config> task = tasks ? tasks->section("summarization") : std::nullopt;
  settings_ = resolve_settings(engine.checkpoint, options.decoding, task);
  // Under a limit below the checkpoint's minimum, no summary could end by itself.
  if (!options.decoding.min_new_tokens && settings_.min_new_tokens >= settings_.max_new_tokens) {
    settings_.min_new_tokens = settings_.max_new_tokens / 2;
  }
  prefix_ = options.prefix.value_or(
      task.value_or(config).get("prefix", config.get<std::string>("prefix", "")));
  const std::size_t taken = encode("").size() + engine.frame_size();
  if (taken >= window_) {
    throw Error(fmt::format("the prefix leaves no room for text in {} tokens", window_),
                "shorten `prefix`, or raise `max_input_tokens`");
  }
  room_ = window_ - taken;
  if (options.cite || options.faithful) grounding_ = std::make_unique<Grounding>(engine, options);
}

std::vector<tokenizer::Token> Writer::encode(const std::string& text) const {
  return engine_.checkpoint.tokenizer->encode(prefix_ + text, tokenizer::SpecialText::text);
}

bool Writer::fits(const std::string& text) const {
  return encode(text).size() + engine_.frame_size() <= window_;
}

std::size_t Writer::usual_words() const {
  // On news, t5-small has a minimum of 29 tokens and writes 42 words; bart-large-cnn, 55 and 52.
  const int words =
      std::max(30 + settings_.min_new_tokens * 2 / 5, settings_.min_new_tokens * 3 / 4);
  return std::clamp(settings_.max_new_tokens * 3 / 5, 1, words);
}

decode::Settings Writer::settings_for(const Pass& pass, std::size_t tokens) const {
  decode::Settings settings = settings_;
  if (pass.keeps_lengths || options_.decoding.min_new_tokens) return settings;
  // A model that is held past what it has to say makes things up.
  std::size_t least = std::min<std::size_t>(settings.min_new_tokens, tokens / 2);
  if (pass.target_words > 0) least = std::min(least, pass.target_words * 4 / 3);
  settings.min_new_tokens = static_cast<int>(least);
  return settings;
}

std::vector<Candidate> Writer::candidates_of(const Pass& pass,
                                             std::vector<Sequence> sequences) const {
  std::vector<Candidate> candidates;
  for (Sequence& sequence : sequences) {
    const bool cut = sequence.finish_reason == FinishReason::length;
    auto sentences = screen_sentences(tidy_sentences(sequence.text, cut), pass.text);
    candidates.push_back({std::move(sequence), std::move(sentences)});
  }
  if (options_.faithful) grounding_->rank(pass.text, candidates, settings_.results);
  candidates.resize(settings_.results);
  return candidates;
}

void Writer::write(Pass pass, std::function<void(Written)> on_written,
                   std::function<void(const Error&)> on_error,
                   std::function<void(double)> on_progress) {
  const std::vector<tokenizer::Token> ids = encode(pass.text);
  const auto settings = std::make_shared<decode::Settings>(settings_for(pass, ids.size()));
  if (options_.faithful) {
    constexpr int samples_to_choose_from = 4;
    settings->results =
        settings->sample ? std::max(settings->results, samples_to_choose_from) : settings->beams;
    settings->filter = check::copying_only(*engine_.checkpoint.tokenizer,
                                           std::span(ids).first(std::min(ids.size(), window_)));
  }
  Request request{ids, window_, settings.get(), pass.id, {}, on_error};
  // The callback holds the settings, since they must outlive the request.
  request.on_result = [this, settings, pass = std::move(pass), on_error = std::move(on_error),
                       on_written = std::move(on_written)](Generation generation) {
    std::vector<Candidate> candidates;
    try {
      candidates = candidates_of(pass, std::exchange(generation.sequences, {}));
    } catch (const Error& error) {
      return on_error(error);
    }
    on_written({std::move(generation), std::move(candidates)});
  };
  if (on_progress) {
    request.on_progress = [usual = 1.5 * static_cast<double>(usual_words()),
                           report =
                               std::move(on_progress)](std::span<const tokenizer::Token> so_far) {
      // Reading takes about a third of a pass's time.
      report(std::min(0.35 + 0.6 * static_cast<double>(so_far.size()) / usual, 0.95));
    };
  }
  engine_.submit(std::move(request));
}

}  // namespace pith::summarizing

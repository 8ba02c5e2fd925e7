#include "summarize/abstractor.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "check/copy_rule.h"
#include "generate/settings.h"
#include "text/words.h"

namespace pith::summarizing {
namespace {

using Style = Prompter::Style;

constexpr int candidates_to_check = 4;

decode::Settings settings_of(const Checkpoint& checkpoint, DecodingOptions options) {
  // A chat model's defaults are for conversation. A summary should be the same each time.
  if (checkpoint.architecture.decoder_only() && !options.do_sample && !options.temperature &&
      !options.top_k && !options.top_p) {
    options.do_sample = false;
  }
  return resolve_settings(checkpoint, options, summarization_config(checkpoint));
}

/// Refuses a run of three tokens that the model has written already. Unlike no_repeat_ngram_size,
/// it leaves the model free to copy from its prompt.
decode::TokenFilter without_loops(decode::TokenFilter other) {
  return [other = std::move(other)](std::span<const tokenizer::Token> written,
                                    tokenizer::Token next, bool ends) {
    if (written.size() >= 3) {
      const std::array run{written[written.size() - 2], written.back(), next};
      if (std::search(written.begin(), written.end(), run.begin(), run.end()) != written.end()) {
        return false;
      }
    }
    return !other || other(written, next, ends);
  };
}

}  // namespace

Abstractor::Abstractor(Engine& engine, const SummarizeOptions& options, Submit submit)
    : engine_(engine), options_(options), submit_(std::move(submit)) {
  divide_window();
  if (!options.examples.empty()) examples_ = std::make_shared<ExampleIndex>(options.examples);
}

Abstractor::Abstractor(const Abstractor& batch, const SummarizeOptions& options)
    : engine_(batch.engine_),
      options_(options),
      submit_(batch.submit_),
      examples_(batch.examples_) {
  divide_window();
  settings_.seed = batch.settings_.seed;
}

void Abstractor::divide_window() {
  settings_ = settings_of(engine_.checkpoint, options_.decoding);
  // The checker needs candidates to choose from.
  if (options_.faithful && !options_.decoding.num_beams && !settings_.sample &&
      !engine_.checkpoint.architecture.decoder_only()) {
    settings_.beams = std::max(settings_.beams, candidates_to_check);
  }
  const std::optional<int> asked = options_.max_input_tokens;
  window_ = engine_.checkpoint.window(!asked && tuning() ? tuning()->max_input_tokens : asked);
  // Under a limit below the checkpoint's minimum, no summary could end by itself.
  if (!options_.decoding.min_new_tokens && settings_.min_new_tokens >= settings_.max_new_tokens) {
    settings_.min_new_tokens = settings_.max_new_tokens / 2;
  }
  const bool encoder = prompter_.style() == Style::encoder;
  const std::size_t taken = prompter_.overhead() + (encoder ? 0 : settle_decoder_only());
  if (taken >= window_ && encoder) {
    throw Error(fmt::format("the prefix leaves no room for text in {} tokens", window_),
                "shorten `prefix`, or raise `max_input_tokens`");
  }
  if (taken >= window_) {
    throw Error(
        fmt::format("the prompt and the summary need {} of {} tokens, which leaves none for text",
                    taken, window_),
        "shorten `instruction`, lower `max_new_tokens`, or raise `max_input_tokens`");
  }
  if (!options_.examples.empty()) {
    constexpr std::size_t long_example = 200;
    room_for_examples_ = std::min((window_ - taken) / 2, options_.example_count * long_example);
  }
  room_ = window_ - taken - room_for_examples_;
}

std::size_t Abstractor::settle_decoder_only() {
  const DecodingOptions& asked = options_.decoding;
  const Ids ends = prompter_.end_tokens();
  settings_.end_tokens.insert(settings_.end_tokens.end(), ends.begin(), ends.end());
  // The checkpoint's lengths are for any text that it may write, and count the prompt.
  settings_.max_length = settings_.min_length = std::nullopt;
  if (!asked.max_new_tokens && !asked.min_new_tokens && !tuning()) {
    const bool until_line_end = !is_chat() && !ends.empty();
    const std::size_t usual = until_line_end ? 100 : 256;
    const std::size_t wanted = is_chat() ? std::max(usual, 2 * options_.words) : usual;
    settings_.max_new_tokens = static_cast<int>(std::clamp<std::size_t>(window_ / 3, 1, wanted));
    // Such a model often starts with a line break.
    settings_.min_new_tokens = until_line_end ? std::min(settings_.max_new_tokens / 2, 12) : 0;
  }
  const auto kept = static_cast<std::size_t>(settings_.max_new_tokens);
  // Reading takes time that grows with the square of the length, and small models lose the thread.
  constexpr std::size_t longest_prompt = 4096;
  if (!options_.max_input_tokens && !tuning()) window_ = std::min(window_, longest_prompt + kept);
  return kept;
}

std::vector<std::size_t> Abstractor::examples_for(std::span<const Document> documents) const {
  std::vector<std::size_t> shown;
  if (!examples_) return shown;
  std::size_t left = room_for_examples_;
  for (const std::size_t example : examples_->find(documents, options_.example_count)) {
    const std::size_t size = prompter_.size_of(example);
    if (size > left) continue;
    left -= size;
    shown.push_back(example);
  }
  return shown;
}

std::size_t Abstractor::usual_words() const {
  if (tuning()) return tuning()->usual_words;
  // On news, t5-small has a minimum of 29 tokens and writes 42 words; bart-large-cnn, 55 and 52.
  const int words =
      is_chat() ? 60
                : std::max(30 + settings_.min_new_tokens * 2 / 5, settings_.min_new_tokens * 3 / 4);
  return std::clamp(settings_.max_new_tokens * 3 / 5, 1, words);
}

decode::Settings Abstractor::settings_for(const Excerpt& excerpt) const {
  decode::Settings settings = settings_;
  const DecodingOptions& asked = options_.decoding;
  if (is_chat() && excerpt.brief.words > 0 && !asked.max_new_tokens && !asked.min_new_tokens) {
    // What is far past the length would only be left out.
    constexpr std::size_t preamble_and_sentence = 48;
    const std::size_t words = std::max<std::size_t>(count_words(excerpt.text), 1);
    const std::size_t enough = excerpt.brief.words * excerpt.ids.size() * 5 / (4 * words);
    // Words that the model was told to translate may take any number of tokens.
    const std::size_t limit =
        (options_.instruction.empty() ? 1 : 2) * enough + preamble_and_sentence;
    settings.max_new_tokens = static_cast<int>(std::min(limit, window_));
  }
  if (excerpt.keeps_minimum || asked.min_new_tokens) return settings;
  // A model that is held past what it has to say makes things up.
  std::size_t least = std::min<std::size_t>(settings.min_new_tokens, excerpt.ids.size() / 2);
  if (excerpt.target_words > 0) least = std::min(least, excerpt.target_words * 4 / 3);
  settings.min_new_tokens = static_cast<int>(least);
  return settings;
}

std::shared_ptr<Reply> Abstractor::submit(Excerpt excerpt) {
  if (excerpt.ids.empty()) excerpt.ids = encode(excerpt.text);
  // The request's callbacks keep the reply, and so its settings, alive.
  auto reply = std::make_shared<Reply>();
  decode::Settings& settings = reply->settings = settings_for(excerpt);
  const Ids ids = std::exchange(excerpt.ids, {});
  const bool framed = prompter_.style() != Style::encoder;
  const auto read = std::span(ids).first(std::min(ids.size(), framed ? room_ + affixes_ : window_));
  const Ids prompt = framed ? prompter_.prompt(read, excerpt.brief) : Ids();
  if (framed) {
    const std::size_t left = window_ - std::min(prompt.size(), window_ - 1);
    settings.max_new_tokens = std::min(settings.max_new_tokens, static_cast<int>(left));
  }
  if (options_.faithful) {
    settings.results =
        settings.sample ? std::max(settings.results, candidates_to_check) : settings.beams;
    // A model that must write on when it has nothing more to say makes things up.
    if (!options_.decoding.min_new_tokens) settings.min_new_tokens = 0;
    settings.filter = check::copying_only(*engine_.checkpoint.tokenizer, read);
  }
  // A plain language model that is decoded greedily loops in most summaries.
  if (prompter_.style() == Style::continuation && !options_.suffix && !settings.sample &&
      !options_.decoding.no_repeat_ngram_size && !tuning()) {
    settings.filter = without_loops(std::move(settings.filter));
  }
  const auto dropped = static_cast<int>(framed ? ids.size() - read.size() : 0);
  const auto on_result = [reply, dropped](Generation generation) {
    generation.dropped_tokens += dropped;
    reply->result = std::move(generation);
    reply->progress = 1;
  };
  const auto on_progress = [reply, usual = 1.5 * static_cast<double>(usual_words())](auto so_far) {
    // Reading the excerpt takes about a third of the time.
    reply->progress = std::min(0.35 + 0.6 * static_cast<double>(so_far.size()) / usual, 0.95);
  };
  reply->excerpt = std::move(excerpt);
  submit_(engine_, {framed ? prompt : ids, window_, &settings, reply->excerpt.id, on_result,
                    reply->on_error(), on_progress, framed});
  return reply;
}

}  // namespace pith::summarizing

#include "generate/settings.h"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "base/check_range.h"

namespace pith {
namespace {

using checkpoint::Config;
using decode::Settings;
using tokenizer::Token;

constexpr int most_sequences = 1024;
constexpr int most_new_tokens = 65536;
constexpr double least_top_p = 1e-9;
constexpr int usual_top_k = 50;

bool asks_for_sampling(const DecodingOptions& options) {
  return options.do_sample.value_or(options.temperature || options.top_k || options.top_p);
}

/// A checkpoint's generation settings, which a section of its task_specific_params overrides.
struct Saved {
  const Config& general;
  const std::optional<Config>& task_params;

  /// The one that has the say on `key`.
  const Config& on(std::string_view key) const {
    return task_params && task_params->spelling(key) ? *task_params : general;
  }

  template <typename Value>
  Value get(std::string_view key, Value fallback) const {
    return on(key).get(key, std::move(fallback));
  }

  /// Reads the setting only if the option is unset, since a value that is not used may be anything.
  template <typename Value>
  void fill(std::string_view key, std::optional<Value>& option) const {
    if (!option) option = on(key).find<Value>(key);
  }

  void refuse_if(bool applies, std::string_view key) const {
    if (applies) throw on(key).refuse(key, "pith does not implement it");
  }
};

/// Refuses what would change the result in transformers, with this strategy, and pith lacks. The
/// rest of its GenerationConfig is read elsewhere, or is about speed or what else to return.
void refuse_unimplemented(const Saved& saved, bool samples, int beams) {
  const auto allow_off = [&](std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) saved.on(key).allow_only(key, {"false", "[]"});
  };
  allow_off({"assistant_ensemble_weight", "begin_suppress_tokens", "constraints",
             "exponential_decay_length_penalty", "force_words_ids", "is_assistant", "max_time",
             "sequence_bias", "stop_strings", "token_healing", "watermarking_config"});
  for (const std::string_view key : {"encoder_repetition_penalty", "guidance_scale"}) {
    saved.refuse_if(saved.get(key, 1.0) != 1, key);
  }
  saved.refuse_if(saved.get<std::string>("cache_implementation", "") == "quantized",
                  "cache_implementation");
  if (beams > 1) {
    allow_off({"renormalize_logits"});
    saved.refuse_if(saved.get("num_beam_groups", 1) > 1, "num_beam_groups");
    return;
  }
  allow_off({"dola_layers"});
  if (!samples) {
    saved.refuse_if(saved.get("penalty_alpha", 0.0) > 0 && saved.get("top_k", usual_top_k) > 1,
                    "penalty_alpha");
    return;
  }
  allow_off({"top_h"});
  saved.refuse_if(saved.get("min_p", 0.0) != 0, "min_p");
  saved.refuse_if(saved.get("typical_p", 1.0) < 1, "typical_p");
  for (const std::string_view key : {"epsilon_cutoff", "eta_cutoff"}) {
    saved.refuse_if(saved.get(key, 0.0) > 0 && saved.get(key, 0.0) < 1, key);
  }
}

void fill_lengths(const Config& config, bool decoder_only, DecodingOptions& options) {
  const auto fill = [&](std::optional<int>& option, std::string_view key, std::string_view whole) {
    if (option) return;
    option = config.find<int>(key);
    // An encoder-decoder's max_length and min_length count the start token.
    if (const auto length = option || decoder_only ? std::nullopt : config.find<int>(whole)) {
      option = std::max(*length, 1) - 1;
    }
    if (option) option = std::clamp(*option, 0, most_new_tokens);
  };
  fill(options.max_new_tokens, "max_new_tokens", "max_length");
  fill(options.min_new_tokens, "min_new_tokens", "min_length");
}

/// The user's choice of beams or of sampling sets aside the checkpoint's choice of the other.
void fill_strategy(const Saved& saved, DecodingOptions& options) {
  if (asks_for_sampling(options)) {
    options.do_sample = true;
    options.num_beams = 1;
  }
  if (options.num_beams > 1) options.do_sample = false;
  saved.fill("do_sample", options.do_sample);
  saved.fill("num_beams", options.num_beams);
  if (options.do_sample == true && options.num_beams > 1) {
    throw Error(saved.on("do_sample")
                    .refuse("do_sample", fmt::format("\"num_beams\" is {}, and pith does not "
                                                     "implement sampling with beams",
                                                     *options.num_beams))
                    .problem(),
                "set `num_beams` to 1 to sample, or higher to search");
  }
}

void fill_sampling(const Saved& saved, DecodingOptions& options) {
  saved.fill("temperature", options.temperature);
  saved.fill("top_k", options.top_k);
  saved.fill("top_p", options.top_p);
  // transformers leaves its default out of the file, so a checkpoint that samples counts on it.
  if (!options.top_k && saved.get("do_sample", false)) options.top_k = usual_top_k;
  if (options.top_p >= 0) options.top_p = std::clamp(*options.top_p, least_top_p, 1.0);
}

void fill_beams(const Saved& saved, DecodingOptions& options) {
  saved.fill("length_penalty", options.length_penalty);
  if (options.early_stopping) return;
  if (saved.on("early_stopping").spelling("early_stopping") == "\"never\"") {
    options.early_stopping = EarlyStopping::never;
  } else if (saved.get("early_stopping", false)) {
    options.early_stopping = EarlyStopping::at_once;
  }
}

void check_ranges(const DecodingOptions& options) {
  check_range("num_beams", options.num_beams, 1, most_sequences);
  check_range("num_return_sequences", options.num_return_sequences, 1, most_sequences);
  check_range("length_penalty", options.length_penalty, -7.0, 7.0);
  check_range("max_new_tokens", options.max_new_tokens, 1, most_new_tokens);
  check_range("min_new_tokens", options.min_new_tokens, 0, most_new_tokens);
  check_range("temperature", options.temperature, 1e-6, 1e6);
  check_range("top_k", options.top_k, 0, 1'000'000'000);
  check_range("top_p", options.top_p, least_top_p, 1.0);
  check_range("repetition_penalty", options.repetition_penalty, 1e-3, 1e6);
  check_range("no_repeat_ngram_size", options.no_repeat_ngram_size, 0, most_new_tokens);
  check_range("encoder_no_repeat_ngram_size", options.encoder_no_repeat_ngram_size, 0,
              most_new_tokens);
}

/// The user's options, and for the rest those of the checkpoint that the strategy uses.
DecodingOptions in_force(DecodingOptions options, const Saved& saved, bool decoder_only) {
  fill_strategy(saved, options);
  refuse_unimplemented(saved, options.do_sample == true, options.num_beams.value_or(1));
  if (options.do_sample == true) fill_sampling(saved, options);
  if (options.num_beams > 1) fill_beams(saved, options);
  if (saved.task_params) fill_lengths(*saved.task_params, decoder_only, options);
  fill_lengths(saved.general, decoder_only, options);
  saved.fill("repetition_penalty", options.repetition_penalty);
  saved.fill("num_return_sequences", options.num_return_sequences);
  saved.fill("no_repeat_ngram_size", options.no_repeat_ngram_size);
  saved.fill("encoder_no_repeat_ngram_size", options.encoder_no_repeat_ngram_size);
  for (auto* size : {&options.no_repeat_ngram_size, &options.encoder_no_repeat_ngram_size}) {
    *size = std::clamp(size->value_or(0), 0, most_new_tokens);
  }
  try {
    check_ranges(options);
  } catch (const Error& error) {
    throw error.at("the checkpoint's generation settings");
  }
  return options;
}

void read_tokens(const Checkpoint& checkpoint, const Saved& saved, Settings& settings) {
  const int vocabulary = checkpoint.architecture.vocabulary;
  const auto is_missing = [&](Token id) { return id < 0 || id >= vocabulary; };
  const auto checked = [&](std::string_view key, const Config& from, std::vector<Token> ids) {
    if (std::ranges::none_of(ids, is_missing)) return ids;
    throw from.refuse(key, fmt::format("the model has only {} tokens", vocabulary));
  };
  const auto token = [&](std::string_view key, const Config* from = nullptr) {
    const Config& config = from != nullptr ? *from : saved.on(key);
    const std::optional<Token> id = config.find<Token>(key);
    if (id) checked(key, config, {*id});
    return id;
  };
  const Config decoder = checkpoint.config.section("decoder").value_or(checkpoint.config);
  settings.continues_input = checkpoint.architecture.decoder_only();

  // A prompt's last token is the start token.
  std::optional<Token> start = settings.continues_input ? 0 : token("decoder_start_token_id");
  if (!start) start = token("decoder_start_token_id", &checkpoint.config);
  settings.forced_first = token("forced_bos_token_id");
  if (!settings.forced_first && saved.get("force_bos_token_to_be_generated", false)) {
    settings.forced_first = token("bos_token_id");
  }
  if (const auto language = checkpoint.tokenizer->target_language()) {
    std::optional<Token>& place = language->starts_decoder ? start : settings.forced_first;
    const bool follows_source = !place && !checkpoint.languages.source.empty();
    if (language->chosen || follows_source) {
      place = checked("vocab_size", checkpoint.config, {language->token}).front();
    }
  }
  if (!start) start = token("bos_token_id");
  if (!start) start = token("pad_token_id");
  if (!start) start = token("bos_token_id", &decoder);
  if (!start) throw saved.general.refuse("decoder_start_token_id", "decoding needs it");
  settings.start_token = *start;

  for (const Config* from : {&saved.on("eos_token_id"), &checkpoint.config, &decoder}) {
    if (settings.end_tokens.empty()) {
      settings.end_tokens = from->get<std::vector<Token>>("eos_token_id", {});
    }
  }
  settings.suppressed = saved.get<std::vector<Token>>("suppress_tokens", {});
  // These only wait for a token, such as GPT-2's usual 50256, that a small vocabulary never gives.
  std::erase_if(settings.end_tokens, is_missing);
  std::erase_if(settings.suppressed, is_missing);
  settings.forced_last = checked("forced_eos_token_id", saved.on("forced_eos_token_id"),
                                 saved.get<std::vector<Token>>("forced_eos_token_id", {}));
  for (const auto& word : saved.get<std::vector<std::vector<Token>>>("bad_words_ids", {})) {
    if (word.empty()) continue;
    settings.bad_words.push_back(checked("bad_words_ids", saved.on("bad_words_ids"), word));
  }
}

void add_bad_words(const Checkpoint& checkpoint, const DecodingOptions& options,
                   Settings& settings) {
  for (const std::string& word : options.bad_words) {
    // Byte-level vocabularies spell a word differently after a space.
    for (const std::string& form : {word, " " + word}) {
      std::vector<Token> ids = checkpoint.tokenizer->encode(form, tokenizer::SpecialText::token);
      const auto writable = [&](Token id) { return id < checkpoint.architecture.vocabulary; };
      if (!ids.empty() && std::all_of(ids.begin(), ids.end(), writable)) {
        settings.bad_words.push_back(std::move(ids));
      }
    }
  }
}

void settle_lengths(const Checkpoint& checkpoint, const DecodingOptions& options,
                    Settings& settings) {
  const int positions = std::min(
      checkpoint.architecture.decoder.max_positions.value_or(most_new_tokens), most_new_tokens);
  check_range("max_new_tokens", options.max_new_tokens, 1, positions);
  check_range("min_new_tokens", options.min_new_tokens, 0, positions);
  // A minimum that the user set outranks a limit that they did not, and leaves room to finish.
  if (!options.max_new_tokens && options.min_new_tokens >= settings.max_new_tokens) {
    settings.max_new_tokens = settings.min_new_tokens + 64;
  }
  settings.max_new_tokens = std::min(settings.max_new_tokens, positions);
}

/// A decoder-only model's max_length and min_length hold where no count of new tokens is set.
void settle_prompt_lengths(const Config& generation, const DecodingOptions& options,
                           const DecodingOptions& chosen, Settings& settings) {
  if (!chosen.min_new_tokens) settings.min_length = generation.find<int>("min_length");
  if (!chosen.max_new_tokens && !options.min_new_tokens &&
      generation.get("max_length", saved_default_length) != saved_default_length) {
    settings.max_length = generation.find<int>("max_length");
  }
}

void settle_strategy(const DecodingOptions& options, Settings& settings) {
  if (settings.sample) {
    // 53 bits survive any JSON reader.
    std::random_device device;
    settings.seed = options.seed.value_or((std::uint64_t{device()} << 21) ^ device());
  } else if (settings.results > settings.beams) {
    throw Error(fmt::format("{} results need as many beams, and there are {}", settings.results,
                            settings.beams),
                "raise `num_beams`, or use `do_sample`");
  }
}

}  // namespace

void DecodingOptions::check() const {
  check_ranges(*this);
  if (asks_for_sampling(*this) && num_beams > 1) {
    throw Error("sampling uses one beam", "drop `num_beams` or the sampling options");
  }
  if (max_new_tokens && min_new_tokens > max_new_tokens) {
    throw Error("the least length is above the greatest",
                "`min_new_tokens` must not exceed `max_new_tokens`");
  }
  for (const std::string& word : bad_words) {
    if (word.find_first_not_of(' ') == std::string::npos) {
      throw Error("a banned word is empty", "check `bad_words`");
    }
  }
}

Settings resolve_settings(const Checkpoint& checkpoint, const DecodingOptions& options,
                          const std::optional<Config>& task_params) {
  options.check();
  const Saved saved{checkpoint.generation, task_params};
  const DecodingOptions chosen = in_force(options, saved, checkpoint.architecture.decoder_only());
  Settings settings;
  const auto settle = [&]<typename Value>(auto DecodingOptions::*option, Value& setting) {
    setting = static_cast<Value>((chosen.*option).value_or(setting));
  };
  settle(&DecodingOptions::num_beams, settings.beams);
  settle(&DecodingOptions::length_penalty, settings.length_penalty);
  settle(&DecodingOptions::early_stopping, settings.early_stopping);
  settle(&DecodingOptions::max_new_tokens, settings.max_new_tokens);
  settle(&DecodingOptions::min_new_tokens, settings.min_new_tokens);
  settle(&DecodingOptions::do_sample, settings.sample);
  settle(&DecodingOptions::temperature, settings.temperature);
  settle(&DecodingOptions::top_k, settings.top_k);
  settle(&DecodingOptions::top_p, settings.top_p);
  settle(&DecodingOptions::repetition_penalty, settings.repetition_penalty);
  settle(&DecodingOptions::no_repeat_ngram_size, settings.no_repeat_ngram_size);
  settle(&DecodingOptions::encoder_no_repeat_ngram_size, settings.encoder_no_repeat_ngram_size);
  settle(&DecodingOptions::num_return_sequences, settings.results);
  read_tokens(checkpoint, saved, settings);
  add_bad_words(checkpoint, options, settings);
  settle_lengths(checkpoint, options, settings);
  if (settings.continues_input) {
    settle_prompt_lengths(checkpoint.generation, options, chosen, settings);
  }
  settle_strategy(options, settings);
  return settings;
}

Settings settings_for_prompt(Settings settings, std::span<const Token> prompt, int positions) {
  const auto length = static_cast<int>(prompt.size());
  settings.start_token = prompt.back();
  if (length > 1) settings.forced_first.reset();
  if (settings.min_length)
    settings.min_new_tokens = std::max(*settings.min_length, length) - length;
  if (settings.max_length) {
    if (*settings.max_length <= length) {
      throw Error(fmt::format("the prompt has {} tokens, and the checkpoint's max_length is {}",
                              length, *settings.max_length),
                  "set `max_new_tokens`");
    }
    settings.max_new_tokens = std::min(*settings.max_length - length, most_new_tokens);
  }
  // The last token that is written is never read, so it needs no position.
  const int room = positions - length + 1;
  if (settings.min_new_tokens > room) {
    throw Error(
        fmt::format("a prompt of {} tokens leaves the model room for only {} more", length, room),
        "lower `min_new_tokens` or `max_input_tokens`");
  }
  settings.max_new_tokens = std::min(settings.max_new_tokens, room);
  return settings;
}

}  // namespace pith

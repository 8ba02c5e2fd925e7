#include "decoding_options.h"

#include <charconv>

#include <CLI/CLI.hpp>

#include "model_options.h"

namespace pith::cli {
namespace {

/// CLI11 would read "010" as eight, and "-1" as a huge seed.
template <typename Number>
void add_number(CLI::App& group, const std::string& name, std::optional<Number>& option,
                const std::string& help) {
  const auto read = [&option, name](const std::string& text) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, option.emplace());
    if (error == std::errc() && stop == end) return;
    const char* kind = std::is_floating_point_v<Number> ? "a number"
                       : std::is_signed_v<Number>       ? "a whole number"
                                                        : "a whole number from 0";
    throw Error(name + ": expected " + kind + ", found \"" + text + "\"");
  };
  group.add_option_function<std::string>(name, read, help)
      ->type_name(std::is_floating_point_v<Number> ? "X" : "N")
      ->group("Decoding (defaults come from the checkpoint)");
}

}  // namespace

void add_engine_options(CLI::App& command, ModelOptions& options, Console& console) {
  add_model_options(command, options.source, console);
  const auto choose = [&options](const std::string& name) {
    options.precision = name == "int8" ? Precision::int8 : Precision::exact;
  };
  command
      .add_option_function<std::string>("--precision", choose,
                                        "int8 is faster, and may word things differently")
      ->check(CLI::IsMember({"exact", "int8"}));
}

void add_language_options(CLI::App& command, ModelOptions& options) {
  command
      .add_option("--source-language", options.source_language,
                  "For mBART: the input's language, such as de (default: the checkpoint's)")
      ->type_name("CODE");
  command
      .add_option("--target-language", options.target_language,
                  "For mBART: the language to write (default: the checkpoint's, else the input's)")
      ->type_name("CODE");
}

void add_decoding_options(CLI::App& command, DecodingOptions& options) {
  add_number(command, "--max-new-tokens", options.max_new_tokens, "The most tokens to write");
  add_number(command, "--min-new-tokens", options.min_new_tokens, "The fewest tokens to write");
  add_number(command, "--num-beams", options.num_beams, "1 is greedy");
  add_number(command, "--length-penalty", options.length_penalty, "Higher favours longer beams");
  const std::string group = command.get_option("--num-beams")->get_group();
  const auto stop = [&options](const std::string& mode) {
    options.early_stopping = mode == "true"    ? EarlyStopping::at_once
                             : mode == "false" ? EarlyStopping::heuristic
                                               : EarlyStopping::never;
  };
  command.add_option_function<std::string>("--early-stopping", stop, "When beam search ends")
      ->transform(CLI::IsMember({"true", "false", "never"}, CLI::ignore_case))
      ->group(group);
  command
      .add_flag_function(
          "--do-sample", [&options](std::int64_t count) { options.do_sample = count > 0; },
          "Sample; the next three options do so too")
      ->group(group);
  add_number(command, "--temperature", options.temperature, "Below 1 is safer, above 1 wilder");
  add_number(command, "--top-k", options.top_k, "Sample among the N likeliest tokens");
  add_number(command, "--top-p", options.top_p, "Sample among the likeliest, up to this mass");
  add_number(command, "--seed", options.seed, "For sampling (default: fresh, and recorded)");
  add_number(command, "--repetition-penalty", options.repetition_penalty, "1 is off");
  add_number(command, "--no-repeat-ngram-size", options.no_repeat_ngram_size,
             "Never write the same N tokens twice");
  add_number(command, "--encoder-no-repeat-ngram-size", options.encoder_no_repeat_ngram_size,
             "Never copy N tokens from the input");
  command.add_option("--bad-words", options.bad_words, "Never write these; commas part them")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->group(group);
  add_number(command, "--num-return-sequences", options.num_return_sequences,
             "Results for each input");
}

}  // namespace pith::cli

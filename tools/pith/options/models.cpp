#include <array>

#include "options/groups.h"

namespace pith::cli {

void add_revision_option(Command& command, ModelSource& source) {
  // The run itself compares the commit.
  command
      .add("--revision", "NAME", "A branch, tag or commit (default: main)", into(source.revision))
      .changes_answers = false;
}

void add_source_options(Command& command, ModelSource& source, Console& console,
                        const std::string& variable) {
  const std::string also = variable.empty() ? "" : "; also set by " + variable;
  command
      .add("-m,--model", "ID|FOLDER",
           "A hub name or a folder (default: " + source.name + ")" + also, into(source.name))
      .variable = variable;
  add_revision_option(command, source);
  command.add("--offline", "", "Use only what is cached", into(source.offline)).changes_answers =
      false;
  show_downloads(source, console);
}

void add_model_options(Command& command, ModelOptions& options, Console& console,
                       const std::string& variable) {
  add_source_options(command, options.source, console, variable);
  command.add_choice(
      "--precision", {"exact", "int8"},
      options.precision == Precision::int8 ? "exact is slower (default: int8)"
                                           : "int8 is faster, and may word things differently",
      [&options](std::size_t index) { options.precision = static_cast<Precision>(index); });
}

void add_language_options(Command& command, ModelOptions& options) {
  command.add("--source-language", "CODE",
              "For mBART: the input's language, such as de (default: the checkpoint's)",
              into(options.source_language));
  command.add("--target-language", "CODE",
              "For mBART: the language to write (default: the checkpoint's, else the input's)",
              into(options.target_language));
}

void add_decoding_options(Command& command, DecodingOptions& options) {
  command.group = "Decoding (defaults come from the checkpoint)";
  add_number(command, "--max-new-tokens", options.max_new_tokens, "The most tokens to write");
  add_number(command, "--min-new-tokens", options.min_new_tokens, "The fewest tokens to write");
  add_number(command, "--num-beams", options.num_beams, "1 is greedy");
  add_number(command, "--length-penalty", options.length_penalty, "Higher favours longer beams");
  command.add_choice(
      "--early-stopping", {"true", "false", "never"}, "When beam search ends",
      [&options](std::size_t index) {
        options.early_stopping =
            std::array{EarlyStopping::at_once, EarlyStopping::heuristic, EarlyStopping::never}.at(
                index);
      });
  command.add("--do-sample", "", "Sample; the next three options do so too",
              [&options](const std::string& text) { options.do_sample = text == "true"; });
  add_number(command, "--temperature", options.temperature, "Below 1 is safer, above 1 wilder");
  add_number(command, "--top-k", options.top_k, "Sample among the N likeliest tokens");
  add_number(command, "--top-p", options.top_p, "Sample among the likeliest, up to this mass");
  add_number(command, "--seed", options.seed, "For sampling (default: fresh, and recorded)");
  add_number(command, "--repetition-penalty", options.repetition_penalty, "1 is off");
  add_number(command, "--no-repeat-ngram-size", options.no_repeat_ngram_size,
             "Never write the same N tokens twice");
  add_number(command, "--encoder-no-repeat-ngram-size", options.encoder_no_repeat_ngram_size,
             "Never copy N tokens from the input");
  Option& bad_words = command.add("--bad-words", "TEXT", "Never write these; commas part them",
                                  into(options.bad_words));
  bad_words.repeats = bad_words.splits_at_commas = true;
  add_number(command, "--num-return-sequences", options.num_return_sequences,
             "Results for each input");
}

}  // namespace pith::cli

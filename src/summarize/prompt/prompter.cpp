#include "summarize/prompt/prompter.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/document.h"
#include "text/code_points.h"
#include "text/language.h"
#include "text/words.h"

namespace pith::summarizing {
namespace {

/// The best of four wordings with SmolLM2-135M-Instruct, though by little.
constexpr std::string_view default_instruction =
    "Give a concise summary of the following text. Use only facts from the text.";

void append(Ids& ids, std::span<const tokenizer::Token> more) {
  ids.insert(ids.end(), more.begin(), more.end());
}

/// The text on one line, with `mark` after it unless it ends in one.
std::string closed(std::string_view text, char mark) {
  std::string line(trim(text));
  if (is_alphanumeric(code_point_before(line, line.size()).value)) line += mark;
  return line;
}

std::string opening_of(std::string_view document, std::size_t words) {
  WordReader reader(document);
  while (words > 0 && reader.next()) --words;
  return document::unwrap(words > 0 ? document : document.substr(0, reader.end()));
}

}  // namespace

std::optional<checkpoint::Config> summarization_config(const Checkpoint& checkpoint) {
  // A tuned model has one task, and an adapter's config.json is its base model's.
  if (Tuning::of(checkpoint)) return std::nullopt;
  const std::optional<checkpoint::Config> tasks = checkpoint.config.section("task_specific_params");
  return tasks ? tasks->section("summarization") : std::nullopt;
}

Error cannot_follow_instruction(const std::string& model) {
  return Error(model + " cannot follow an instruction",
               "drop `instruction`, or set `model` to a chat model from pith models list");
}

Error cannot_use_examples(const std::string& model) {
  return Error(model + " is an encoder-decoder, which cannot learn from examples in its input",
               "drop `examples`, or set `model` to a chat model from pith models list");
}

Prompter::Prompter(const Checkpoint& checkpoint, const SummarizeOptions& options)
    : checkpoint_(checkpoint), options_(options), suffix_(options.suffix.value_or("")) {
  const checkpoint::Config& config = checkpoint.config;
  prefix_ =
      options.prefix.value_or(tuning_ ? tuning_->prefix
                                      : summarization_config(checkpoint)
                                            .value_or(config)
                                            .get("prefix", config.get<std::string>("prefix", "")));
  const std::string& name = checkpoint.name;
  if (checkpoint.architecture.decoder_only()) {
    // A suffix is for a model that was tuned on a plain prompt of its own.
    if (!options.suffix) chat_ = tokenizer::ChatFormat::of(*checkpoint.tokenizer);
    style_ = chat_ ? Style::chat : Style::continuation;
    // Radford et al. 2019, section 3.6.
    if (!chat_ && !options.suffix) suffix_ = "\nTL;DR:";
  } else if (!options.examples.empty()) {
    throw cannot_use_examples(name);
  }
  if (options.instruction.empty() || chat_) return;
  if (options.suffix && style_ == Style::continuation) {
    throw Error("a plain prompt has no place for an instruction",
                "put it in `prefix`, or drop `suffix`");
  }
  if (!config.get<std::string>("model_type", "").ends_with("t5"))
    throw cannot_follow_instruction(name);
  prefix_ = closed(options.instruction, ':') + " " + options.prefix.value_or("");
}

Ids Prompter::ids_of(std::string_view text) const {
  return checkpoint_.tokenizer->encode(text, tokenizer::SpecialText::text);
}

Ids Prompter::ids_before_text(const std::string& lines) const {
  if (lines.empty()) return {};
  // Line breaks are split otherwise at the end than before a word.
  Ids ids = ids_of(lines + "A");
  if (!ids.empty()) ids.pop_back();
  return ids;
}

Ids Prompter::ids_after_text(const std::string& text) const {
  if (line_break_.size() < 2) return ids_of(text);
  // A vocabulary like Llama 2's puts a space mark before all that it encodes. A line break, which
  // joins no other piece, takes that mark and is cut off.
  const Ids ids = ids_of("\n" + text);
  return {std::ranges::mismatch(ids, line_break_).in1, ids.end()};
}

Ids Prompter::end_tokens() const {
  if (chat_) return {chat_->end_of_turn()};
  Ids ends;
  if (style_ != Style::continuation || options_.suffix || tuning_) return ends;
  // On the web, such a summary is one paragraph.
  for (const char* line_end : {"\n", "\n\n", ".\n", ".\n\n"}) {
    if (const Ids ids = ids_after_text(line_end); ids.size() == 1) ends.push_back(ids[0]);
  }
  return ends;
}

Ids Prompter::encode(const std::string& text) const {
  if (style_ == Style::encoder) return ids_of(prefix_ + text + suffix_);
  const bool opens_prompt = !chat_ && options_.examples.empty();
  return opens_prompt ? ids_of(prefix_ + text) : ids_after_text(prefix_ + text);
}

Ids Prompter::answer(const std::string& summary) const {
  if (style_ == Style::encoder) return ids_of(summary);
  return ids_after_text(chat_ || summary.empty() ? summary : " " + summary);
}

std::string Prompter::request_for(const Brief& brief) const {
  std::string request = options_.instruction.empty() ? std::string(default_instruction)
                                                     : closed(options_.instruction, '.');
  if (!options_.query.empty()) request += " Focus on this: " + closed(options_.query, '.');
  if (brief.words > 0) request += fmt::format(" Use about {} words.", brief.words);
  // A model tends to answer in the language of the request.
  if (options_.instruction.empty() && !tuning_ && !brief.language.empty() &&
      brief.language != "en") {
    const std::string_view name = language_name(brief.language);
    request += fmt::format(" Write in {}.", name == brief.language ? "the text's language" : name);
  }
  return request;
}

std::string Prompter::shown(std::size_t example) const {
  const auto& [document, summary] = options_.examples[example];
  std::string sentences;
  for (std::string_view rest = summary; !rest.empty();) {
    sentences += closed(take_until(rest, '\n'), '.') + " ";
  }
  sentences = document::unwrap(sentences);
  if (chat_) return sentences;
  return fmt::format("{}{}{} {}\n\n", prefix_, opening_of(document, 60), suffix_, sentences);
}

std::size_t Prompter::size_of(std::size_t example) const {
  return ids_of(shown(example)).size() + 2;
}

Ids Prompter::prompt(std::span<const tokenizer::Token> text, const Brief& brief) const {
  Ids ids;
  if (chat_) {
    std::string lead = request_for(brief) + "\n\n";
    ids = chat_->opening();
    if (!brief.examples.empty()) {
      lead += "Write in the style of these summaries of other texts, but take no facts from them:";
      for (const std::size_t example : brief.examples) lead += "\n- " + shown(example);
      lead += "\n\nThe text to summarize:\n\n";
    }
    append(ids, ids_before_text(lead));
  } else {
    // The best example comes last, next to the text.
    std::string lead;
    for (const std::size_t example : brief.examples) lead.insert(0, shown(example));
    ids = checkpoint_.tokenizer->frame(ids_before_text(lead));
  }
  append(ids, text);
  append(ids, chat_ ? chat_->closing() : ids_after_text(suffix_));
  return ids;
}

std::size_t Prompter::overhead() const {
  if (style_ == Style::encoder) return encode("").size() + checkpoint_.frame_size();
  constexpr std::size_t around_examples = 48;
  // An unnamed language makes the longest request.
  const Brief longest{.words = std::max<std::size_t>(options_.words, 999), .language = "xx"};
  return prompt(encode(""), longest).size() + (options_.examples.empty() ? 0 : around_examples);
}

}  // namespace pith::summarizing

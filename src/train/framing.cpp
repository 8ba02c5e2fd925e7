#include "train/framing.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "generate/settings.h"
#include "text/language.h"
#include "text/words.h"

namespace pith::training {
namespace {

using summarizing::Prompter;

/// Only the checkpoint's special tokens are kept. Its other settings were made for other data.
decode::Settings tokens_of(const Checkpoint& checkpoint, const Prompter& prompter) {
  const decode::Settings saved = resolve_settings(checkpoint, {.num_beams = 1, .do_sample = false});
  decode::Settings search{.start_token = saved.start_token,
                          .continues_input = saved.continues_input,
                          .end_tokens = saved.end_tokens,
                          .forced_first = saved.continues_input ? std::nullopt : saved.forced_first,
                          .forced_last = saved.forced_last};
  if (prompter.style() == Prompter::Style::chat) {
    const int end_of_turn = prompter.end_tokens().front();
    std::erase(search.end_tokens, end_of_turn);
    search.end_tokens.insert(search.end_tokens.begin(), end_of_turn);
  }
  if (search.end_tokens.empty()) {
    throw checkpoint.generation.refuse("eos_token_id", "a model needs it to learn where to stop");
  }
  return search;
}

bool repeats_three_tokens(std::span<const int> tokens) {
  std::set<std::array<int, 3>> seen;
  for (std::size_t at = 2; at < tokens.size(); ++at) {
    if (!seen.insert({tokens[at - 2], tokens[at - 1], tokens[at]}).second) return true;
  }
  return false;
}

std::size_t quantile(std::vector<std::size_t> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size()))];
}

}  // namespace

Framing::Framing(const Checkpoint& checkpoint, const TrainOptions& options, Dataset& data,
                 Listener& listener)
    : checkpoint_(checkpoint),
      prompt_options_{.prefix = options.prefix},
      tuning_{prompter_.prefix()},
      search_(tokens_of(checkpoint, prompter_)) {
  settle_limits(options);
  study(data, listener);
}

void Framing::settle_limits(const TrainOptions& options) {
  const model::Architecture& model = checkpoint_.architecture;
  const auto earlier = summarizing::Tuning::of(checkpoint_);
  const std::optional<int> asked = options.max_input_tokens || !earlier
                                       ? options.max_input_tokens
                                       : std::optional(earlier->max_input_tokens);
  // A decoder-only model's own window may be far more than a processor can learn from.
  constexpr std::size_t longest_unasked = 2048;
  const std::size_t window =
      std::min(checkpoint_.window(asked), asked ? SIZE_MAX : longest_unasked);
  tuning_.max_input_tokens = static_cast<int>(window);

  const std::size_t room = window - std::min(window, prompter_.overhead());
  const std::size_t most = model.decoder_only() ? room - std::min<std::size_t>(room, 1)
                                                : model.decoder.max_positions.value_or(1 << 16);
  const std::size_t least = target_of("").size() + 1;
  const std::size_t usual = std::min<std::size_t>(model.decoder_only() ? most / 2 : most, 512);
  if (room == 0 || usual < least) {
    throw Error(fmt::format("the prompt leaves no room for a pair in {} tokens", window),
                "shorten `prefix`, or raise `max_input_tokens`");
  }
  target_limit_ = options.max_target_tokens ? *options.max_target_tokens : usual;
  if (target_limit_ < least || target_limit_ > most) {
    throw Error(
        fmt::format("{} cannot learn summaries of {} tokens", checkpoint_.name, target_limit_),
        fmt::format("`max_target_tokens` must be from {} to {}", least, most));
  }
}

void Framing::study(Dataset& data, Listener& listener) {
  constexpr std::size_t sample_size = 4000;
  constexpr std::size_t language_sample_size = 50;
  std::vector<std::size_t> tokens;
  std::vector<std::size_t> words;
  std::map<std::string_view, int> languages;
  std::size_t all_tokens = 0;
  std::size_t unknown = 0;
  std::size_t repeating = 0;
  data.sample([&](const TrainPair& pair) {
    const std::vector<int> target = target_of(pair.references.front());
    tokens.push_back(target.size());
    words.push_back(count_words(pair.references.front()));
    all_tokens += target.size();
    // GPT-2's end token is its unknown token too.
    unknown += std::count(target.begin(), target.end() - 1, checkpoint_.tokenizer->unknown());
    repeating += repeats_three_tokens(target) ? 1 : 0;
    if (tokens.size() <= language_sample_size) ++languages[detect_language(pair.documents.front())];
    return tokens.size() < sample_size;
  });
  const std::string unspelt = fmt::format("{} cannot spell {}% of the summaries' tokens",
                                          checkpoint_.name, 100 * unknown / all_tokens);
  if (unknown * 5 > all_tokens) {
    throw Error(unspelt, "set `model` to one that knows the language, or use `new`");
  }
  if (unknown * 50 > all_tokens) listener.warn(unspelt + ", and will leave those out");

  tuning_.usual_words = std::max(static_cast<int>(quantile(words, 0.5)), 1);
  tuning_.language = std::ranges::max_element(languages, {}, [](const auto& entry) {
                       return entry.second;
                     })->first;
  search_.beams = 4;
  search_.max_new_tokens =
      static_cast<int>(std::min(quantile(tokens, 0.995) * 3 / 2, target_limit_));
  // Small models loop. The ban does harm where real summaries repeat themselves, and in a
  // decoder-only model, where it would forbid copying from the prompt.
  const bool seldom_repeat = repeating * 4 < tokens.size();
  search_.no_repeat_ngram_size = seldom_repeat && !search_.continues_input ? 3 : 0;
}

std::vector<int> Framing::target_of(const std::string& summary) const {
  const Document written{summary, {}};
  std::vector<int> target = prompter_.answer(summarizing::tuned_input({&written, 1}));
  if (search_.forced_first) target.insert(target.begin(), *search_.forced_first);
  target.push_back(search_.end_tokens.front());
  return target;
}

Framing::Framed Framing::frame(const TrainPair& pair) const {
  Framed framed;
  Example& example = framed.example;
  example.target = target_of(pair.references.front());
  framed.summary_cut = example.target.size() > target_limit_;
  if (framed.summary_cut) {
    example.target.erase(example.target.begin() + static_cast<std::ptrdiff_t>(target_limit_) - 1,
                         example.target.end() - 1);
  }

  const auto window = static_cast<std::size_t>(tuning_.max_input_tokens);
  const std::vector<int> text = prompter_.encode(
      summarizing::tuned_input(documents_of(pair), summarizing::most_bytes_in(window)));
  if (search_.continues_input) {
    // The document gives way, so that the summary is learned whole.
    const std::size_t kept = std::max<std::size_t>(search_.max_new_tokens, example.target.size());
    const std::size_t room = window - prompter_.overhead() - kept + prompter_.encode("").size();
    framed.document_cut = text.size() > room;
    example.prompt = prompter_.prompt(std::span(text).first(std::min(text.size(), room)), {});
  } else {
    example.source = checkpoint_.tokenizer->frame(text, window);
    framed.document_cut = example.source.size() < text.size() + checkpoint_.frame_size();
    example.prompt = {search_.start_token};
  }
  for (const auto* tokens : {&example.source, &example.prompt, &example.target}) {
    checkpoint_.require_embeddings(*tokens);
  }
  if (!search_.continues_input && example.source.empty()) {
    throw Error("the tokenizer leaves nothing of a document");
  }
  return framed;
}

std::size_t Framing::longest() const {
  return tuning_.max_input_tokens + (search_.continues_input ? 0 : target_limit_);
}

}  // namespace pith::training

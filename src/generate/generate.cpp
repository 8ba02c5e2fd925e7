#include "pith/generate.h"

#include <memory>

#include <fmt/format.h>

#include "base/in_order.h"
#include "generate/engine.h"
#include "generate/settings.h"

namespace pith {
namespace {

using tokenizer::Token;

/// Passes on what a growing sequence adds to its text, once no earlier answer is outstanding.
auto text_stream(const tokenizer::Tokenizer& tokenizer, const GenerateOptions& options,
                 const Answer<Generation>& answer) {
  return [&, shown = std::size_t{0}](std::span<const Token> ids) mutable {
    if (!answer.is_oldest) return;
    const std::string text = tokenizer.decode(ids);
    // A replacement character at the end may be a letter whose other bytes are still to come.
    if (text.size() <= shown || text.ends_with("\uFFFD")) return;
    options.on_text(std::string_view(text).substr(std::exchange(shown, text.size())));
  };
}

/// For run_in_order(). `start` throws, or gives the scheduler work that will fill in the answer.
struct Worker {
  decode::Scheduler& scheduler;
  std::function<void(Prompt, Answer<Generation>&)> start;

  bool has_room() const { return scheduler.has_room(); }
  void step() { scheduler.step(); }
};

/// Refuses a prompt that is past the window, and a huge one by its start alone.
std::vector<Token> encode_within(const Engine& engine, std::string_view text, std::size_t window) {
  const auto encode = [&](std::string_view part) {
    std::vector<Token> ids =
        engine.checkpoint.tokenizer->encode(part, tokenizer::SpecialText::token);
    const std::size_t length = ids.size() + engine.checkpoint.frame_size();
    if (length <= window) return ids;
    throw Error(fmt::format("the input has {}{} tokens, and the model reads {}",
                            part.size() < text.size() ? "over " : "", length, window),
                "set `max_input_tokens` to cut it");
  };
  constexpr std::size_t start_bytes = 1 << 20;
  if (text.size() > 2 * start_bytes) encode(text.substr(0, start_bytes));
  return encode(text);
}

}  // namespace

void generate(Model& model, const Batch<Prompt, Generation>& batch,
              const GenerateOptions& options) {
  Engine& engine = model.engine();
  const tokenizer::Tokenizer& tokenizer = *engine.checkpoint.tokenizer;
  const auto resolved = [&](const DecodingOptions& decoding) {
    return std::make_shared<const decode::Settings>(resolve_settings(engine.checkpoint, decoding));
  };
  const auto usual_settings = resolved(options.decoding);
  const std::size_t window = engine.checkpoint.window(options.max_input_tokens);

  const auto start = [&](Prompt prompt, Answer<Generation>& answer) {
    if (prompt.text.find_first_not_of(" \t\r\n\f\v") == std::string::npos) {
      throw Error("the prompt is empty");
    }
    const std::vector<Token> ids =
        options.max_input_tokens ? tokenizer.encode(prompt.text, tokenizer::SpecialText::token)
                                 : encode_within(engine, prompt.text, window);
    const auto settings = prompt.decoding ? resolved(*prompt.decoding) : usual_settings;
    Request request{ids,
                    window,
                    settings.get(),
                    std::move(prompt.id),
                    [&answer, settings](Generation result) { answer.result = std::move(result); },
                    answer.on_error()};
    if (options.on_text && settings->beams == 1 && settings->results == 1) {
      request.on_progress = text_stream(tokenizer, options, answer);
    }
    engine.submit(std::move(request));
  };
  engine.scheduler.clear();  // An earlier batch may have ended with an exception.
  run_in_order(batch, Worker{engine.scheduler, start});
}

Generation generate(Model& model, std::string_view prompt, const GenerateOptions& options) {
  Generation result;
  generate(model, batch_of_one(Prompt{std::string(prompt)}, result), options);
  return result;
}

}  // namespace pith

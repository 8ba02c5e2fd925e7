#include "pith/hub.h"
#include "text/language.h"

namespace pith::hub {

std::vector<Suggestion> suggest_models(std::string_view language) {
  const std::string code = language.empty() ? "" : std::string(language_code(language));
  std::vector<Suggestion> models{
      {"google-t5/t5-small", "en", 60, "Apache-2.0", true, "news, fastest"},
      {"openai-community/gpt2", "en", 124, "MIT", true, "experiments only"},
      {"HuggingFaceTB/SmolLM2-135M-Instruct", "en", 135, "Apache-2.0", true, "chat"},
      {"google/flan-t5-base", "en", 248, "Apache-2.0", true, "headlines, check"},
      {"sshleifer/distilbart-cnn-12-6", "en", 306, "Apache-2.0", false, "news"},
      {"facebook/bart-large-cnn", "en", 406, "MIT", true, "news, the default"},
      {"facebook/bart-large-mnli", "en", 407, "MIT", true, "check only"},
      {"google/pegasus-cnn_dailymail", "en", 568, "", false, "news"},
      {"google/flan-t5-large", "en", 783, "Apache-2.0", true, "check, its default"},
      {"HuggingFaceTB/SmolLM2-1.7B-Instruct", "en", 1700, "Apache-2.0", false, "chat"},
      {"VietAI/vit5-base-vietnews-summarization", "vi", 226, "", false, "news"},
      {"fnlp/bart-base-chinese", "zh", 140, "", false, "to fine-tune"},
      {"Qwen/Qwen2.5-0.5B-Instruct", "many", 490, "Apache-2.0", false, "chat"},
      {"csebuetnlp/mT5_multilingual_XLSum", "many", 580, "CC-BY-NC-SA-4.0", false, "headlines"},
      {"Qwen/Qwen3-0.6B", "many", 600, "Apache-2.0", false, "chat"},
  };
  std::erase_if(models, [&](const Suggestion& model) {
    return !code.empty() && model.language != code && model.language != "many";
  });
  return models;
}

}  // namespace pith::hub

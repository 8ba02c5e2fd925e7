// A checkpoint does not say which languages it knows, but its vocabulary does: it cannot spell a
// strange language, or spells it in much smaller pieces than English.

#include "summarize/language_guard.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/ascii.h"
#include "document/document.h"
#include "summarize/prompt/tuning.h"
#include "text/code_points.h"
#include "text/language.h"

namespace pith::summarizing {
namespace {

constexpr std::string_view plain_english =
    "the council met on a wet evening to decide whether the old bridge should be repaired or "
    "replaced and several residents said that the work had already been delayed for too long";

/// Words from all over the running text, in lower case, since names and numbers tell nothing.
std::string sample_of(const Document& document) {
  constexpr std::size_t stretch = 256;
  constexpr std::size_t longest_word = 4 * stretch;
  const std::size_t stride = std::max(document.text.size() / 16, stretch);
  std::string sample;
  std::size_t next = 0;
  for (const Block& block : document.blocks) {
    if (!block.is_running_text()) continue;
    const std::string_view text = std::string_view(document.text).substr(0, block.end);
    for (std::size_t at = block.begin; at < text.size();) {
      const std::size_t begin = skip_while(text, at, std::not_fn(is_alphabetic));
      at = skip_while(text, begin, is_alphabetic);
      if (begin < next || begin == at || is_capital(code_point_at(text, begin).value)) continue;
      const std::size_t before = sample.size();
      // Text with no spaces is one endless word.
      std::size_t end = begin;
      while (end < std::min(at, begin + longest_word)) end += code_point_at(text, end).size;
      sample.append(" ").append(text.substr(begin, end - begin));
      if (sample.size() / stretch > before / stretch) next = at + stride - stretch;
    }
  }
  return sample;
}

bool can_read(const Engine& engine, const std::string& sample, std::string_view language) {
  const tokenizer::Tokenizer& tokenizer = *engine.checkpoint.tokenizer;
  const auto ids = tokenizer.encode(sample, tokenizer::SpecialText::text);
  if (std::ranges::count(ids, tokenizer.unknown()) * 20 > std::ssize(ids)) return false;
  if (const auto tuning = Tuning::of(engine.checkpoint); tuning && tuning->language == language)
    return true;
  // A few words of an unknown language may be English after all.
  if (language.empty() && sample.size() < 100) return true;
  if (!language.empty() && knows_only_english(engine)) return false;
  // Vocabularies this large are shared among many languages, though English has the longest pieces.
  if (engine.checkpoint.architecture.vocabulary >= 100'000) return true;
  const double bytes_a_token = static_cast<double>(sample.size()) / static_cast<double>(ids.size());
  // A character has three bytes, and a model for such a language has a token for nearly each.
  if (is_listed(language, "zh ja ko") && bytes_a_token > 2.6) return true;
  const auto english = tokenizer.encode(plain_english, tokenizer::SpecialText::text);
  const double usual =
      static_cast<double>(plain_english.size()) / static_cast<double>(english.size());
  return bytes_a_token > 0.62 * usual;
}

}  // namespace

bool knows_only_english(const Engine& engine) {
  // That vocabulary is sorted by frequency in English. One that was learned anew may have its size,
  // but not "the" as its first word. A larger one may have been extended for another language.
  constexpr int english_pieces = 50'265;
  constexpr tokenizer::Token first_word = 5;
  const Checkpoint& checkpoint = engine.checkpoint;
  if (const auto tuning = Tuning::of(checkpoint); tuning && tuning->language != "en") return false;
  return checkpoint.config.get<std::string>("model_type", "") == "bart" &&
         checkpoint.architecture.vocabulary <= english_pieces &&
         checkpoint.tokenizer->encode(" the", tokenizer::SpecialText::text) ==
             std::vector{first_word};
}

std::string why_unreadable(const Engine* engine, const Outline& source, bool by_language) {
  const std::span<const Document> documents = source.documents();
  const auto judge = [&](const Document& document, std::string_view language) -> std::string {
    const std::string sample = language == "en" ? "" : sample_of(document);
    if (sample.empty() || (by_language ? language.empty() : can_read(*engine, sample, language)))
      return {};
    return fmt::format("{} cannot read {}",
                       engine != nullptr ? engine->files.name() : ModelSource().name,
                       language.empty() ? "this language" : language_name(language));
  };
  // One line is too little to judge, so a cluster's short members are judged together.
  std::string lines;
  std::size_t judged = 0;
  for (std::size_t index = 0; index < documents.size(); ++index) {
    if (documents.size() > 1 && documents[index].text.size() < 200) {
      lines += documents[index].text + "\n\n";
    } else if (const std::string why = judge(documents[index], source.language(index));
               !why.empty()) {
      return documents.size() > 1 ? fmt::format("{} (document {})", why, index + 1) : why;
    } else {
      judged += documents[index].text.size();
    }
  }
  return lines.size() < judged ? "" : judge(parse_document(lines), detect_language(lines));
}

}  // namespace pith::summarizing

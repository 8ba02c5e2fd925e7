#include "summarize/prompt/tuning.h"

#include <algorithm>

namespace pith::summarizing {

std::optional<Tuning> Tuning::of(const Checkpoint& checkpoint) {
  const std::optional<checkpoint::Config> saved = checkpoint.generation.section("pith");
  if (!saved) return std::nullopt;
  constexpr int most = 1 << 22;
  return Tuning{saved->get<std::string>("prefix", ""), saved->size("max_input_tokens", most),
                saved->size("usual_words", most), saved->get<std::string>("language", "")};
}

std::string tuned_input(std::span<const Document> documents, std::size_t enough) {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  std::string input;
  for (const Document& document : documents) {
    const std::string_view text = document.text;
    for (std::size_t end = 0; input.size() <= enough;) {
      const std::size_t begin = text.find_first_not_of(blanks, end);
      if (begin == std::string_view::npos) break;
      const bool new_line = end == 0 || text.substr(end, begin - end).find('\n') != text.npos;
      if (!input.empty()) input += new_line ? '\n' : ' ';
      end = std::min(text.find_first_of(blanks, begin), text.size());
      input += text.substr(begin, end - begin);
    }
  }
  return input;
}

}  // namespace pith::summarizing

#include <fmt/core.h>

#include "tokenizer/characters.h"
#include "tokenizer/pipeline.h"
#include "tokenizer/unigram.h"

namespace pith::tokenizer {
namespace {

constexpr std::string_view word_mark = "\u2581";
constexpr UChar32 word_mark_code = 0x2581;
constexpr Token unknown_id = 2;

/// transformers' T5Tokenizer: words split at white space, each led by the mark, then Unigram.
class T5Tokenizer final : public Pipeline {
 public:
  T5Tokenizer(Vocabulary pieces, const Settings& settings, const std::string& end)
      : Pipeline(std::move(pieces), settings, {}, {end}), unigram_(vocabulary(), unknown_id) {}

  std::optional<Token> unknown() const override { return unknown_id; }

 private:
  void encode_plain(std::string_view text, SpecialText special,
                    std::vector<Token>& ids) const override {
    std::string word;
    for (std::size_t offset = 0; offset < text.size();) {
      const Character first = character_at(text, offset);
      const std::size_t begin = first.code == word_mark_code ? offset + first.size : offset;
      offset += first.size;
      if (is_white_space(first.code)) continue;
      while (offset < text.size()) {
        const Character next = character_at(text, offset);
        if (is_white_space(next.code) || next.code == word_mark_code) break;
        offset += next.size;
      }
      word.assign(word_mark).append(text.substr(begin, offset - begin));
      encode_word(word, special, ids);
    }
  }

  void encode_word(std::string_view word, SpecialText special, std::vector<Token>& ids) const {
    for (const Token id : unigram_.encode(word)) {
      // "</s>" is a piece like any other, so to stay text it is spelled in two parts.
      const std::string_view piece = vocabulary().pieces[id];
      if (special == SpecialText::token || special_flags()[id] == 0 || id == unknown_id ||
          character_at(piece, 0).size == piece.size()) {
        ids.push_back(id);
        continue;
      }
      encode_word(piece.substr(0, character_at(piece, 0).size), special, ids);
      encode_word(piece.substr(character_at(piece, 0).size), special, ids);
    }
  }

  std::string join(std::span<const std::string_view> pieces) const override {
    std::string text;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      std::string_view rest = pieces[index];
      for (std::size_t mark = 0; (mark = rest.find(word_mark)) != std::string_view::npos;) {
        text.append(rest.substr(0, mark)).append(index == 0 ? "" : " ");
        rest.remove_prefix(mark + word_mark.size());
      }
      text.append(rest);
    }
    return text;
  }

  Unigram unigram_;
};

}  // namespace

std::unique_ptr<Tokenizer> make_t5_tokenizer(Vocabulary vocabulary, Settings settings) {
  settings.special("unk_token", "<unk>");
  settings.special("pad_token", "<pad>");
  const std::string end = settings.special("eos_token", "</s>");

  const auto sentinels = std::make_shared<std::vector<std::string>>();
  for (int number = 0; number < settings.extra_ids.value_or(100); ++number) {
    sentinels->push_back(fmt::format("<extra_id_{}>", number));
    settings.other_special.push_back({sentinels->back()});
  }
  // tokenizer.json lists the sentinels. After a SentencePiece model's pieces, they count down.
  if (vocabulary.from_sentencepiece) {
    vocabulary.pieces.insert(vocabulary.pieces.end(), sentinels->rbegin(), sentinels->rend());
    vocabulary.scores.resize(vocabulary.pieces.size());
    vocabulary.storage.push_back(sentinels);
  }
  return std::make_unique<T5Tokenizer>(std::move(vocabulary), settings, end);
}

}  // namespace pith::tokenizer

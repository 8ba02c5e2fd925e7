#include "tokenizer/characters.h"
#include "tokenizer/pipeline.h"
#include "tokenizer/unigram.h"

namespace pith::tokenizer {
namespace {

constexpr std::string_view word_mark = "\u2581";
constexpr UChar32 word_mark_code = 0x2581;

/// SentencePiece's way: each word is led by the mark, which stands for a space, then Unigram.
class MarkedWordTokenizer final : public Pipeline {
 public:
  MarkedWordTokenizer(Vocabulary pieces, const Settings& settings, const Steps& steps)
      : Pipeline(std::move(pieces), settings, steps),
        unknown_(steps.unknown_id),
        drop_white_space_(steps.drop_white_space),
        unigram_(vocabulary(), unknown_) {}

  std::optional<Token> unknown() const override { return unknown_; }

 private:
  void encode_plain(std::string_view text, SpecialText special,
                    std::vector<Token>& ids) const override {
    const auto is_inside_word = [&](UChar32 code) {
      return code != word_mark_code && (drop_white_space_ ? !is_white_space(code) : code != ' ');
    };
    std::string word;
    for (std::size_t offset = 0; offset < text.size();) {
      const Character first = character_at(text, offset);
      const std::size_t begin = is_inside_word(first.code) ? offset : offset + first.size;
      offset += first.size;
      if (drop_white_space_ && is_white_space(first.code)) continue;
      offset = skip(text, offset, is_inside_word);
      word.assign(word_mark).append(text.substr(begin, offset - begin));
      encode_word(word, special, ids);
    }
  }

  void encode_word(std::string_view word, SpecialText special, std::vector<Token>& ids) const {
    for (const Token id : unigram_.encode(word)) {
      // "</s>" is a piece like any other, so to stay text it is spelled in two parts.
      const std::string_view piece = vocabulary().pieces[id];
      if (special == SpecialText::token || special_flags()[id] == 0 || id == unknown_ ||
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

  Token unknown_;
  bool drop_white_space_;
  Unigram unigram_;
};

}  // namespace

std::unique_ptr<Tokenizer> make_unigram(Vocabulary vocabulary, const Settings& settings,
                                        const Steps& steps) {
  return std::make_unique<MarkedWordTokenizer>(std::move(vocabulary), settings, steps);
}

}  // namespace pith::tokenizer

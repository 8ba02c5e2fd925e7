#include <array>

#include "tokenizer/byte_pairs.h"
#include "tokenizer/characters.h"
#include "tokenizer/pipeline.h"

namespace pith::tokenizer {
namespace {

/// GPT-2's alphabet: a printable character stands for each byte.
struct Alphabet {
  std::array<std::uint16_t, 256> characters{};
  std::array<std::int16_t, 324> bytes{};  // -1 for a character that is not in it.
};

constexpr Alphabet alphabet = [] {
  Alphabet made;
  made.bytes.fill(-1);
  std::uint16_t spare = 256;
  for (std::int16_t byte = 0; byte < 256; ++byte) {
    const bool printable = (byte > ' ' && byte <= '~') || (byte > 0xA0 && byte != 0xAD);
    made.characters[byte] = printable ? byte : spare++;
    made.bytes[made.characters[byte]] = byte;
  }
  return made;
}();

void spell(std::string_view bytes, std::string& word) {
  word.clear();
  for (const unsigned char byte : bytes) {
    const unsigned code = alphabet.characters[byte];
    if (code >= 0x80) word += static_cast<char>(0xC0 | code >> 6);
    word += static_cast<char>(code < 0x80 ? code : 0x80 | (code & 0x3F));
  }
}

/// Appends the bytes that a piece stands for. An added token outside the alphabet is itself.
void unspell(std::string_view piece, std::string& bytes) {
  const std::size_t start = bytes.size();
  for (std::size_t offset = 0; offset < piece.size();) {
    const Character character = character_at(piece, offset);
    const auto code = static_cast<std::size_t>(character.code);
    if (code >= alphabet.bytes.size() || alphabet.bytes[code] < 0) {
      bytes.erase(start).append(piece);
      return;
    }
    bytes += static_cast<char>(alphabet.bytes[code]);
    offset += character.size;
  }
}

enum class Kind { letter, number, space, other };

Kind kind_of(UChar32 code) {
  if ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') return Kind::letter;
  if (is_white_space(code)) return Kind::space;
  const std::uint32_t category = U_GET_GC_MASK(code);
  if ((category & U_GC_L_MASK) != 0) return Kind::letter;
  return (category & U_GC_N_MASK) != 0 ? Kind::number : Kind::other;
}

/// The first match of GPT-2's pattern:
/// 's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
std::string_view first_word(std::string_view text) {
  if (text[0] == '\'') {
    for (const std::string_view ending : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
      if (text.starts_with(ending)) return ending;
    }
  }
  std::size_t end = text[0] == ' ' && text.size() > 1 ? 1 : 0;
  const Kind kind = kind_of(character_at(text, end).code);
  std::size_t last = 0;
  while (end < text.size()) {
    const Character character = character_at(text, end);
    if (kind_of(character.code) != kind) break;
    last = end;
    end += character.size;
  }
  // A run of white space leaves its last character to what follows.
  return text.substr(0, kind == Kind::space && end < text.size() && last > 0 ? last : end);
}

/// Byte-level BPE (Radford et al., 2019), which can spell any text.
class ByteLevelTokenizer final : public Pipeline {
 public:
  ByteLevelTokenizer(Vocabulary pieces, const Settings& settings,
                     const std::vector<std::string>& start, const std::vector<std::string>& end)
      : Pipeline(std::move(pieces), settings, start, end),
        byte_pairs_(vocabulary()),
        add_prefix_space_(settings.add_prefix_space) {}

  std::optional<Token> unknown() const override { return std::nullopt; }

 private:
  void encode_plain(std::string_view text, SpecialText /*special*/,
                    std::vector<Token>& ids) const override {
    std::string spaced;
    if (add_prefix_space_ && !text.starts_with(' ')) text = spaced.assign(" ").append(text);
    std::string word;
    while (!text.empty()) {
      const std::string_view bytes = first_word(text);
      spell(bytes, word);
      byte_pairs_.encode(word, ids);
      text.remove_prefix(bytes.size());
    }
  }

  std::string join(std::span<const std::string_view> pieces) const override {
    std::string bytes;
    for (const std::string_view piece : pieces) unspell(piece, bytes);
    return bytes;
  }

  BytePairs byte_pairs_;
  bool add_prefix_space_;
};

}  // namespace

std::unique_ptr<Tokenizer> make_roberta_tokenizer(Vocabulary vocabulary, Settings settings) {
  settings.special("bos_token", "<s>");
  settings.special("eos_token", "</s>");
  settings.special("unk_token", "<unk>");
  settings.special("pad_token", "<pad>");
  settings.special("mask_token", "<mask>");
  const std::vector start{settings.special("cls_token", "<s>")};
  const std::vector end{settings.special("sep_token", "</s>")};
  vocabulary.character_map.clear();
  return std::make_unique<ByteLevelTokenizer>(std::move(vocabulary), settings, start, end);
}

}  // namespace pith::tokenizer

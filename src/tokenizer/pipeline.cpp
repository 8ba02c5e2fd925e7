#include "tokenizer/pipeline.h"

#include <algorithm>
#include <map>

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include "pith/error.h"

namespace pith::tokenizer {
namespace {

std::string composed(std::string_view text) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status);
  if (nfc != nullptr) nfc->normalizeUTF8(0, text, sink, nullptr, status);
  if (U_FAILURE(status) != 0) throw Error(std::string("cannot normalize: ") + u_errorName(status));
  return result;
}

/// The added tokens in the order that transformers adds them, which decides the ids of new ones.
std::vector<AddedToken> gather_added(const Vocabulary& vocabulary, const Settings& settings) {
  AddedTokens listed = settings.lists_added ? AddedTokens() : vocabulary.added;
  listed.insert(settings.added.begin(), settings.added.end());
  std::vector<AddedToken> tokens;
  std::map<std::string, std::size_t> places;
  const auto add = [&](const AddedToken& token) -> AddedToken& {
    const auto [entry, is_new] = places.try_emplace(token.text, tokens.size());
    if (is_new) tokens.push_back(token);
    return tokens[entry->second];
  };
  for (const auto& [id, token] : listed) add(token);
  for (const char* role : {"bos_token", "eos_token", "unk_token", "sep_token", "pad_token",
                           "cls_token", "mask_token"}) {
    if (const auto found = settings.named.find(role); found != settings.named.end()) {
      add(found->second);
    }
  }
  for (const auto& [role, token] : settings.named) add(token).special = true;
  for (const AddedToken& token : settings.other_special) add(token);
  std::erase_if(tokens, [](const AddedToken& token) { return token.text.empty(); });
  return tokens;
}

/// Each token's id among `pieces`, or -1.
std::vector<Token> find_ids(const std::vector<AddedToken>& tokens,
                            std::span<const std::string_view> pieces) {
  std::vector<std::string_view> texts(tokens.size());
  std::ranges::transform(tokens, texts.begin(), &AddedToken::text);
  const Trie trie(texts);
  std::vector<Token> ids(tokens.size(), -1);
  for (std::size_t id = 0; id < pieces.size(); ++id) {
    trie.for_each_prefix(pieces[id], [&](int index, std::size_t size) {
      if (size == pieces[id].size()) ids[index] = static_cast<Token>(id);
    });
  }
  return ids;
}

}  // namespace

Pipeline::Pipeline(Vocabulary vocabulary, const Settings& settings,
                   const std::vector<std::string>& start, const std::vector<std::string>& end)
    : vocabulary_(std::move(vocabulary)),
      character_map_(std::move(vocabulary_.character_map)),
      special_(vocabulary_.pieces.size()),
      start_(start.size()),
      end_(end.size()),
      window_(settings.window),
      truncate_left_(settings.truncate_left) {
  std::vector<AddedToken> tokens = gather_added(vocabulary_, settings);
  const std::vector<Token> ids = find_ids(tokens, vocabulary_.pieces);
  std::vector<std::pair<Token, AddedToken>> raw;
  std::vector<std::pair<Token, AddedToken>> normalized;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    AddedToken& token = tokens[index];
    const Token id = ids[index] >= 0 ? ids[index] : static_cast<Token>(special_.size());
    if (ids[index] < 0) {
      appended_.push_back(token.text);
      special_.emplace_back();
    }
    special_[id] = static_cast<char>(token.special);
    for (std::size_t place = 0; place < start.size(); ++place) {
      if (start[place] == token.text) start_[place] = id;
    }
    for (std::size_t place = 0; place < end.size(); ++place) {
      if (end[place] == token.text) end_[place] = id;
    }
    if (token.normalized) token.text = character_map_.apply(token.text);
    (token.normalized ? normalized : raw).emplace_back(id, token);
  }
  in_raw_text_ = AddedTokenFinder(std::move(raw));
  in_normalized_text_ = AddedTokenFinder(std::move(normalized));
}

std::vector<Token> Pipeline::encode(std::string_view text, SpecialText special) const {
  // Some systems save "é" as a letter and a mark, which models have hardly seen.
  const std::string document = special == SpecialText::text ? composed(text) : std::string();
  if (special == SpecialText::text) text = document;
  std::vector<Token> ids;
  ids.reserve(text.size() / 3);
  in_raw_text_.split(text, special, ids, [&](std::string_view raw) {
    in_normalized_text_.split(character_map_.apply(raw), special, ids,
                              [&](std::string_view plain) { encode_plain(plain, special, ids); });
  });
  return ids;
}

std::vector<Token> Pipeline::frame(std::span<const Token> ids, std::size_t limit) const {
  const std::size_t room = limit - std::min(limit, start_.size() + end_.size());
  if (ids.size() > room) ids = truncate_left_ ? ids.last(room) : ids.first(room);
  std::vector<Token> framed = start_;
  framed.insert(framed.end(), ids.begin(), ids.end());
  framed.insert(framed.end(), end_.begin(), end_.end());
  return framed;
}

std::string Pipeline::decode(std::span<const Token> ids) const {
  const std::size_t known = vocabulary_.pieces.size();
  std::vector<std::string_view> pieces;
  pieces.reserve(ids.size());
  for (const Token token : ids) {
    const auto id = static_cast<std::size_t>(token);
    if (id >= special_.size() || special_[id] != 0) continue;
    pieces.push_back(id < known ? vocabulary_.pieces[id] : appended_[id - known]);
  }
  // A model may stop inside a character, whose bytes then become U+FFFD.
  std::string text;
  return icu::UnicodeString::fromUTF8(join(pieces)).toUTF8String(text);
}

}  // namespace pith::tokenizer

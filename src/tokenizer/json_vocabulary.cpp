#include <array>

#include <fmt/core.h>
#include <simdjson.h>

#include "base/files.h"
#include "io/ascii.h"
#include "tokenizer/description.h"

namespace pith::tokenizer {
namespace {

using simdjson::dom::array;
using simdjson::dom::element;
using simdjson::dom::object;

// Far above any real vocabulary, and low enough that a wrong id cannot exhaust memory.
constexpr std::uint64_t most_pieces = 1 << 22;

std::string decode_base64(std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<unsigned char, 256> values{};
  for (std::size_t value = 0; value < digits.size(); ++value) values[digits[value]] = value;
  text = text.substr(0, text.find('='));
  std::string bytes(text.size() * 3 / 4, '\0');
  unsigned bits = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    bits = bits << 6 | values[static_cast<unsigned char>(text[index])];
    if (index % 4 != 0) bytes[index * 3 / 4] = static_cast<char>(bits >> (6 - 2 * (index % 4)));
  }
  return bytes;
}

void add_merge(std::string_view line, Vocabulary& vocabulary) {
  const std::size_t space = line.find(' ');
  if (space == std::string_view::npos) {
    throw Error(fmt::format("found the merge \"{}\", expected two pieces and a space between them",
                            line.substr(0, 60)));
  }
  vocabulary.merges.emplace_back(line.substr(0, space), line.substr(space + 1));
}

void take_pieces_by_name(object pieces, Vocabulary& vocabulary) {
  vocabulary.pieces.resize(pieces.size());
  for (const auto [piece, value] : pieces) {
    const auto id = std::uint64_t(value);
    if (id >= most_pieces) {
      throw Error(fmt::format("found the id {}, expected one below {}", id, most_pieces));
    }
    if (id >= vocabulary.pieces.size()) vocabulary.pieces.resize(id + 1);
    vocabulary.pieces[id] = piece;
  }
}

void take_scored_pieces(array pieces, Vocabulary& vocabulary) {
  vocabulary.pieces.reserve(pieces.size());
  vocabulary.scores.reserve(pieces.size());
  for (const element entry : pieces) {
    vocabulary.pieces.push_back(std::string_view(entry.at(0)));
    vocabulary.scores.push_back(double(entry.at(1)));
  }
}

void take_model(element model, Vocabulary& vocabulary) {
  const element pieces = model["vocab"];
  array merges;
  // Early files do not name their model.
  if (pieces.is_array()) {
    vocabulary.model = "Unigram";
    take_scored_pieces(pieces, vocabulary);
    return;
  }
  take_pieces_by_name(pieces, vocabulary);
  if (model["merges"].get(merges) != simdjson::SUCCESS) {
    std::string_view type;
    vocabulary.model = model["type"].get(type) == simdjson::SUCCESS ? type : "WordPiece";
    return;
  }
  vocabulary.model = "BPE";
  vocabulary.merges.reserve(merges.size());
  for (const element merge : merges) {
    if (merge.is_string()) {
      add_merge(std::string_view(merge), vocabulary);
    } else {
      vocabulary.merges.emplace_back(std::string_view(merge.at(0)), std::string_view(merge.at(1)));
    }
  }
}

std::string character_map_of(element normalizer) {
  std::string_view encoded;
  if (normalizer["precompiled_charsmap"].get(encoded) == simdjson::SUCCESS) {
    return decode_base64(encoded);
  }
  array steps;
  if (normalizer["normalizers"].get(steps) != simdjson::SUCCESS) return {};
  for (const element step : steps) {
    if (std::string map = character_map_of(step); !map.empty()) return map;
  }
  return {};
}

void take_tokenizer(element root, Vocabulary& vocabulary) {
  take_model(root["model"], vocabulary);
  if (element normalizer; root["normalizer"].get(normalizer) == simdjson::SUCCESS) {
    vocabulary.character_map = character_map_of(normalizer);
  }
  for (const element token : array(root["added_tokens"])) {
    vocabulary.added[static_cast<Token>(std::int64_t(token["id"]))] = {
        .text = std::string(std::string_view(token["content"])),
        .special = bool(token["special"]),
        .normalized = bool(token["normalized"]),
        .strip_left = bool(token["lstrip"]),
        .strip_right = bool(token["rstrip"]),
        .single_word = bool(token["single_word"])};
  }
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

Vocabulary read_json(const std::filesystem::path& path, void (*take)(element, Vocabulary&)) {
  const MappedFile file(path);
  const std::string_view text = without_byte_order_mark(file.bytes());
  Vocabulary vocabulary;
  vocabulary.place = path.string();
  const auto document = std::make_shared<simdjson::dom::document>();
  vocabulary.storage.push_back(document);
  try {
    simdjson::dom::parser parser;
    take(parser.parse_into_document(*document, text.empty() ? "" : text.data(), text.size()),
         vocabulary);
  } catch (const simdjson::simdjson_error& error) {
    throw Error(fmt::format("{}: not a whole tokenizer file: {}", vocabulary.place, error.what()));
  } catch (const Error& error) {
    throw error.at(vocabulary.place);
  }
  return vocabulary;
}

}  // namespace

Vocabulary read_tokenizer_json(const std::filesystem::path& path) {
  return read_json(path, take_tokenizer);
}

Vocabulary read_vocab_and_merges(const std::filesystem::path& vocab,
                                 const std::filesystem::path& merges) {
  Vocabulary vocabulary =
      read_json(vocab, [](element root, Vocabulary& into) { take_pieces_by_name(root, into); });
  vocabulary.model = "BPE";
  const auto file = std::make_shared<std::string>(read_file(merges));
  vocabulary.storage.push_back(file);
  std::string_view rest = without_byte_order_mark(*file);
  if (rest.empty()) throw Error(merges.string() + ": the file is empty, expected a list of merges");
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = io::trim(io::take_line(rest));
    if (line.empty() || line.starts_with("#version")) continue;
    try {
      add_merge(line, vocabulary);
    } catch (const Error& error) {
      throw error.at(fmt::format("{}:{}", merges.string(), number));
    }
  }
  return vocabulary;
}

}  // namespace pith::tokenizer

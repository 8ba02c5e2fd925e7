#include "tokenizer/unigram.h"

#include <cmath>
#include <string>

#include <fmt/core.h>
#include <protozero/pbf_writer.hpp>

#include "pith/error.h"

// Field numbers are those of SentencePiece's sentencepiece_model.proto.

namespace pith::tokenizer {
namespace {

enum class PieceType { normal = 1, unknown = 2, control = 3 };

std::string serialized_model(const Vocabulary& vocabulary, Token unknown) {
  std::string bytes;
  protozero::pbf_writer model(bytes);
  for (std::size_t id = 0; id < vocabulary.scores.size(); ++id) {
    const std::string_view text = vocabulary.pieces[id];
    const PieceType type = static_cast<Token>(id) == unknown ? PieceType::unknown
                           : text.empty()                    ? PieceType::control
                                                             : PieceType::normal;
    protozero::pbf_writer piece(model, 1);
    // No word holds a space, so these names match none.
    piece.add_string(1, type == PieceType::normal ? std::string(text) : fmt::format(" {}", id));
    // On this grid, float sums up to 1,024 are exact, so equal splits tie as in transformers.
    piece.add_float(2, static_cast<float>(std::round(vocabulary.scores[id] * 0x1p14) / 0x1p14));
    piece.add_enum(3, static_cast<int>(type));
  }
  protozero::pbf_writer normalizer(model, 3);
  for (const int step_that_changes_spaces : {3, 4, 5}) {
    normalizer.add_bool(step_that_changes_spaces, false);
  }
  normalizer.commit();
  return bytes;
}

}  // namespace

Unigram::Unigram(const Vocabulary& vocabulary, Token unknown) {
  const auto status = processor_.LoadFromSerializedProto(serialized_model(vocabulary, unknown));
  if (!status.ok()) throw Error(vocabulary.place + ": unusable pieces: " + status.error_message());
}

std::vector<Token> Unigram::encode(std::string_view word) const {
  std::vector<Token> ids;
  const auto status = processor_.Encode(word, &ids);
  if (!status.ok()) throw Error(std::string("cannot tokenize: ") + status.error_message());
  return ids;
}

}  // namespace pith::tokenizer

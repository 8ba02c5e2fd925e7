#include <protozero/pbf_reader.hpp>

#include "base/files.h"
#include "tokenizer/description.h"

// Field numbers are those of SentencePiece's sentencepiece_model.proto.

namespace pith::tokenizer {
namespace {

constexpr auto bytes_field = protozero::pbf_wire_type::length_delimited;

void take_piece(protozero::pbf_reader message, Vocabulary& vocabulary) {
  constexpr int control_type = 3;
  std::string_view text;
  float score = 0;
  bool control = false;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case protozero::tag_and_type(1, bytes_field): {
        const protozero::data_view view = message.get_view();
        text = {view.data(), view.size()};
        break;
      }
      case protozero::tag_and_type(2, protozero::pbf_wire_type::fixed32):
        score = message.get_float();
        break;
      case protozero::tag_and_type(3, protozero::pbf_wire_type::varint):
        control = message.get_enum() == control_type;
        break;
      default:
        message.skip();
    }
  }
  if (control) vocabulary.added[static_cast<Token>(vocabulary.pieces.size())] = {std::string(text)};
  vocabulary.pieces.push_back(text);
  vocabulary.scores.push_back(score);
}

/// Returns whether the model has its normalizer, which is written after all the pieces.
bool take_model(protozero::pbf_reader model, Vocabulary& vocabulary) {
  bool whole = false;
  while (model.next()) {
    if (model.tag_and_type() == protozero::tag_and_type(1, bytes_field)) {
      take_piece(model.get_message(), vocabulary);
    } else if (model.tag_and_type() == protozero::tag_and_type(3, bytes_field)) {
      protozero::pbf_reader normalizer = model.get_message();
      if (normalizer.next(2, bytes_field)) vocabulary.character_map = normalizer.get_string();
      whole = true;
    } else {
      model.skip();
    }
  }
  return whole;
}

}  // namespace

Vocabulary read_sentencepiece_model(const std::filesystem::path& path) {
  const auto file = std::make_shared<std::string>(read_file(path));
  Vocabulary vocabulary;
  vocabulary.place = path.string();
  vocabulary.model = "Unigram";
  vocabulary.from_sentencepiece = true;
  vocabulary.storage.push_back(file);
  const std::string problem = vocabulary.place + ": not a whole SentencePiece model";
  try {
    if (!take_model(protozero::pbf_reader(*file), vocabulary)) throw Error(problem);
  } catch (const protozero::exception&) {
    throw Error(problem);
  }
  return vocabulary;
}

}  // namespace pith::tokenizer

#include "tokenizer/tokenizer.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "pith/error.h"
#include "tokenizer/pipeline.h"

namespace pith::tokenizer {
namespace {

struct Kind {
  /// Its name in transformers.
  std::string_view class_name;
  /// The model_type that uses it when no file names a class.
  std::string_view model_type;
  /// The subword model that it needs.
  std::string_view model;
  /// What holds the vocabulary when there is no tokenizer.json.
  std::string_view older_file;
  std::unique_ptr<Tokenizer> (*make)(Vocabulary, Settings);
};

constexpr std::array kinds{
    Kind{"T5Tokenizer", "t5", "Unigram", "spiece.model", make_t5_tokenizer},
    Kind{"MT5Tokenizer", "mt5", "Unigram", "spiece.model", make_t5_tokenizer},
    Kind{"BartTokenizer", "bart", "BPE", "vocab.json", make_roberta_tokenizer},
    Kind{"RobertaTokenizer", "roberta", "BPE", "vocab.json", make_roberta_tokenizer},
};

const Kind& kind_of(const Settings& settings, const std::string& model) {
  std::string known;
  for (const Kind& kind : kinds) {
    if (settings.class_name.empty() ? kind.model_type == settings.model_type
                                    : kind.class_name == settings.class_name) {
      return kind;
    }
    known += fmt::format("{}{}", known.empty() ? "" : ", ", kind.class_name);
  }
  const std::string found =
      settings.class_name.empty()
          ? fmt::format("no tokenizer_class and the model_type \"{}\"", settings.model_type)
          : "the tokenizer_class " + settings.class_name;
  throw Error(fmt::format("{}: found {}, but pith implements only {}", model, found, known));
}

Vocabulary read_vocabulary(hub::ModelFiles& files, const Kind& kind, Settings& settings) {
  const std::filesystem::path path = files.require_any({"tokenizer.json", kind.older_file});
  if (path.filename() == "tokenizer.json") return read_tokenizer_json(path);
  read_older_settings(files, settings);
  return path.extension() == ".model" ? read_sentencepiece_model(path)
                                      : read_vocab_and_merges(path, files.require("merges.txt"));
}

}  // namespace

std::unique_ptr<Tokenizer> Tokenizer::load(hub::ModelFiles& files) {
  Settings settings = read_settings(files);
  const Kind& kind = kind_of(settings, files.name());
  Vocabulary vocabulary = read_vocabulary(files, kind, settings);
  const std::string place = vocabulary.place;
  try {
    if (vocabulary.model != kind.model) {
      throw Error(fmt::format("found a {} model, but {} needs {}", vocabulary.model,
                              kind.class_name, kind.model));
    }
    return kind.make(std::move(vocabulary), std::move(settings));
  } catch (const Error& error) {
    throw error.at(place);
  }
}

}  // namespace pith::tokenizer

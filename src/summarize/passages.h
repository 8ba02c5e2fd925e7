#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"
#include "pith/document.h"
#include "pith/extract.h"
#include "tokenizer/tokenizer.h"

namespace pith::summarizing {

/// A byte of one of a source's documents.
struct Place {
  std::uint32_t document = 0;
  std::uint32_t offset = 0;

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr)
};

inline Place place_of(const ExtractedSentence& sentence) {
  return {static_cast<std::uint32_t>(sentence.source), static_cast<std::uint32_t>(sentence.begin)};
}

/// What a passage opens. A larger unit is a better place to cut.
enum class Opening : std::uint8_t { piece, sentence, paragraph, section };

/// A sentence, or a piece of one that is too long for the model.
struct Passage {
  Place place;
  std::uint32_t size = 0;
  std::uint32_t words = 0;
  std::uint32_t tokens = 0;
  Opening opens = Opening::sentence;
  std::int32_t turn = -1;  ///< Its place in Document::turns, if a named speaker says it.
};

using Passages = std::span<const Passage>;

std::size_t words_in(Passages passages);
std::size_t tokens_in(Passages passages);

/// Documents as passages.
class Outline {
 public:
  /// The passages are whole sentences, whose tokens are not counted yet.
  explicit Outline(std::vector<Document> documents);

  /// Counts tokens, and cuts passages until none has more than `room`, unless it is a single
  /// character. It does so once, and earlier spans of passages are then void.
  void measure(const tokenizer::Tokenizer& tokenizer, std::size_t room);
  /// A document's ISO 639-1 code, or empty if it is not known.
  std::string_view language(std::size_t document = 0) const { return languages_[document]; }
  /// Whether more than one document has passages.
  bool is_cluster() const {
    return passages_.front().place.document != passages_.back().place.document;
  }

  std::span<const Document> documents() const { return documents_; }
  Passages passages() const { return passages_; }
  /// The passages of the selected sentences.
  std::vector<Passage> passages_of(const Extraction& extraction) const;

  /// On one line, and without the noise of a transcript.
  std::string text_of(const Passage& passage) const;
  /// For a model. A sentence with no end mark gets one, or the model would run it into the next.
  /// Each turn of speech starts with its speaker.
  std::string prose_of(Passages passages) const;
  /// Whether no block of the body is a heading, a list's item, code or a table.
  bool is_all_prose() const;
  /// For a model: all of it on one line, headings too, as models saw text in training.
  std::string whole_text() const;

 private:
  void add_blocks(std::uint32_t document, document::Reach reach);
  void add(Place place, std::string_view text, Opening opens, std::int32_t turn);
  std::string_view speaker_of(const Passage& passage) const;
  void measure_last(const tokenizer::Tokenizer& tokenizer, std::size_t room);
  std::string_view written(const Passage& passage) const;

  std::vector<Document> documents_;
  std::vector<std::string_view> languages_;  // By document.
  bool measured_ = false;
  std::vector<Passage> passages_;
};

/// Cuts passages into parts of about equal size: `least` of them, or as many as it takes to keep
/// each within `room` tokens. It prefers the end of a section, and then that of a paragraph.
std::vector<Passages> cut_into_parts(Passages passages, std::size_t least, std::size_t room);

}  // namespace pith::summarizing

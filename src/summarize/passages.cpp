#include "summarize/passages.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/document.h"
#include "summarize/clean/clean.h"
#include "text/code_points.h"
#include "text/language.h"
#include "text/sentences.h"
#include "text/words.h"

namespace pith::summarizing {
namespace {

/// Also with plain spaces for no-break and thin ones, which byte-level models take for letters.
std::string on_one_line(std::string_view text) {
  if (text.find('\xC2') == npos && text.find("\xE2\x80") == npos) return document::unwrap(text);
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const auto [value, size] = code_point_at(text, at);
    const bool space = value == 0xA0 || value == 0x202F || (value >= 0x2000 && value <= 0x200A);
    plain += space ? " " : text.substr(at, size);
    at += size;
  }
  return document::unwrap(plain);
}

/// A place near the middle: a space, or else a character's start. 0 for a single character.
std::size_t middle_of(std::string_view text) {
  const std::size_t space = text.find(' ', text.size() / 2);
  if (space < text.size() * 3 / 4) return space;
  std::size_t middle = 0;
  while (middle < text.size() / 2) middle += code_point_at(text, middle).size;
  return middle < text.size() ? middle : 0;
}

/// How many passages make the best first part, if it should have about `aim` tokens.
std::size_t first_part_size(Passages passages, double aim, std::size_t room) {
  // A better kind of boundary is worth this share of a part's size.
  constexpr double step = 0.15;
  std::size_t best = 1;
  double best_value = -HUGE_VAL;
  std::size_t tokens = 0;
  for (std::size_t size = 1; size <= passages.size(); ++size) {
    tokens += passages[size - 1].tokens;
    if (tokens > room) break;
    const Opening next = size < passages.size() ? passages[size].opens : Opening::sentence;
    const double value =
        step * static_cast<int>(next) - std::abs(static_cast<double>(tokens) - aim) / aim;
    if (value <= best_value) continue;
    best_value = value;
    best = size;
  }
  return best;
}

}  // namespace

std::size_t words_in(Passages passages) {
  return std::transform_reduce(passages.begin(), passages.end(), std::size_t{0}, std::plus(),
                               std::mem_fn(&Passage::words));
}

std::size_t tokens_in(Passages passages) {
  return std::transform_reduce(passages.begin(), passages.end(), std::size_t{0}, std::plus(),
                               std::mem_fn(&Passage::tokens));
}

Outline::Outline(std::vector<Document> documents)
    : documents_(std::move(documents)), languages_(documents_.size()) {
  for (const document::Reach reach : document::reaches) {
    for (std::uint32_t index = 0; index < documents_.size(); ++index) add_blocks(index, reach);
    if (!passages_.empty()) break;
  }
}

void Outline::add_blocks(std::uint32_t document, document::Reach reach) {
  const Document& source = documents_[document];
  const std::string_view language = languages_[document] = detect_language(source.text);
  Opening opens = Opening::section;
  for (const Block& block : source.blocks) {
    if (!document::is_within(block, reach)) {
      if (block.kind == BlockKind::heading) opens = Opening::section;
      continue;
    }
    const std::string_view text = document::text_of(source, block);
    const std::int32_t turn = document::speaker_of(source, block).empty() ? -1 : block.turn;
    for (const SentenceRange range : split_sentences(text, language.empty() ? "en" : language)) {
      add({document, static_cast<std::uint32_t>(block.begin + range.begin)}, range.in(text), opens,
          turn);
      opens = Opening::sentence;
    }
    opens = Opening::paragraph;
  }
}

void Outline::add(Place place, std::string_view text, Opening opens, std::int32_t turn) {
  const std::size_t words = count_words(text);
  if (words == 0) return;
  const bool opens_turn = passages_.empty() || passages_.back().turn != turn;
  Passage& passage =
      passages_.emplace_back(Passage{place, static_cast<std::uint32_t>(text.size()),
                                     static_cast<std::uint32_t>(words), 0, opens, turn});
  if (opens_turn) passage.words += static_cast<std::uint32_t>(count_words(speaker_of(passage)));
}

std::string_view Outline::speaker_of(const Passage& passage) const {
  if (passage.turn < 0) return {};
  return documents_[passage.place.document].turns[passage.turn].speaker;
}

void Outline::measure(const tokenizer::Tokenizer& tokenizer, std::size_t room) {
  if (std::exchange(measured_, true)) return;
  for (const Passage& passage : std::exchange(passages_, {})) {
    passages_.push_back(passage);
    measure_last(tokenizer, room);
  }
}

void Outline::measure_last(const tokenizer::Tokenizer& tokenizer, std::size_t room) {
  // Any passage may be the first that a model reads of its turn.
  std::string line =
      " " + document::with_speaker(speaker_of(passages_.back()), text_of(passages_.back()));
  if (!ends_in_complete_sentence(line, "en")) line += '.';
  const std::size_t tokens = tokenizer.encode(line, tokenizer::SpecialText::text).size();
  passages_.back().tokens = static_cast<std::uint32_t>(tokens);
  const Passage whole = passages_.back();
  const std::string_view text = written(whole);
  const auto middle = static_cast<std::uint32_t>(tokens > room ? middle_of(text) : 0);
  if (middle == 0) return;
  passages_.pop_back();
  const auto add_piece = [&](std::uint32_t offset, std::string_view piece, Opening opens) {
    const std::size_t before = passages_.size();
    add({whole.place.document, whole.place.offset + offset}, piece, opens, whole.turn);
    if (passages_.size() > before) measure_last(tokenizer, room);
  };
  add_piece(0, text.substr(0, middle), whole.opens);
  add_piece(middle, text.substr(middle), Opening::piece);
}

std::vector<Passage> Outline::passages_of(const Extraction& extraction) const {
  std::vector<Passage> chosen;
  auto next = passages_.begin();
  for (const ExtractedSentence& sentence : extraction.sentences) {
    if (!sentence.selected) continue;
    const Place begin = place_of(sentence);
    const Place end{begin.document, static_cast<std::uint32_t>(sentence.end)};
    next = std::partition_point(next, passages_.end(), [&](const Passage& passage) {
      return Place{passage.place.document, passage.place.offset + passage.size} <= begin;
    });
    for (; next != passages_.end() && next->place < end; ++next) chosen.push_back(*next);
  }
  return chosen;
}

std::string_view Outline::written(const Passage& passage) const {
  const std::string_view text = documents_[passage.place.document].text;
  return text.substr(passage.place.offset, passage.size);
}

std::string Outline::text_of(const Passage& passage) const {
  const std::string line = on_one_line(written(passage));
  // "um" is a word in German and Portuguese.
  return languages_[passage.place.document] == "en" ? without_noise(line) : line;
}

std::string Outline::prose_of(Passages passages) const {
  std::string prose;
  std::pair<std::uint32_t, std::int32_t> turn(0, -1);  // With its document.
  for (std::size_t index = 0; index < passages.size(); ++index) {
    const std::string line = text_of(passages[index]);
    if (line.empty()) continue;
    const auto before = std::exchange(turn, {passages[index].place.document, passages[index].turn});
    append_part(prose, " ",
                document::with_speaker(turn == before ? "" : speaker_of(passages[index]), line));
    if (index + 1 < passages.size() && passages[index + 1].opens == Opening::piece) continue;
    prose.erase(prose.find_last_not_of(",;: ") + 1);
    if (is_alphanumeric(code_point_before(prose, prose.size()).value)) prose += '.';
  }
  return prose;
}

bool Outline::is_all_prose() const {
  return std::ranges::all_of(documents_, [](const Document& document) {
    return std::ranges::all_of(document.blocks, [](const Block& block) {
      return block.part != Part::body || block.kind == BlockKind::prose ||
             block.kind == BlockKind::cue;
    });
  });
}

std::string Outline::whole_text() const {
  std::string text;
  for (const Document& document : documents_) {
    const std::string more = on_one_line(document::running_text(document));
    if (!more.empty()) append_part(text, " ", more);
  }
  return text.empty() ? prose_of(passages_) : text;
}

std::vector<Passages> cut_into_parts(Passages passages, std::size_t least, std::size_t room) {
  std::vector<Passages> parts;
  for (std::size_t left = tokens_in(passages); !passages.empty();) {
    const std::size_t wanted = least > parts.size() ? least - parts.size() : 1;
    // Parts are planned short of the room, so that each cut has boundaries to choose from.
    const std::size_t needed = left <= room ? 1 : left * 8 / (room * 7) + 1;
    const std::size_t count = std::max(wanted, needed);
    const double aim = std::max(static_cast<double>(left) / static_cast<double>(count), 1.0);
    const std::size_t size = count == 1 ? passages.size() : first_part_size(passages, aim, room);
    left -= tokens_in(parts.emplace_back(passages.first(size)));
    passages = passages.subspan(size);
  }
  return parts;
}

}  // namespace pith::summarizing

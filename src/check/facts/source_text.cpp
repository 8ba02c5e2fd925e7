#include "check/facts/source_text.h"

#include <algorithm>

#include "base/ascii.h"
#include "check/facts/names.h"
#include "document/document.h"
#include "text/sentences.h"

namespace pith::check {
namespace {

/// The numbers that tokenized text has spread out, as "3, 700" and "1. 7 million".
std::vector<Fact> find_spread_numbers(std::string_view text, Dictionary& dictionary) {
  constexpr std::size_t reach = 12;  // Bytes enough for a scale or a unit.
  const auto is_seam = [&](std::size_t at) {
    return at >= 2 && at + 1 < text.size() && text[at] == ' ' && is_digit(text[at + 1]) &&
           (text[at - 1] == '.' || text[at - 1] == ',') && is_digit(text[at - 2]);
  };
  std::string joined;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_seam(at)) continue;
    std::size_t next = at - 1;
    while (next > 0 && is_digit(text[next - 1])) --next;
    for (; next < std::min(at + reach, text.size()); ++next) {
      if (is_seam(next)) {
        at = next;
      } else {
        joined += text[next];
      }
    }
    for (; next < text.size() && is_digit(text[next]); ++next) joined += text[next];
    joined += " ; ";
  }
  return find_numbers({joined, dictionary.read(joined)}, dictionary.language());
}

bool is_label(std::span<const Block> blocks, std::size_t place) {
  return blocks[place].part == Part::header && place + 1 < blocks.size() &&
         blocks[place + 1].kind == BlockKind::cue && blocks[place + 1].turn == blocks[place].turn;
}

}  // namespace

SourceText::SourceText(std::span<const Document> documents, Dictionary& dictionary)
    : documents_(documents), dictionary_(dictionary) {
  const std::string_view language = dictionary.language();
  for (std::size_t index = 0; index < documents.size(); ++index) {
    const std::vector<Block>& blocks = documents[index].blocks;
    for (std::size_t place = 0; place < blocks.size(); ++place) {
      // The name and time before a turn of speech are evidence together with its first sentence.
      const std::size_t begin_of_turn = blocks[place].begin;
      if (is_label(blocks, place)) ++place;
      const Block& block = blocks[place];
      std::string_view text = document::text_of(documents[index], block);
      if (block.kind == BlockKind::table || block.kind == BlockKind::code) {
        while (!text.empty()) {
          const std::string_view line = trim(take_line(text));
          const std::size_t begin = line.data() - documents[index].text.data();
          add(index, begin, begin + line.size());
        }
      }
      for (const SentenceRange range : split_sentences(text, language.empty() ? "en" : language)) {
        add(index, range.begin == 0 ? begin_of_turn : block.begin + range.begin,
            block.begin + range.end);
      }
    }
  }
  uses_.resize(dictionary.size());
  counts_.resize(dictionary.size());
  for (const Term& term : terms_) counts_[term->stem] += counts_[term->stem] < UINT8_MAX ? 1 : 0;
  for (std::size_t index = 0; index < size(); ++index) {
    const Phrase phrase = sentence(index);
    for (std::size_t word = 0; word < phrase.terms.size(); ++word) {
      uses_[phrase.terms[word]->stem] |= phrase.is_capitalized(word) ? capitalized : lower_case;
    }
  }
}

void SourceText::add(std::size_t document, std::size_t begin, std::size_t end) {
  const std::size_t first = terms_.size();
  dictionary_.read(std::string_view(documents_[document].text).substr(begin, end - begin), terms_);
  if (terms_.size() == first) return;
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  sentences_.push_back(
      {narrow(document), narrow(begin), narrow(end), narrow(first), narrow(terms_.size())});
}

Phrase SourceText::sentence(std::size_t index) const {
  const auto [document, begin, end, first, last] = sentences_[index];
  return {std::string_view(documents_[document].text).substr(begin, end - begin),
          std::span(terms_).subspan(first, last - first)};
}

Citation SourceText::cite(std::size_t index) const {
  const Sentence& place = sentences_[index];
  return {document::unwrap(sentence(index).text), place.document, place.begin, place.end};
}

const std::vector<SourceText::Mention>& SourceText::numbers() {
  if (numbers_) return *numbers_;
  numbers_.emplace();
  for (std::size_t index = 0; index < size(); ++index) {
    const Phrase phrase = sentence(index);
    for (const Fact& fact : find_numbers(phrase, dictionary_.language())) {
      numbers_->push_back({index, fact});
      units_.insert(fact.unit);
    }
  }
  for (const Document& document : documents_) {
    for (const Fact& fact : find_spread_numbers(document.text, dictionary_))
      spread_numbers_.push_back(fact);
  }
  return *numbers_;
}

bool SourceText::gives(const Fact& fact) {
  // "5 to 10%" and a table's "(%)" leave numbers bare, but the unit must be somewhere.
  const auto knows_unit = [&] {
    if (fact.unit == 0 || units_.contains(fact.unit)) return true;
    const auto is_unit = [&](const Term& term) {
      return term->has(Role::unit) && term->meaning.value == fact.unit;
    };
    const bool spelled = dictionary_.language() != "en" && !dictionary_.language().empty();
    return spelled || std::ranges::any_of(terms_, is_unit) ||
           std::ranges::any_of(documents_, [&](const Document& document) {
             return document.text.find(symbol_of(fact.unit)) != npos;
           });
  };
  const auto matches = [&](const Fact& given) { return agrees(fact, given); };
  return (std::ranges::any_of(numbers(), matches, &Mention::fact) ||
          std::ranges::any_of(spread_numbers_, matches)) &&
         knows_unit();
}

const std::vector<SourceText::Mention>& SourceText::names() {
  if (names_) return *names_;
  names_.emplace();
  for (std::size_t index = 0; index < size(); ++index) {
    for (const Fact& fact : find_names(sentence(index), *this)) names_->push_back({index, fact});
  }
  return *names_;
}

}  // namespace pith::check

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
  for (std::size_t index = 0; index < documents.size(); ++index) add_document(index);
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

void SourceText::add_document(std::size_t document) {
  const std::string_view language = dictionary_.language();
  const std::vector<Block>& blocks = documents_[document].blocks;
  const std::size_t first = size();
  std::uint32_t heading = no_lead;
  std::uint32_t lead_in = no_lead;
  for (std::size_t place = 0; place < blocks.size(); ++place) {
    // The name and time before a turn of speech are evidence together with its first sentence.
    const std::size_t begin_of_turn = blocks[place].begin;
    if (is_label(blocks, place)) ++place;
    const Block& block = blocks[place];
    const auto start = static_cast<std::uint32_t>(size());
    if (block.kind == BlockKind::heading) heading = no_lead;
    if (block.kind != BlockKind::list_item) lead_in = heading;
    std::string_view text = document::text_of(documents_[document], block);
    while (!text.empty() && (block.kind == BlockKind::table || block.kind == BlockKind::code)) {
      const std::string_view line = trim(take_line(text));
      const std::size_t begin = line.data() - documents_[document].text.data();
      const bool is_under_header = block.kind == BlockKind::table && size() > start;
      add(document, place, {begin, begin + line.size()}, is_under_header ? start : no_lead);
    }
    for (const SentenceRange range : split_sentences(text, language.empty() ? "en" : language)) {
      add(document, place,
          {range.begin == 0 ? begin_of_turn : block.begin + range.begin, block.begin + range.end},
          lead_in);
    }
    if (size() == first) continue;
    const auto last = static_cast<std::uint32_t>(size() - 1);
    if (block.kind == BlockKind::heading) lead_in = heading = last;
    if (sentence(last).text.ends_with(':')) lead_in = last;
  }
}

void SourceText::add(std::size_t document, std::size_t block, SentenceRange range,
                     std::uint32_t lead) {
  const std::size_t first = terms_.size();
  dictionary_.read(range.in(documents_[document].text), terms_);
  if (terms_.size() == first) return;
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  sentences_.push_back({narrow(document), narrow(range.begin), narrow(range.end), narrow(first),
                        narrow(terms_.size()), narrow(block), lead});
}

Phrase SourceText::sentence(std::size_t index) const {
  const Sentence& place = sentences_[index];
  return {SentenceRange{place.begin, place.end}.in(documents_[place.document].text),
          std::span(terms_).subspan(place.first_term, place.last_term - place.first_term)};
}

SourceText::Setting SourceText::setting(std::size_t index) const {
  const Sentence& place = sentences_[index];
  const Document& document = documents_[place.document];
  const Block& block = document.blocks[place.block];
  Setting setting{block.kind};
  if (place.lead != no_lead) setting.lead = place.lead;
  if (block.turn >= 0 && block.part == Part::body) {
    setting.speaker = document.turns[block.turn].speaker;
    setting.has_label = place.begin < block.begin;
  }
  return setting;
}

bool SourceText::is_conversation() const {
  return std::ranges::any_of(documents_,
                             [](const Document& document) { return document.turns.size() > 1; });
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

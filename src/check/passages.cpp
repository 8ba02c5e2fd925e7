#include "check/passages.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/ascii.h"
#include "base/strings.h"
#include "check/detokenize.h"
#include "document/line_shape.h"
#include "text/named_lists.h"

namespace pith::check {
namespace {

constexpr std::size_t wide_words = 320;
constexpr std::size_t longest_sentence = 200;
constexpr std::size_t longest_lead = 25;

/// The part of a sentence that has most of the claim's words.
std::string_view window_of(const Phrase& sentence, const Phrase& claim) {
  const std::span<const Term> terms = sentence.terms;
  const auto is_claimed = [&](std::size_t index) {
    const auto same = [&](const Term& term) { return same_stem(term, terms[index]); };
    return !terms[index]->is_stop && std::ranges::any_of(claim.terms, same) ? 1 : 0;
  };
  SentenceRange range{0, sentence.text.size()};
  int balance = 0;
  for (int best = -1, first = 0;
       terms.size() > longest_sentence && first + longest_sentence <= terms.size(); ++first) {
    if (first > 0) balance += is_claimed(first + longest_sentence - 1) - is_claimed(first - 1);
    if (balance <= best) continue;
    best = balance;
    // A little of what follows, since the best window ends on a claimed word.
    range = {terms[first].begin,
             terms[std::min(first + longest_sentence + 20, terms.size()) - 1].end};
  }
  return range.in(sentence.text);
}

/// T5's vocabulary lacks these symbols, and no model has often seen them before a number.
std::string spelled_out(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> symbols[] = {
      {"<", "less than "}, {">", "more than "}, {"≤", "at most "}, {"≥", "at least "},
      {"~", "about "},     {"≈", "about "},     {"−", "-"}};
  std::string spelled;
  while (!text.empty()) {
    const auto* symbol = std::ranges::find_if(symbols, [&](const auto& entry) {
      const bool stands_apart = spelled.empty() || spelled.ends_with(' ') || spelled.ends_with('(');
      return stands_apart && text.starts_with(entry.first) &&
             std::ranges::any_of(text.substr(entry.first.size(), 4), is_digit);
    });
    const bool is_symbol = symbol != std::end(symbols);
    spelled += is_symbol ? symbol->second : text.substr(0, 1);
    text.remove_prefix(is_symbol ? symbol->first.size() : 1);
  }
  return spelled;
}

std::vector<std::string_view> cells_of(std::string_view row) {
  std::vector<std::string_view> cells;
  if (row.starts_with('|')) row.remove_prefix(1);
  while (!row.empty()) cells.push_back(trim(take_until(row, '|')));
  return cells;
}

/// "| Leeds | 5 | 9 |" under "| Town | Pubs | Inns |" is "Leeds: 5 (Pubs), 9 (Inns)".
std::string row_as_text(std::string_view row, std::string_view header) {
  const std::vector<std::string_view> cells = cells_of(row);
  const std::vector<std::string_view> names = cells_of(header);
  std::string text;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (cells[index].empty()) continue;
    text += text.empty() ? "" : index == 1 ? ": " : ", ";
    text += cells[index];
    if (index == 0 || names.size() != cells.size() || names[index].empty()) continue;
    if (!is_listed(to_lower(names[index]), named_list("empty_column_names"))) {
      text.append(" (").append(names[index]) += ')';
    }
  }
  return text;
}

/// Puts a heading or a lead-in before `text`, without the marks of either.
std::string after_lead(std::string_view lead, std::string_view text) {
  const std::size_t first = std::min(lead.find_first_not_of("#= "), lead.size());
  std::string joined(lead.substr(first, lead.find_last_not_of("#=: ") + 1 - first));
  append_part(joined, ": ", text);
  return joined;
}

std::string_view spelling_of(const Phrase& phrase, const Fact& fact) {
  return SentenceRange{phrase.terms[fact.first].begin, phrase.terms[fact.last - 1].end}.in(
      phrase.text);
}

/// The claim with its times and large numbers as the source writes them, since a model does not
/// know that "3 pm" is "15:00", nor always that "1.5 million" is "1,500,000".
std::string respelled(std::string_view text, SourceText& source) {
  const std::vector<Term> terms = source.dictionary().read(text);
  const Phrase claim{text, terms};
  std::string result;
  std::size_t done = 0;
  for (const Fact& fact : find_numbers(claim, source.dictionary().language())) {
    if (fact.kind != SpanKind::number || fact.borrows_scale || terms[fact.first].begin < done)
      continue;
    if (fact.clock == Clock::none && fact.value < 1000) continue;
    std::string_view spelling;
    for (const auto& [sentence, given] : source.numbers()) {
      const Phrase phrase = source.sentence(sentence);
      // A currency's sign needs digits after it.
      const bool fits = !given.borrows_scale && (fact.unit == 0 || phrase.has_digits(given.first));
      if (given.value != fact.value || given.clock != fact.clock || !fits) continue;
      if (spelling != spelling_of(claim, fact)) spelling = spelling_of(phrase, given);
    }
    if (spelling.empty()) continue;
    result.append(text.substr(done, terms[fact.first].begin - done)).append(spelling);
    done = terms[fact.last - 1].end;
  }
  return result.append(text.substr(done));
}

}  // namespace

std::vector<std::size_t> wide_passage(const Overlap& overlap, const SourceText& source) {
  constexpr std::size_t most_sentences = 40;
  constexpr std::size_t with_neighbours = 2;
  std::vector<std::size_t> chosen;
  if (source.words() <= wide_words) {
    chosen.resize(source.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    return chosen;
  }
  std::size_t words = 0;
  const auto take = [&](std::size_t index) {
    if (index >= source.size() || std::ranges::count(chosen, index) > 0) return;
    const std::size_t size = std::min(source.sentence(index).terms.size(), longest_sentence);
    if (words + size > wide_words) return;
    words += size;
    chosen.push_back(index);
  };
  const std::vector<Overlap::Choice> likest = overlap.cover(most_sentences, 2 * wide_words);
  for (const Overlap::Choice& choice : likest) {
    if (choice.gain > 0) take(choice.sentence);
  }
  for (std::size_t rank = 0; rank < std::min(likest.size(), with_neighbours); ++rank) {
    take(likest[rank].sentence - 1);
    take(likest[rank].sentence + 1);
  }
  take(0);
  for (const Overlap::Choice& choice : likest) take(choice.sentence);
  return chosen;
}

std::string premise_of(std::vector<std::size_t> sentences, const Phrase& claim,
                       const SourceText& source) {
  std::ranges::sort(sentences);
  std::string premise;
  SourceText::Setting before;
  for (const std::size_t index : sentences) {
    const SourceText::Setting setting = source.setting(index);
    if (setting.kind == BlockKind::heading && std::ranges::any_of(sentences, [&](auto other) {
          return source.setting(other).lead == index;
        })) {
      continue;  // It comes as that sentence's lead.
    }
    std::string text(window_of(source.sentence(index), claim));
    const Phrase lead = setting.lead ? source.sentence(*setting.lead) : Phrase();
    // Each item repeats its lead-in, or the model would apply that to the first item alone.
    const bool needs_lead = setting.lead != before.lead || setting.kind == BlockKind::list_item;
    if (setting.kind == BlockKind::table) {
      text = row_as_text(text, lead.text);
    } else if (needs_lead && lead.terms.size() <= longest_lead) {
      text = after_lead(lead.text, text);
    }
    if (setting.speaker != before.speaker && !setting.has_label) {
      text = after_lead(setting.speaker, text);
    }
    text = detokenize(text);
    // Line breaks mean nothing to the model.
    if (!document::ends_sentence(text) && !text.ends_with(':')) text += '.';
    append_part(premise, " ", text);
    before = setting;
  }
  return spelled_out(premise);
}

std::string hypothesis_of(std::string_view text, const ClaimPlace& place, SourceText& source) {
  const std::string claim = respelled(text, source);
  const bool is_row = place.kind == ClaimPlace::Kind::row;
  return spelled_out(is_row ? row_as_text(claim, place.lead) : after_lead(place.lead, claim));
}

}  // namespace pith::check

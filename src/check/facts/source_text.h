#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "check/facts/dictionary.h"
#include "check/facts/numbers.h"
#include "pith/document.h"
#include "text/sentences.h"

namespace pith::check {

/// A source, ready to be compared with claims. Headings and tables count, since they hold facts.
class SourceText {
 public:
  struct Mention {
    std::size_t sentence;
    Fact fact;
  };

  /// What a reader knows of a sentence from its place.
  struct Setting {
    BlockKind kind = BlockKind::prose;
    std::string_view speaker{};
    /// Its list's lead-in, its table's first row, or else its section's heading.
    std::optional<std::size_t> lead{};
    bool has_label = false;  ///< Its own text starts with the speaker's name.
  };

  /// It refers to both arguments.
  SourceText(std::span<const Document> documents, Dictionary& dictionary);

  Dictionary& dictionary() const { return dictionary_; }
  std::size_t size() const { return sentences_.size(); }
  std::size_t words() const { return terms_.size(); }
  Phrase sentence(std::size_t index) const;
  Citation cite(std::size_t index) const;
  Setting setting(std::size_t index) const;
  /// Whether people speak or write in turn, so that a later one may correct an earlier one.
  bool is_conversation() const;

  bool has(const Term& term) const { return uses(term) != 0; }
  bool has_in_lower_case(const Term& term) const { return (uses(term) & lower_case) != 0; }
  /// How often the source has the word's stem, up to 255.
  int count(const Term& term) const { return has(term) ? counts_[term->stem] : 0; }

  // These are worked out when first asked for.
  /// The source's numbers and dates.
  const std::vector<Mention>& numbers();
  /// Whether the source has a number or date that agrees with `fact`.
  bool gives(const Fact& fact);
  /// The source's runs of capitalized words.
  const std::vector<Mention>& names();

 private:
  struct Sentence {
    std::uint32_t document, begin, end, first_term, last_term, block, lead;
  };
  static constexpr std::uint32_t no_lead = UINT32_MAX;
  static constexpr std::uint8_t lower_case = 1;
  static constexpr std::uint8_t capitalized = 2;

  void add_document(std::size_t document);
  void add(std::size_t document, std::size_t block, SentenceRange range, std::uint32_t lead);
  std::uint8_t uses(const Term& term) const {
    return term->stem < uses_.size() ? uses_[term->stem] : 0;
  }

  std::span<const Document> documents_;
  Dictionary& dictionary_;
  std::vector<Sentence> sentences_;
  std::vector<Term> terms_;
  std::vector<std::uint8_t> uses_;    // By stem.
  std::vector<std::uint8_t> counts_;  // By stem.
  std::optional<std::vector<Mention>> numbers_;
  std::optional<std::vector<Mention>> names_;
  std::vector<Fact> spread_numbers_;
  std::set<int> units_;
};

}  // namespace pith::check

#include "check/claims.h"

#include <algorithm>
#include <optional>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/line_shape.h"
#include "document/plain_text.h"
#include "text/named_lists.h"

namespace pith::check {
namespace {

using Kind = ClaimPlace::Kind;

bool is_content(const Term& term) {
  return !term->is_stop && !term->has(Role::filler) && !term->has(Role::marker);
}

/// Whether the words start as "3 key points", "2-3 sentences" or "paragraph" do.
bool gives_length(std::span<const Term> terms) {
  for (const Term& term : terms) {
    if (is_listed(term->spelling, named_list("length_units"))) return true;
    if (!term->is_numeral() && !term->has(Role::filler) && !term->is_stop) break;
  }
  return false;
}

/// How many of the first words are a preamble, which speaks of the summary itself; nothing if there
/// is none. Before a colon, "Here is a summary" may go on to name its subject.
std::optional<std::size_t> preamble_size(std::span<const Term> terms, bool before_colon) {
  const auto is_marker = [](const Term& term) { return term->has(Role::marker); };
  const auto marker = std::ranges::find_if(terms, is_marker);
  if (marker == terms.end()) return std::nullopt;
  const bool announces = is_listed(terms.front()->spelling, named_list("preamble_starters"));
  // "He had 41 points:" counts no points of the summary.
  const bool may_count = announces || marker == terms.begin() || terms.front()->is_numeral();
  const auto content = std::ranges::find_if(terms, [&](const Term& term) {
    return is_content(term) && !(may_count && gives_length(terms.subspan(&term - terms.data())));
  });
  // "He was not sure." and "They had two points." are claims.
  const bool is_pointed =
      before_colon || announces || terms.size() <= 3 || (*marker)->spelling.starts_with("summar");
  const bool is_preamble =
      content == terms.end() ? is_pointed : before_colon && announces && marker < content;
  return is_preamble ? std::optional<std::size_t>(content - terms.begin()) : std::nullopt;
}

/// Such as "98 words" or "Word count: 98", but not "Sentence: 20 years".
bool is_word_count(std::span<const Term> terms) {
  const auto is_unit = [](const Term& term) { return is_listed(term->spelling, "word words"); };
  return terms.size() <= 4 && std::ranges::any_of(terms, is_unit) &&
         std::ranges::all_of(terms, [&](const Term& term) {
           return is_unit(term) || term->is_numeral() || term->is_stop || term->spelling == "count";
         });
}

bool signs_off(std::string_view sentence) {
  const std::string lower = to_lower(sentence);
  return any_phrase(named_list("sign_off_phrases"),
                    [&](std::string_view phrase) { return lower.find(phrase) != npos; });
}

std::vector<Block> blocks_of(std::string_view summary) {
  Document parsed = document::parse_plain_text(std::string(summary));
  std::uint32_t done = 0;
  for (Block& block : parsed.blocks) {
    // To join a hyphenated word, the reader moves the text before it.
    while (block.begin > done && parsed.text[block.begin - 1] != summary[block.begin - 1])
      --block.begin;
    done = block.end;
  }
  return std::move(parsed.blocks);
}

class ClaimFinder {
 public:
  ClaimFinder(const std::string& summary, Dictionary& dictionary)
      : summary_(summary), dictionary_(dictionary) {}

  std::vector<ClaimPlace> find() && {
    const std::vector<Block> blocks = blocks_of(summary_);
    std::string_view lead;
    for (const Block& block : blocks) {
      std::string_view text = summary_.substr(block.begin, block.end - block.begin);
      const std::size_t first = claims_.size();
      if (block.kind == BlockKind::table || block.kind == BlockKind::code) {
        add_lines(text, block.kind == BlockKind::table ? Kind::row : Kind::line);
        lead = {};
        continue;
      }
      const bool is_last = &block == &blocks.back();
      const bool is_marked = block.kind == BlockKind::heading && document::is_marked_heading(text);
      const bool is_heading = is_marked || (block.kind == BlockKind::heading && !is_last);
      if (is_marked) text.remove_prefix(text.find(' '));
      add_sentences(text, is_heading ? Kind::heading : Kind::sentence);
      if (claims_.size() > first && !is_heading) claims_[first].lead = lead;
      if (block.kind != BlockKind::list_item) lead = {};
      if (claims_.size() > first && !is_last && (is_heading || text.ends_with(':'))) {
        lead = as_lead(claims_.back());
      }
    }
    set_sign_off_apart();
    return std::move(claims_);
  }

 private:
  void add(std::string_view text, Kind kind, std::string_view lead = {}) {
    if (dictionary_.read(text).empty()) return;
    const std::size_t begin = text.data() - summary_.data();
    claims_.push_back({{begin, begin + text.size()}, kind, lead});
  }

  /// What the claims under a heading or a lead-in are read with. One too short to assert anything
  /// by itself becomes a label.
  std::string_view as_lead(ClaimPlace& place) {
    constexpr std::size_t longest_lead = 14;
    if (place.kind == Kind::subject) return {};
    const std::string_view text = place.range.in(summary_);
    const std::vector<Term> terms = dictionary_.read(text);
    const auto content = std::ranges::count_if(terms, is_content);
    if (content <= 2) place.kind = Kind::label;
    const bool leads = place.kind == Kind::label || text.ends_with(':');
    return leads && content > 0 && terms.size() <= longest_lead ? text : "";
  }

  /// Drops a last "(98 words)", and makes a label of "Let me know if you need more."
  void set_sign_off_apart() {
    for (std::size_t count = claims_.size(); count > 1; --count) {
      const std::string_view text = claims_[count - 1].range.in(summary_);
      const std::vector<Term> terms = dictionary_.read(text);
      const bool is_aside = text.starts_with('(') || text.find(':') != npos;
      if (is_aside && is_word_count(terms)) {
        claims_.erase(claims_.begin() + static_cast<std::ptrdiff_t>(count) - 1);
      } else if (signs_off(text)) {
        claims_[count - 1].kind = Kind::label;
      } else {
        break;
      }
    }
  }

  void add_lines(std::string_view text, Kind kind) {
    std::string_view header;
    for (int number = 1; !text.empty();) {
      std::string_view line = trim(take_line(text));
      std::string_view rest = text;
      if (document::is_table_rule(trim(take_line(rest)))) {
        header = line;
        while (!line.empty()) add(trim(take_until(line, '|')), Kind::label);
      } else if (!document::is_code_fence(line) || line.find(' ') != npos) {
        // A column that counts the rows is like the numbers of a list.
        const std::size_t bar = line.find('|', 1);
        const bool is_counted = line.starts_with('|') && bar != npos &&
                                trim(line.substr(1, bar - 1)) == std::to_string(number);
        number += is_counted ? 1 : 0;
        const std::size_t skipped = is_counted ? std::min(header.find('|', 1), header.size()) : 0;
        add(line.substr(is_counted ? bar : 0), kind, header.substr(skipped));
      }
    }
  }

  void add_sentences(std::string_view text, Kind kind) {
    const std::string_view language = dictionary_.language();
    for (const SentenceRange range : split_sentences(text, language.empty() ? "en" : language)) {
      add(past_preamble(range.in(text)), kind);
    }
  }

  /// What a preamble says of its subject is added as a claim of its own.
  std::string_view past_preamble(std::string_view sentence) {
    const std::vector<Term> terms = dictionary_.read(sentence);
    const Phrase phrase{sentence, terms};
    for (std::size_t count = 1; count <= terms.size(); ++count) {
      const std::string_view gap = phrase.gap(count);
      const bool has_colon = gap.find(':') != npos || gap.find("：") != npos;
      if (!has_colon && count < terms.size()) continue;
      const std::optional<std::size_t> size = preamble_size(phrase.terms.first(count), has_colon);
      if (!size) break;
      std::size_t last = *size;  // The subject ends before a length, as in "in 50 words".
      while (last < count && !gives_length(phrase.terms.first(count).subspan(last))) ++last;
      if (*size < last) {
        const std::size_t space = sentence.rfind(' ', terms[*size].begin);
        const std::size_t begin = space == npos ? terms[*size].begin : space + 1;
        const std::size_t end =
            terms[last - 1].end + (last < count ? 0 : std::min(gap.find(':'), gap.find("：")));
        add(sentence.substr(begin, end - begin), Kind::subject);
      }
      if (count == terms.size()) return {};
      const std::size_t space = gap.find_last_of(" \n");
      return sentence.substr(space == npos ? terms[count].begin : terms[count - 1].end + space + 1);
    }
    return sentence;
  }

  std::string_view summary_;
  Dictionary& dictionary_;
  std::vector<ClaimPlace> claims_;
};

}  // namespace

std::vector<ClaimPlace> find_claims(const std::string& summary, Dictionary& dictionary) {
  return ClaimFinder(summary, dictionary).find();
}

bool is_mere_subject(std::string_view subject, const SourceText& source) {
  const std::vector<Term> words = source.dictionary().read(subject);
  if (std::ranges::any_of(words, &Entry::is_numeral, &Term::entry)) return false;
  if (words.size() == 1 && !Phrase{subject, words}.is_capitalized(0)) return true;
  for (std::size_t index = 0; index < source.size(); ++index) {
    if (has_run(source.sentence(index).terms, words, same_stem)) return true;
  }
  return false;
}

}  // namespace pith::check

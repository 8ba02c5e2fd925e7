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
    return !term->is_stop && !term->has(Role::filler) && !is_marker(term) &&
           !(may_count && gives_length(terms.subspan(&term - terms.data())));
  });
  // "He was not sure." and "They had two points." are claims.
  const bool is_pointed =
      before_colon || announces || terms.size() <= 3 || (*marker)->spelling.starts_with("summar");
  const bool is_preamble =
      content == terms.end() ? is_pointed : before_colon && announces && marker < content;
  return is_preamble ? std::optional<std::size_t>(content - terms.begin()) : std::nullopt;
}

class ClaimFinder {
 public:
  ClaimFinder(const std::string& summary, Dictionary& dictionary)
      : summary_(summary), dictionary_(dictionary) {}

  std::vector<ClaimPlace> find() && {
    for (const Block& block : document::parse_plain_text(std::string(summary_)).blocks) {
      const std::string_view text = summary_.substr(block.begin, block.end - block.begin);
      if (block.kind == BlockKind::table || block.kind == BlockKind::code) {
        add_lines(text);
      } else if (block.kind == BlockKind::heading && document::is_marked_heading(text)) {
        add_sentences(text.substr(text.find(' ')), Kind::line);
      } else {
        add_sentences(text, Kind::sentence);
      }
    }
    return std::move(claims_);
  }

 private:
  void add(std::string_view text, Kind kind) {
    if (dictionary_.read(text).empty()) return;
    const std::size_t begin = text.data() - summary_.data();
    claims_.push_back({{begin, begin + text.size()}, kind});
  }

  void add_lines(std::string_view text) {
    for (int number = 1; !text.empty();) {
      std::string_view line = trim(take_line(text));
      std::string_view rest = text;
      if (document::is_table_rule(trim(take_line(rest)))) {
        add_header(line);
      } else if (!document::is_code_fence(line) || line.find(' ') != npos) {
        // A column that counts the rows is like the numbers of a list.
        const std::size_t bar = line.find('|', 1);
        if (line.starts_with('|') && bar != npos &&
            trim(line.substr(1, bar - 1)) == std::to_string(number)) {
          line.remove_prefix(bar);
          ++number;
        }
        add(line, Kind::line);
      }
    }
  }

  /// A column's name is a claim only if it is more than one word, or a number.
  void add_header(std::string_view line) {
    while (!line.empty()) {
      const std::string_view cell = take_until(line, '|');
      const std::vector<Term> terms = dictionary_.read(cell);
      if (terms.size() > 1 || std::ranges::any_of(terms, &Entry::is_numeral, &Term::entry))
        add(trim(cell), Kind::line);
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
      if (*size < count) {
        const std::size_t space = sentence.rfind(' ', terms[*size].begin);
        const std::size_t begin = space == npos ? terms[*size].begin : space + 1;
        const std::size_t end = terms[count - 1].end + std::min(gap.find(':'), gap.find("："));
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

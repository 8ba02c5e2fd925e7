#include "pith/extract.h"

#include <algorithm>

#include "base/strings.h"
#include "document/document.h"
#include "extract/analyzer.h"
#include "extract/methods/methods.h"
#include "extract/weights.h"
#include "pith/error.h"

namespace pith {
namespace {

using extract::Corpus;

const extract::Method& method_named(const std::string& name) {
  const auto found = std::ranges::find(extract::methods(), name, &extract::Method::name);
  if (found != extract::methods().end()) return *found;
  throw Error("found the method \"" + name + "\"",
              "set `method` to one of " + joined(extract_methods(), ", "));
}

/// A no-break space that binds two words is the author's, and stays. One beside other white space
/// binds nothing, nor do those of a text with no plain spaces: that is how editors pad and paste.
std::string as_shown(std::string_view sentence) {
  constexpr std::string_view no_break = "\u00A0";
  std::string text = document::unwrap(sentence);
  if (text.find(no_break) == std::string::npos) return text;
  const bool chosen = text.find(' ') != std::string::npos;
  std::string shown;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t gap = 0;
    while (gap < rest.size() && (rest[gap] == ' ' || rest.substr(gap).starts_with(no_break))) {
      gap += rest[gap] == ' ' ? 1 : no_break.size();
    }
    shown += gap == 0                                    ? rest.substr(0, 1)
             : chosen && rest.substr(0, gap) == no_break ? no_break
                                                         : " ";
    rest.remove_prefix(std::max<std::size_t>(gap, 1));
  }
  return shown;
}

ExtractedSentence describe(std::span<const Document> documents, const Corpus& corpus,
                           std::size_t source, std::size_t place) {
  const extract::Passage& passage = corpus.passages[place];
  const std::string_view text = documents[source].text;
  return {.source = source,
          .index = place - corpus.sources[source].first_passage,
          .begin = passage.begin,
          .end = passage.end,
          .text = as_shown(text.substr(passage.begin, passage.end - passage.begin)),
          .heading = passage.heading};
}

std::vector<ExtractedSentence> describe_all(std::span<const Document> documents,
                                            const Corpus& corpus) {
  std::vector<ExtractedSentence> sentences;
  sentences.reserve(corpus.passages.size());
  for (std::size_t place = 0, source = 0; place < corpus.passages.size(); ++place) {
    while (source + 1 < corpus.sources.size() &&
           corpus.sources[source + 1].first_passage <= place) {
      ++source;
    }
    sentences.push_back(describe(documents, corpus, source, place));
  }
  return sentences;
}

/// The sentence's turn among Document::turns, or -1 if no named speaker says it.
std::int32_t turn_of(const Corpus& corpus, const ExtractedSentence& sentence) {
  return corpus.passages[corpus.sources[sentence.source].first_passage + sentence.index].turn;
}

std::string spoken(std::span<const Document> documents, const Corpus& corpus,
                   const ExtractedSentence& sentence) {
  const std::int32_t turn = turn_of(corpus, sentence);
  if (turn < 0) return sentence.text;
  return document::with_speaker(documents[sentence.source].turns[turn].speaker, sentence.text);
}

/// Puts the speaker before the first listed sentence of each turn, and before its first chosen one.
void name_speakers(std::span<const Document> documents, const Corpus& corpus,
                   std::vector<ExtractedSentence>& sentences) {
  std::pair<std::size_t, std::int32_t> listed(0, -1);
  std::pair<std::size_t, std::int32_t> chosen(0, -1);
  for (ExtractedSentence& sentence : sentences) {
    const std::pair turn(sentence.source, turn_of(corpus, sentence));
    if (turn.second >= 0 && (turn != listed || (sentence.selected && turn != chosen))) {
      sentence.text = spoken(documents, corpus, sentence);
    }
    listed = turn;
    if (sentence.selected) chosen = turn;
  }
}

}  // namespace

struct Extractor::State {
  explicit State(ExtractOptions given)
      : options(std::move(given)),
        method(method_named(options.method)),
        analyzer(options.language, method.stems || !options.query.empty()) {
    extract::check_budget(options.budget);
    if (method.run == extract::learned) {
      weights = extract::Weights::read(options.weights);
    } else if (!options.weights.empty()) {
      throw Error("the " + options.method + " method has no weights", "drop `weights` or `method`");
    }
  }

  ExtractOptions options;
  const extract::Method& method;
  extract::Analyzer analyzer;
  extract::Weights weights;
};

Extractor::Extractor(ExtractOptions options)
    : state_(std::make_unique<State>(std::move(options))) {}
Extractor::Extractor(Extractor&& other) noexcept = default;
Extractor::~Extractor() = default;

Extraction Extractor::extract(std::span<const Document> documents,
                              std::span<const std::string> references) {
  return extract_within(documents, state_->options.budget, references);
}

Extraction Extractor::extract_within(std::span<const Document> documents,
                                     const ExtractBudget& budget,
                                     std::span<const std::string> references) {
  extract::check_budget(budget);
  const ExtractOptions& options = state_->options;
  const Corpus corpus = state_->analyzer.analyze(documents, options.query, references);
  Extraction result;
  if (corpus.sentences.empty()) return result;
  const auto describe_row = [&](std::size_t row) {
    return describe(documents, corpus, corpus.sentences[row].source, corpus.sentences[row].passage);
  };

  std::function<std::size_t(std::size_t)> cost;
  if (budget.cost) {
    cost = [&](std::size_t row) {
      return budget.cost(spoken(documents, corpus, describe_row(row)));
    };
  }
  extract::Selection selection(corpus, budget, cost);
  const extract::Scores scores =
      state_->method.run({corpus, selection, &state_->weights, options.seed});
  if (selection.chosen().empty()) selection.take_best(scores);

  result.language = corpus.language;
  result.query_found = options.query.empty() || selection.query_found();
  if (options.all) result.sentences = describe_all(documents, corpus);
  for (std::size_t row = 0; row < corpus.size(); ++row) {
    if (!options.all && !selection.has(row)) continue;
    ExtractedSentence& sentence = options.all ? result.sentences[corpus.sentences[row].passage]
                                              : result.sentences.emplace_back(describe_row(row));
    sentence.score = scores[row];
    sentence.selected = selection.has(row);
  }
  name_speakers(documents, corpus, result.sentences);
  return result;
}

std::string Extraction::summary() const {
  std::string lines;
  for (const ExtractedSentence& sentence : sentences) {
    if (sentence.selected) append_part(lines, "\n", sentence.text);
  }
  return lines;
}

std::vector<std::string> extract_methods() {
  std::vector<std::string> names;
  for (const extract::Method& method : extract::methods()) names.emplace_back(method.name);
  return names;
}

Extraction extract_sentences(std::string_view text, const ExtractOptions& options) {
  const Document document = parse_document(std::string(text));
  return Extractor(options).extract(std::span(&document, 1));
}

}  // namespace pith

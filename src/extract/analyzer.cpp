#include "extract/analyzer.h"

#include <algorithm>
#include <utility>

#include "document/document.h"
#include "extract/punctuation.h"
#include "pith/error.h"
#include "text/language.h"
#include "text/sentences.h"
#include "text/words.h"

namespace pith::extract {
namespace {

class CorpusBuilder {
 public:
  CorpusBuilder(Corpus& corpus, Lexicon& lexicon, bool has_query)
      : corpus_(corpus), lexicon_(lexicon), has_query_(has_query) {}

  /// Blocks within `reach` hold sentences; of the others only the body's headings are listed.
  void add(const Document& document, document::Reach reach) {
    corpus_.sources.push_back(
        {.first_passage = static_cast<std::uint32_t>(corpus_.passages.size())});
    since_heading_ = 255;
    turn_ = -1;
    for (const Block& block : document.blocks) {
      if (document::is_within(block, reach)) {
        add_sentences(document, block);
      } else if (block.kind == BlockKind::heading && block.part == Part::body) {
        add_heading(document::text_of(document, block), block);
      }
    }
    close_sections(0);
  }

  std::vector<Token> encode(std::string_view text) {
    std::vector<Token> tokens;
    lexicon_.encode(text, tokens, corpus_.terms);
    return tokens;
  }

 private:
  struct Section {
    int level;
    Scope scope;
  };

  std::uint32_t next_row() const { return static_cast<std::uint32_t>(corpus_.size()); }

  void add_heading(std::string_view text, const Block& block) {
    corpus_.passages.push_back({block.begin, block.end, true});
    std::vector<Token> words = encode(text);
    for (const Token token : words) corpus_.terms[token].in_heading = true;
    since_heading_ = 0;
    if (!has_query_) return;
    close_sections(block.level);
    sections_.push_back({block.level, {std::move(words), next_row()}});
  }

  void close_sections(int level) {
    for (; !sections_.empty() && sections_.back().level >= level; sections_.pop_back()) {
      corpus_.scopes.emplace_back(std::move(sections_.back().scope)).last = next_row();
    }
  }

  void add_sentences(const Document& document, const Block& block) {
    const std::string& language = corpus_.language;
    const std::string_view text = document::text_of(document, block);
    const std::string_view speaker = document::speaker_of(document, block);
    const std::size_t speaker_words = speaker.empty() ? 0 : count_words(speaker);
    const std::uint32_t first_row = next_row();
    for (const SentenceRange range : split_sentences(text, language.empty() ? "en" : language)) {
      // A turn's first sentence is scored as it is shown, with its speaker.
      const bool opens_turn = std::exchange(turn_, block.turn) != block.turn && !speaker.empty();
      const Sentence sentence{.speaker_words = at_most_255(speaker_words),
                              .opens_turn = opens_turn,
                              .opens_block = range.begin == 0,
                              .punctuation = {}};
      if (opens_turn) {
        add_sentence(document::with_speaker(speaker, range.in(text)), sentence);
      } else {
        add_sentence(range.in(text), sentence);
      }
      corpus_.passages.push_back({static_cast<std::uint32_t>(block.begin + range.begin),
                                  static_cast<std::uint32_t>(block.begin + range.end), false,
                                  speaker.empty() ? -1 : block.turn});
    }
    if (has_query_ && block.turn >= 0) {
      const std::string_view name = document.turns[block.turn].speaker;
      corpus_.scopes.push_back({encode(name), first_row, next_row()});
    }
  }

  void add_sentence(std::string_view text, Sentence sentence) {
    const std::size_t first = corpus_.tokens.size();
    lexicon_.encode(text, corpus_.tokens, corpus_.terms);
    if (corpus_.tokens.size() == first) return;
    sentence.first_token = static_cast<std::uint32_t>(first);
    sentence.words = static_cast<std::uint32_t>(corpus_.tokens.size() - first);
    sentence.passage = static_cast<std::uint32_t>(corpus_.passages.size());
    sentence.source = static_cast<std::uint32_t>(corpus_.sources.size() - 1);
    sentence.position = corpus_.sources.back().sentences++;
    sentence.since_heading = at_most_255(since_heading_++);
    sentence.punctuation = read_punctuation(text, capitals_);
    for (const std::size_t position : capitals_) {
      const Token token = lexicon_.first_token(text.substr(position), corpus_.terms);
      ++corpus_.terms[token].capitals;
    }
    add_unless_copy(sentence);
  }

  void add_unless_copy(const Sentence& sentence) {
    if (2 * corpus_.size() >= slots_.size()) {
      slots_.assign(std::max<std::size_t>(256, 4 * slots_.size()), empty);
      for (std::uint32_t index = 0; index < corpus_.size(); ++index) {
        slot_of(corpus_.words(index)) = index;
      }
    }
    std::uint32_t& slot = slot_of(std::span(corpus_.tokens).subspan(sentence.first_token));
    if (slot == empty) {
      slot = static_cast<std::uint32_t>(corpus_.size());
      corpus_.sentences.push_back(sentence);
      return;
    }
    Sentence& original = corpus_.sentences[slot];
    std::uint8_t& count = original.source == sentence.source ? original.copies : original.echoes;
    count = at_most_255(count + 1);
    corpus_.tokens.resize(sentence.first_token);
  }

  /// The slot of the sentence with these words, or the empty one where it belongs.
  std::uint32_t& slot_of(std::span<const Token> words) {
    const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    for (std::size_t index = std::hash<std::string_view>()(bytes);; ++index) {
      std::uint32_t& slot = slots_[index & (slots_.size() - 1)];
      if (slot == empty || std::ranges::equal(corpus_.words(slot), words)) return slot;
    }
  }

  static constexpr std::uint32_t empty = UINT32_MAX;

  Corpus& corpus_;
  Lexicon& lexicon_;
  bool has_query_;
  std::vector<Section> sections_;     // Those that are open, from the outermost.
  std::int32_t turn_ = -1;            // Of the last sentence.
  std::vector<std::uint32_t> slots_;  // A node-based set would outweigh the sentences.
  std::vector<std::size_t> capitals_;
  std::size_t since_heading_ = 0;
};

}  // namespace

Analyzer::Analyzer(std::string_view language, bool stem)
    : language_(language.empty() ? "" : language_code(language)), stem_(stem) {}

Corpus Analyzer::analyze(std::span<const Document> documents, std::string_view query,
                         std::span<const std::string> references) try {
  std::size_t bytes = 0;
  std::string_view longest;
  for (const Document& document : documents) {
    bytes += document.text.size();
    if (document.text.size() > longest.size()) longest = document.text;
  }
  if (bytes > UINT32_MAX / 2) throw Error("found over 2 GB of text; expected less in one summary");
  const std::string language(language_.empty() ? detect_language(longest) : language_);
  Lexicon& lexicon = lexicons_.try_emplace(language, language, stem_).first->second;

  for (const document::Reach reach : document::reaches) {
    Corpus corpus;
    corpus.language = language;
    corpus.tokens.reserve(bytes / 4);
    corpus.terms.reserve(std::min<std::size_t>(bytes / 4, 2048));
    lexicon.reset();  // In case the last call threw.
    CorpusBuilder builder(corpus, lexicon, !query.empty());
    for (const Document& document : documents) builder.add(document, reach);
    if (corpus.sentences.empty()) continue;
    corpus.query = builder.encode(query);
    for (const std::string& text : references) corpus.references.push_back(builder.encode(text));
    lexicon.reset();
    return corpus;
  }
  return {};
} catch (const std::bad_alloc&) {
  lexicons_.clear();  // Their tables of words may be half filled.
  throw;
}

}  // namespace pith::extract

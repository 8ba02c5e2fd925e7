#include "extract/features.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace pith::extract {
namespace {

constexpr std::size_t most_words = 30'000;
constexpr std::size_t most_sentences = 2'000;
constexpr std::size_t most_sources = 12;

float flag(bool truth) {
  return truth ? 1 : 0;
}

float capped_log(std::size_t count, std::size_t cap) {
  return log_count(std::min(count, cap));
}

/// Sums over the words of one sentence.
struct WordSums {
  float content = 0;
  float spoken = 0;
  float numbers = 0;
  float letters = 0;
  float once = 0;
  float fresh = 0;
  float fresh_chance = 0;
  float log_counts = 0;
  float sources = 0;
  float in_heading = 0;
  float chance = 0;
  float content_chance = 0;
  float pair_chance = 0;
  float recurring_pairs = 0;
  float log_pair_counts = 0;
};

}  // namespace

Features::Features(const Corpus& corpus, const SentenceVectors& vectors)
    : corpus_(corpus),
      vectors_(vectors),
      similarity_(directed_similarity(corpus, vectors)),
      opening_(corpus.terms.size()),
      uses_(corpus.terms.size()) {
  double similarity = 0;
  for (std::size_t row = 0; row < corpus.size(); ++row) {
    similarity += similarity_.earlier[row] + similarity_.later[row];
    if (corpus.sentences[row].position < 3) vectors.add_to(opening_, row);
    sources_ += flag(row == 0 || corpus.sentences[row].source != corpus.sentences[row - 1].source);
  }
  similarity_scale_ = static_cast<float>(static_cast<double>(corpus.size()) / (similarity + 1e-3));
  opening_scale_ = static_cast<float>(1 / (length(opening_) + 1e-3));
  log_sources_ = capped_log(static_cast<std::size_t>(sources_), most_sources);
  log_words_ = log_count(corpus.tokens.size());
  count_pairs();
  count_uses();
}

std::size_t Features::pair_slot(Token first, Token second) const {
  const std::uint64_t mixed = (first * 0x9E3779B97F4A7C15U + second) * 0xD6E8FEB86659FD93U;
  return mixed >> (64 - std::countr_zero(pairs_.size()));
}

void Features::count_pairs() {
  // In a very long text most pairs recur anyway, so fewer slots will do.
  const std::size_t size = corpus_.tokens.size();
  pairs_.resize(std::bit_ceil(std::min(16 * size, std::max<std::size_t>(size, 1 << 22))));
  for (std::size_t row = 0; row < corpus_.size(); ++row) {
    const std::span<const Token> words = corpus_.words(row);
    for (std::size_t at = 1; at < words.size(); ++at) {
      std::uint8_t& count = pairs_[pair_slot(words[at - 1], words[at])];
      count += count < 255 ? 1 : 0;
    }
  }
}

void Features::count_uses() {
  double all_spoken = 0;
  double all_content = 0;
  for (std::uint32_t row = 0; row < corpus_.size(); ++row) {
    const Sentence& sentence = corpus_.sentences[row];
    const std::span<const Token> words = corpus_.words(row);
    float spoken = 0;
    for (const Token term : words) {
      spoken += flag(corpus_.terms[term].roles.has(WordRole::spoken));
      all_content += flag(corpus_.terms[term].is_content());
    }
    all_spoken += spoken;
    const float is_spoken = flag(spoken > 0 || sentence.punctuation.quotes > 0);
    const float earliness = (1.0F + sentence.echoes) / (1.0F + 0.5F * sentence.position);
    const float central = centrality(similarity_.earlier[row] + similarity_.later[row]);
    const float log_length = capped_log(words.size(), 80);
    const float forward = centrality(similarity_.later[row]) - centrality(similarity_.earlier[row]);
    bool pair_before = false;
    for (std::size_t at = 0; at < words.size(); ++at) {
      const bool pair_after =
          at + 1 < words.size() && pairs_[pair_slot(words[at], words[at + 1])] > 1;
      Uses& uses = uses_[words[at]];
      uses.first_row = uses.count++ == 0 ? row : uses.first_row;
      uses.last_row = row;
      uses.sources += uses.last_source != sentence.source ? 1 : 0;
      uses.last_source = sentence.source;
      uses.earliest = std::min(uses.earliest, sentence.position);
      uses.in_recurring_pairs += pair_before || pair_after ? 1 : 0;
      uses.earliness += earliness;
      uses.sentence_length += log_length;
      uses.centrality += central;
      uses.spoken += is_spoken;
      uses.after_stop_word += flag(at > 0 && !corpus_.terms[words[at - 1]].is_content());
      uses.forwardness = std::max(uses.forwardness, forward);
      pair_before = pair_after;
    }
  }
  spoken_share_ = static_cast<float>(all_spoken / static_cast<double>(corpus_.tokens.size()));
  stop_share_ = static_cast<float>(1 - all_content / static_cast<double>(corpus_.tokens.size()));
}

float Features::relative_position(std::size_t row) const {
  const Sentence& sentence = corpus_.sentences[row];
  return static_cast<float>(sentence.position) /
         static_cast<float>(corpus_.sources[sentence.source].sentences);
}

WordNetwork::Input Features::of_word(Token term) const {
  const Term& word = corpus_.terms[term];
  const Uses& uses = uses_[term];
  const float each = 1.0F / static_cast<float>(uses.count);
  const float log_size = std::min(log_words_, log_count(most_words));
  return {flag(!word.is_content()),
          flag(word.roles.has(WordRole::spoken)),
          flag(word.number),
          flag(word.in_heading),
          capped_log(word.letters, 14),
          std::min(static_cast<float>(word.capitals) * each, 1.0F),
          std::max(log_count(uses.count) - (log_words_ - log_size), 0.0F),
          each,
          static_cast<float>(uses.sources) / sources_,
          capped_log(uses.earliest + 1, most_sentences),
          relative_position(uses.first_row),
          relative_position(uses.last_row),
          std::sqrt(std::min(uses.earliness / sources_, 16.0F)),
          static_cast<float>(uses.in_recurring_pairs) * each,
          uses.sentence_length * each,
          uses.centrality * each,
          uses.spoken * each,
          uses.after_stop_word * each,
          uses.forwardness,
          stop_share_,
          static_cast<float>(uses.count) * 100 /
              static_cast<float>(corpus_.tokens.size() + 100 * uses.count),
          log_size,
          log_sources_,
          std::min(spoken_share_ * 10, 1.5F)};
}

WordChances Features::word_chances(const WordNetwork& network) const {
  WordChances chances(corpus_.terms.size());
  for (Token term = 0; term < chances.size(); ++term) {
    if (count(term) > 0) chances[term] = network(of_word(term));
  }
  return chances;
}

SentenceNetwork::Input Features::of_sentence(std::size_t row, const WordChances& chances) const {
  const std::span<const Token> words = corpus_.words(row);
  WordSums sums;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const Term& term = corpus_.terms[words[at]];
    const float chance = chances[words[at]][0];
    sums.spoken += flag(term.roles.has(WordRole::spoken));
    sums.numbers += flag(term.number);
    sums.letters += std::min<float>(term.letters, 14);
    sums.chance += chance;
    if (at == 0) continue;
    sums.pair_chance += chance * chances[words[at - 1]][0];
    const std::uint8_t pairs = pairs_[pair_slot(words[at - 1], words[at])];
    sums.recurring_pairs += flag(pairs > 1);
    sums.log_pair_counts += log_count(std::min<std::uint8_t>(pairs, 32));
  }
  for (const auto [term, weight] : vectors_[row]) {
    const Uses& uses = uses_[term];
    sums.content += 1;
    sums.once += flag(uses.count == 1);
    sums.fresh += flag(uses.first_row == row);
    sums.fresh_chance += flag(uses.first_row == row) * chances[term][0];
    sums.log_counts += capped_log(uses.count, 200);
    sums.sources += static_cast<float>(uses.sources) / sources_;
    sums.in_heading += flag(corpus_.terms[term].in_heading);
    sums.content_chance += chances[term][0];
  }

  const Sentence& sentence = corpus_.sentences[row];
  const Punctuation& marks = sentence.punctuation;
  const float per_word = 1.0F / static_cast<float>(words.size());
  const float per_content = 1 / std::max(sums.content, 1.0F);
  const auto some = [](std::uint8_t count) { return capped_log(count + 1, 8); };
  return {
      // Place
      flag(sentence.position == 0), flag(sentence.position == 1), flag(sentence.position == 2),
      capped_log(sentence.position + 1, most_sentences), relative_position(row),
      flag(relative_position(row) >= 0.9F), flag(sentence.opens_block),
      capped_log(sentence.since_heading + 1, 32),
      // The document
      capped_log(corpus_.size(), most_sentences), log_sources_, std::min(spoken_share_ * 10, 1.5F),
      stop_share_,
      // Likeness to other sentences
      centrality(similarity_.earlier[row]), centrality(similarity_.later[row]),
      static_cast<float>(vectors_.dot(row, opening_)) * opening_scale_, some(sentence.copies),
      some(sentence.echoes),
      // Words
      capped_log(words.size(), 120), per_word, sums.content * per_word, sums.spoken * per_word,
      flag(sums.spoken > 0), sums.numbers * per_word, sums.letters * per_word,
      sums.once * per_content, sums.fresh * per_content, sums.log_counts * per_content,
      sums.sources * per_content, sums.in_heading * per_content, sums.recurring_pairs * per_word,
      sums.log_pair_counts * per_word, flag(corpus_.terms[words[0]].roles.has(WordRole::backward)),
      flag(!corpus_.terms[words[0]].is_content()),
      // The word network's view
      sums.chance * per_word, sums.content_chance * per_content, sums.pair_chance * per_word,
      sums.fresh_chance * per_content,
      // Marks
      marks.capitals * per_word, std::min(marks.commas * per_word, 0.5F), some(marks.quotes),
      some(marks.brackets), flag(marks.colons > 0), flag(marks.questions > 0), some(marks.symbols),
      flag(!marks.has_end_mark), flag(marks.starts_in_lower_case)};
}

}  // namespace pith::extract

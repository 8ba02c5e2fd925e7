#include "summarize/candidate_pool.h"

#include <algorithm>
#include <deque>

#include "summarize/clean/clean.h"
#include "summarize/content_words.h"

namespace pith::summarizing {
namespace {

/// Counts the reply, and gives a candidate for each summary asked for, the best first.
std::vector<Candidate> candidates_of(Manuscript& manuscript, Reply& reply) {
  if (reply.error) throw Error(*reply.error);
  Generation& generation = *reply.result;
  Generation& sum = manuscript.summary.generation;
  ++manuscript.summary.passes;
  sum.input_tokens += generation.input_tokens;
  sum.dropped_tokens += generation.dropped_tokens;
  sum.unknown_tokens += generation.unknown_tokens;
  sum.max_new_tokens = generation.max_new_tokens;
  sum.seed = generation.seed;

  const Abstractor& abstractor = manuscript.abstractor();
  const SummarizeOptions& options = manuscript.options;
  std::string examples;
  for (const std::size_t shown : manuscript.summary.examples) {
    examples += options.examples[shown].summary + "\n";
  }
  std::vector<Candidate> candidates;
  for (Sequence& sequence : generation.sequences) {
    const bool cut = sequence.finish_reason == FinishReason::length;
    std::string text = abstractor.engine().checkpoint.tokenizer->readable(sequence.text);
    if (abstractor.tuning()) {
      // It learned the user's own style, which no rule for news should judge.
      candidates.push_back({std::move(sequence), written_sentences(text, cut)});
      continue;
    }
    if (abstractor.is_chat()) text = substance_of(text, cut);
    std::vector<std::string> sentences = tidy_sentences(text, cut);
    if (!examples.empty()) sentences = drop_borrowed(sentences, reply.excerpt.text, examples);
    const bool instructed = abstractor.is_chat() && !options.instruction.empty();
    sentences = instructed ? drop_repeats(sentences) : drop_broken(sentences, reply.excerpt.text);
    candidates.push_back({std::move(sequence), std::move(sentences)});
  }
  const std::size_t wanted = manuscript.pools.size();
  if (options.faithful) manuscript.toolkit.grounding->rank(reply.excerpt.text, candidates, wanted);
  candidates.resize(wanted);
  return candidates;
}

using Take = std::function<void(Passages part, std::vector<Candidate> candidates)>;

/// Has the model summarize each part, and hands the candidates to `take` in order. Parts are
/// submitted as the scheduler has room, so that a book takes no more of it than a report. `whole`
/// stands for a lone part, if it is given. `weight` is the parts' share of the remaining work.
Routine write_batch(Manuscript& manuscript, std::span<const Passages> parts, Excerpt* whole,
                    double weight, const Take& take) {
  Abstractor& abstractor = manuscript.abstractor();
  const Outline& text = manuscript.text();
  const Brief brief{abstractor.usual_words(), text.language(), manuscript.summary.examples};
  const double start = manuscript.progress();
  std::deque<std::shared_ptr<Reply>> pending;
  for (std::size_t taken = 0; taken < parts.size();) {
    if (whole != nullptr)
      pending.push_back(abstractor.submit(std::move(*std::exchange(whole, {}))));
    while (taken + pending.size() < parts.size() &&
           (pending.empty() || abstractor.engine().scheduler.has_room())) {
      pending.push_back(abstractor.submit({text.prose_of(parts[taken + pending.size()]),
                                           manuscript.id, manuscript.summary.target_words, brief}));
    }
    co_await std::suspend_always();
    for (; !pending.empty() && (pending[0]->result || pending[0]->error); pending.pop_front()) {
      take(parts[taken++], candidates_of(manuscript, *pending[0]));
    }
    auto done = static_cast<double>(taken);
    for (const auto& reply : pending) done += reply->progress;
    manuscript.set_progress(start +
                            (1 - start) * weight * done / static_cast<double>(parts.size()));
  }
}

/// Adds each sentence to its pool, with the passage of `part` that holds most of its words.
void add_to_pools(Manuscript& manuscript, Passages part, std::vector<Candidate> candidates) {
  std::vector<ContentWords> contents;
  for (const Passage& passage : part) contents.emplace_back(manuscript.text().text_of(passage));
  manuscript.sequences.clear();
  for (std::size_t pool = 0; pool < candidates.size(); ++pool) {
    for (std::string& sentence : candidates[pool].sentences) {
      const ContentWords words(sentence);
      // Small talk would serve only to fill up a length.
      if (manuscript.summary.target_words > 0 && words.size() < 3) continue;
      const auto best = std::ranges::max_element(
          contents, {}, [&](const ContentWords& content) { return words.share_in(content); });
      const Place origin = part[best - contents.begin()].place;
      manuscript.pools[pool].push_back({std::move(sentence), origin});
      if (pool == 0) manuscript.used.insert(origin);
    }
    manuscript.sequences.push_back(std::move(candidates[pool].sequence));
  }
}

Routine fill_pools(Manuscript& manuscript, std::span<const Passages> parts, Excerpt* whole) {
  const Take take = std::bind_front(add_to_pools, std::ref(manuscript));
  // A summary with a length to meet may need more from the model afterwards.
  const double weight = manuscript.summary.target_words > 0 ? 0.8 : 1;
  co_await write_batch(manuscript, parts, whole, weight, take);
}

}  // namespace

Routine write_at_once(Manuscript& manuscript, std::string text, Ids ids, Passages passages) {
  const Abstractor& abstractor = manuscript.abstractor();
  const std::size_t target = manuscript.summary.target_words;
  if (ids.empty()) ids = abstractor.encode(text);
  const bool roomy =
      std::cmp_greater(abstractor.text_tokens(ids), abstractor.settings().min_new_tokens);
  const Brief brief{target, manuscript.text().language(), manuscript.summary.examples};
  Excerpt whole{std::move(text), manuscript.id,  target,
                brief,           std::move(ids), roomy && target == 0};
  co_await fill_pools(manuscript, std::span(&passages, 1), &whole);
}

Routine write_in_parts(Manuscript& manuscript, Passages passages, std::size_t count) {
  const Abstractor& abstractor = manuscript.abstractor();
  // A part of one short sentence leaves the model nothing to choose from.
  count = std::min(count, words_in(passages) * 3 / (2 * abstractor.usual_words()));
  const std::vector<Passages> parts = cut_into_parts(passages, count, abstractor.room());
  co_await fill_pools(manuscript, parts, nullptr);
}

Routine write_from(Manuscript& manuscript, Passages passages, std::size_t count, bool first) {
  std::vector<Passage> fresh;
  for (const Passage& passage : passages) {
    if (manuscript.used.insert(passage.place).second) fresh.push_back(passage);
  }
  if (!manuscript.read_everything) manuscript.count_as_read(fresh);
  return first && manuscript.abstractor().is_chat()
             ? write_at_once(manuscript, manuscript.text().prose_of(passages), {}, passages)
             : write_in_parts(manuscript, passages, count);
}

Routine condense(Manuscript& manuscript, std::span<const Passages> parts, std::string& condensed) {
  const Take take = [&](Passages part, const std::vector<Candidate>& candidates) {
    for (const std::string& sentence : candidates[0].sentences) condensed += sentence + " ";
    if (candidates[0].sentences.empty()) condensed += manuscript.text().prose_of(part.first(1));
    condensed += "\n\n";
  };
  co_await write_batch(manuscript, parts, nullptr, 0.85, take);
}

}  // namespace pith::summarizing

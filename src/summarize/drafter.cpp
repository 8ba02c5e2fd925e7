#include "summarize/drafter.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "summarize/content_words.h"
#include "summarize/round.h"

namespace pith::summarizing {
namespace {

/// The sentences, each with the passage of `part` that holds most of its words.
std::vector<Line> traced(std::vector<std::string> sentences, const Outline& text, Passages part) {
  std::vector<ContentWords> contents;
  for (const Passage& passage : part) contents.emplace_back(text.text_of(passage));
  std::vector<Line> lines;
  for (std::string& sentence : sentences) {
    const ContentWords words(sentence);
    const auto best = std::ranges::max_element(
        contents, {}, [&](const ContentWords& content) { return words.share_in(content); });
    lines.push_back({std::move(sentence), part[best - contents.begin()].place});
  }
  return lines;
}

}  // namespace

Drafter::Drafter(Writer& writer, std::string id, Summary& summary,
                 std::function<void(double)> on_progress)
    : writer_(writer),
      id_(std::move(id)),
      summary_(summary),
      on_progress_(std::move(on_progress)),
      pools_(writer.settings().results) {}

void Drafter::write_whole(const Outline& text, std::string whole_text, Ids ids, Passages passages,
                          Done done) {
  passages_.assign(passages.begin(), passages.end());
  parts_ = {passages_};
  const std::size_t target = summary_.target_words;
  const bool roomy = std::cmp_greater(writer_.text_tokens(ids), writer_.settings().min_new_tokens);
  Pass pass{std::move(whole_text),
            id_,
            roomy && target == 0,
            target,
            {target, text.language(), summary_.examples},
            std::move(ids)};
  draft(
      text, [pass = std::move(pass)](std::size_t) { return pass; }, std::move(done));
}

void Drafter::write_parts(const Outline& text, std::vector<Passage> passages, std::size_t parts,
                          Done done) {
  passages_ = std::move(passages);
  // A part of one short sentence leaves the model nothing to choose from.
  parts = std::min(parts, words_in(passages_) * 3 / (2 * writer_.usual_words()));
  parts_ = cut_into_parts(passages_, parts, writer_.room());
  draft(
      text, [this, &text](std::size_t part) { return pass_for(text, part); }, std::move(done));
}

void Drafter::condense(const Outline& text, std::vector<Passages> parts, Done done) {
  parts_ = std::move(parts);
  paragraphs_.assign(parts_.size(), "");
  const auto take = [this, &text](std::size_t part, const Written& written) {
    std::string& paragraph = paragraphs_[part];
    for (const std::string& line : written.candidates.front().sentences) paragraph += line + " ";
    if (paragraph.empty()) paragraph = text.prose_of(parts_[part].first(1));
  };
  run([this, &text](std::size_t part) { return pass_for(text, part); }, 0.85, take,
      std::move(done));
}

void Drafter::draft(const Outline& text, std::function<Pass(std::size_t)> pass, Done done) {
  // Passes end in any order, and the pools must not show it.
  const std::size_t results = pools_.size();
  const auto lines = std::make_shared<std::vector<std::vector<Line>>>(parts_.size() * results);
  const auto take = [this, &text, lines, results](std::size_t part, Written written) {
    sequences_.clear();
    for (Candidate& candidate : written.candidates) {
      // Small talk would serve only to fill up a length.
      std::erase_if(candidate.sentences, [this](const std::string& sentence) {
        return summary_.target_words > 0 && ContentWords(sentence).size() < 3;
      });
      (*lines)[part * results + sequences_.size()] =
          traced(std::move(candidate.sentences), text, parts_[part]);
      sequences_.push_back(std::move(candidate.sequence));
    }
  };
  const auto pool = [this, lines, results,
                     done = std::move(done)](const std::optional<Error>& error) {
    for (std::size_t index = 0; index < lines->size(); ++index) {
      std::ranges::move((*lines)[index], std::back_inserter(pools_[index % results]));
    }
    done(error);
  };
  run(std::move(pass), summary_.target_words > 0 ? 0.8 : 1, take, pool);
}

void Drafter::run(std::function<Pass(std::size_t)> pass, double weight, Take take, Done done) {
  Round round{parts_.size(), std::move(pass), {}, std::move(done)};
  round.on_written = [this, take = std::move(take)](std::size_t part, Written written) {
    count(written.generation);
    take(part, std::move(written));
  };
  // How many rounds will follow is not known, so each gets a share of what is left.
  round.on_progress = [this, from = progress_, span = (1 - progress_) * weight](double share) {
    progress_ = from + span * share;
    on_progress_(progress_);
  };
  run_round(writer_, std::move(round));
}

Pass Drafter::pass_for(const Outline& text, std::size_t part) const {
  return {text.prose_of(parts_[part]),
          id_,
          false,
          summary_.target_words,
          {writer_.usual_words(), text.language(), summary_.examples}};
}

void Drafter::count(const Generation& pass) {
  Generation& sum = summary_.generation;
  ++summary_.passes;
  sum.input_tokens += pass.input_tokens;
  sum.dropped_tokens += pass.dropped_tokens;
  sum.unknown_tokens += pass.unknown_tokens;
  sum.max_new_tokens = pass.max_new_tokens;
  sum.seed = pass.seed;
}

}  // namespace pith::summarizing

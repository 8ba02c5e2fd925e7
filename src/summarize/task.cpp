#include "summarize/task.h"

#include <algorithm>
#include <utility>

#include "summarize/content_words.h"
#include "summarize/finish.h"
#include "summarize/late_finding.h"
#include "summarize/legibility.h"
#include "summarize/plan.h"
#include "summarize/round.h"

namespace pith::summarizing {
namespace {

constexpr int most_rounds = 3;

bool limits_tokens(const SummarizeOptions& options) {
  return options.decoding.max_new_tokens || options.decoding.min_new_tokens;
}

ExtractOptions extract_options(const SummarizeOptions& options) {
  ExtractOptions extract;
  extract.query = options.query;
  extract.weights = options.weights;
  extract.all = true;
  return extract;
}

std::vector<Line> lines_from(const Extraction& extraction, bool selected_only = true) {
  std::vector<Line> lines;
  for (const ExtractedSentence& sentence : extraction.sentences) {
    if (sentence.selected || !selected_only)
      lines.push_back({sentence.text, place_of(sentence), true});
  }
  return lines;
}

/// The passage that holds most of the sentence's words.
Place origin_of(const std::string& sentence, Passages part,
                std::span<const ContentWords> contents) {
  const ContentWords words(sentence);
  const auto best = std::ranges::max_element(
      contents, {}, [&](const ContentWords& content) { return words.share_in(content); });
  return part[best - contents.begin()].place;
}

}  // namespace

Workshop::Workshop(Engine& engine, const SummarizeOptions& given)
    : options(given), writer(engine, given), extractor(extract_options(given)), assembler(given) {}

Task::Task(Workshop& workshop, Source source, Answer<std::vector<Summary>>& answer)
    : workshop_(workshop),
      options_(workshop.options),
      writer_(workshop.writer),
      answer_(answer),
      id_(std::move(source.id)),
      source_(std::move(source.documents), *writer_.engine().checkpoint.tokenizer, writer_.room()),
      pools_(writer_.settings().results) {}

void Task::report(double share) {
  workshop_.progress += share - std::exchange(progress_, share);
  if (options_.on_progress) options_.on_progress(workshop_.progress);
}

void Task::start() {
  const Passages all = source_.passages();
  if (all.empty()) throw Error("there is no text to summarize");
  summary_.source_words = words_in(all);
  summary_.target_words = options_.words;
  if (options_.words == 0 && !limits_tokens(options_) && options_.long_text != LongText::truncate) {
    summary_.target_words = default_words(summary_.source_words);
  }
  if (answer_without_model()) return;
  if (options_.long_text == LongText::truncate) return start_truncated();

  const bool cluster = all.front().place.document != all.back().place.document;
  const bool plain = !cluster && options_.query.empty();
  const bool one_pass = summary_.target_words <= writer_.usual_words();
  if (plain && one_pass && tokens_in(all) < 2 * writer_.room() &&
      writer_.fits(source_.whole_text())) {
    count_as_read(all);
    write({all.begin(), all.end()}, 1, true);
  } else if (options_.long_text == LongText::chunk) {
    summary_.method = SummaryMethod::chunk;
    count_as_read(all);
    condense();
  } else {
    summary_.method = SummaryMethod::select;
    plain&& summary_.target_words == 0 ? write_from_opening() : write_from_selection();
  }
}

bool Task::answer_without_model() {
  const Passages all = source_.passages();
  const auto shortest = static_cast<std::size_t>(writer_.settings().min_new_tokens);
  const bool is_short = options_.words > 0
                            ? summary_.source_words <= options_.words
                            : std::max(tokens_in(all), summary_.source_words) <= shortest;
  std::vector<Line> lines;
  if (is_short && !limits_tokens(options_)) {
    summary_.method = SummaryMethod::copy;
    lines = lines_from(workshop_.extractor.extract(source_.documents()), false);
  } else {
    summary_.unreadable = why_unreadable(writer_.engine(), source_.documents());
    if (summary_.unreadable.empty()) return false;
    if (!options_.extract_unreadable) {
      throw Error(summary_.unreadable,
                  "set `model` to one that knows the language, or use pith extract");
    }
    summary_.method = SummaryMethod::extract;
    lines = lines_from(extract(summary_.target_words));
  }
  answer(std::vector(pools_.size(), lines));
  return true;
}

void Task::start_truncated() {
  const Passages all = source_.passages();
  const Passages start = first_within(all, writer_.room());
  if (summary_.target_words == 0 && options_.query.empty()) {
    count_as_read(start);
    return write({start.begin(), start.end()}, 1, true);
  }
  if (start.size() < all.size()) summary_.method = SummaryMethod::truncate;
  replace_text(source_.prose_of(start));
  if (!options_.query.empty()) return write_from_selection();
  count_as_read(text().passages());
  write({text().passages().begin(), text().passages().end()},
        passes_for(summary_.target_words, writer_.usual_words()));
}

void Task::replace_text(std::string plain_text) {
  std::vector<Document> documents;
  documents.push_back(parse_document(std::move(plain_text)));
  late_finding_.reset();
  stand_in_.emplace(std::move(documents), *writer_.engine().checkpoint.tokenizer, writer_.room());
}

void Task::condense() {
  const Passages all = text().passages();
  const std::size_t wanted = passes_for(summary_.target_words, writer_.usual_words());
  std::vector<Passages> parts = cut_into_parts(all, 1, writer_.room());
  // The last level may write a few times too much, since only its best lines are kept.
  if (parts.size() <= (summary_.target_words > 0 ? 3 * wanted : 1)) {
    if (stand_in_ && !options_.query.empty()) return write_from_selection();
    return write({all.begin(), all.end()}, wanted);
  }
  const auto paragraphs = std::make_shared<std::vector<std::string>>(parts.size());
  const auto take = [this, paragraphs](Passages part, std::size_t index, Written written) {
    std::string& paragraph = (*paragraphs)[index];
    for (const std::string& line : written.candidates.front().sentences) paragraph += line + " ";
    if (paragraph.empty()) paragraph = text().prose_of(part.first(1));
  };
  run(std::move(parts), false, 0.85, take, [this, paragraphs, before = tokens_in(all)] {
    // The parts were summarized with no regard to the query, so its best matches go along.
    std::string condensed;
    if (!options_.query.empty()) condensed = extract(summary_.target_words).summary() + "\n\n";
    for (const std::string& paragraph : std::exchange(*paragraphs, {})) {
      condensed += paragraph + "\n\n";
    }
    replace_text(std::move(condensed));
    if (text().passages().empty()) stand_in_.reset();
    // A model that writes as much as it reads would never get to the end.
    tokens_in(text().passages()) * 4 < before * 3 ? condense() : write_from_selection();
  });
}

Extraction Task::extract(std::size_t words) {
  ExtractBudget budget;
  budget.words = words;
  Extraction extraction = workshop_.extractor.extract_within(text().documents(), budget);
  const bool condensed = stand_in_ && options_.long_text == LongText::chunk;
  if (!condensed) summary_.query_found = extraction.query_found;
  const bool general = options_.query.empty() && options_.long_text != LongText::truncate;
  // A short summary has no sentence to spare.
  if (general && summary_.target_words >= 75 && summary_.unreadable.empty() &&
      text().documents().size() == 1) {
    if (ExtractedSentence* finding = find_late_finding(extraction)) {
      finding->selected = true;
      finding->score =
          3 * std::ranges::max(extraction.sentences, {}, &ExtractedSentence::score).score;
      late_finding_ = Line{finding->text, place_of(*finding), true};
    }
  }
  return extraction;
}

void Task::write_from_opening() {
  // A model that learned from news does best on an article's unbroken start, and no better for
  // a full window.
  const std::vector<Passage> key = source_.passages_of(extract(3 * writer_.usual_words()));
  std::vector<Passage> chosen = opening_and(key, source_.passages(), writer_.room() * 7 / 10);
  count_as_read(chosen);
  write(std::move(chosen), 1);
}

void Task::write_from_selection() {
  const std::size_t target = summary_.target_words;
  const std::size_t written = rounds_ == 0 ? 0 : std::min(target, words_in(lines_of(0)));
  const std::size_t usual = writer_.usual_words();
  const std::size_t parts = passes_for(target - written, usual);
  // A lone pass has no others to make up for what it lacks, so it gets more to choose from.
  selected_words_ += parts * words_to_read(usual) * (target == 0 ? 2 : 1);
  std::vector<Passage> chosen = text().passages_of(extract(selected_words_));
  std::erase_if(chosen, [this](const Passage& passage) { return used_.contains(passage.place); });
  if (chosen.empty()) return review();
  if (target == 0) chosen.resize(first_within(chosen, writer_.room()).size());
  write_from(std::move(chosen), parts);
}

bool Task::write_from_skipped() {
  const std::size_t target = summary_.target_words;
  std::set<Place> covered;
  for (const Line& line : pools_.front()) covered.insert(line.origin);
  std::vector<Passage> skipped = text().passages_of(extract(target));
  std::erase_if(skipped, [&](const Passage& passage) { return covered.contains(passage.place); });
  const std::size_t words = words_in(skipped);
  if (words * 100 < target * 15) return false;
  write_from(std::move(skipped), (words - 1) / writer_.usual_words() + 1);
  return true;
}

void Task::write_from(std::vector<Passage> passages, std::size_t parts) {
  std::vector<Passage> fresh;
  for (const Passage& passage : passages) {
    if (used_.insert(passage.place).second) fresh.push_back(passage);
  }
  if (!read_everything_) count_as_read(fresh);
  write(std::move(passages), parts);
}

void Task::count_as_read(Passages passages) {
  summary_.words_read += words_in(passages);
  read_everything_ = passages.size() == text().passages().size();
  Generation& figures = summary_.generation;
  if (summary_.passes == 0) {
    figures.dropped_tokens = static_cast<int>(tokens_in(source_.passages()));
  }
  figures.dropped_tokens -= static_cast<int>(tokens_in(passages));
}

void Task::write(std::vector<Passage> passages, std::size_t least_parts, bool as_it_is) {
  batch_ = std::move(passages);
  // A part of one short sentence leaves the model nothing to choose from.
  least_parts = std::min(least_parts, words_in(batch_) * 3 / (2 * writer_.usual_words()));
  std::vector<Passages> parts{batch_};
  if (!as_it_is) parts = cut_into_parts(batch_, least_parts, writer_.room());
  // Passes end in any order, and the pools must not show it.
  const auto written_lines =
      std::make_shared<std::vector<std::vector<Line>>>(parts.size() * pools_.size());
  const auto take = [this, written_lines](Passages part, std::size_t index, Written written) {
    std::vector<ContentWords> contents;
    for (const Passage& passage : part) contents.emplace_back(text().text_of(passage));
    sequences_.clear();
    for (std::size_t result = 0; result < pools_.size(); ++result) {
      for (const std::string& sentence : written.candidates[result].sentences) {
        // Small talk would serve only to fill up a length.
        if (summary_.target_words > 0 && ContentWords(sentence).size() < 3) continue;
        (*written_lines)[index * pools_.size() + result].push_back(
            {sentence, origin_of(sentence, part, contents)});
      }
      sequences_.push_back(std::move(written.candidates[result].sequence));
    }
  };
  const double weight = summary_.target_words > 0 ? 0.8 : 1;
  run(std::move(parts), as_it_is, weight, take, [this, written_lines] {
    for (std::size_t index = 0; index < written_lines->size(); ++index) {
      for (Line& line : (*written_lines)[index]) {
        if (index % pools_.size() == 0) used_.insert(line.origin);
        pools_[index % pools_.size()].push_back(std::move(line));
      }
    }
    review();
  });
}

void Task::run(std::vector<Passages> parts, bool as_it_is, double weight,
               std::function<void(Passages, std::size_t, Written)> take,
               std::function<void()> then) {
  const auto shared = std::make_shared<const std::vector<Passages>>(std::move(parts));
  Round round;
  round.size = shared->size();
  round.pass = [this, shared, as_it_is](std::size_t index) {
    const Passages part = (*shared)[index];
    const bool roomy = as_it_is && std::cmp_greater(tokens_in(source_.passages()),
                                                    writer_.settings().min_new_tokens);
    return Pass{as_it_is ? text().whole_text() : text().prose_of(part), id_,
                roomy && summary_.target_words == 0, summary_.target_words};
  };
  round.on_written = [this, shared, as_it_is, take = std::move(take)](std::size_t index,
                                                                      Written written) {
    Generation& sum = summary_.generation;
    const Generation& one = written.generation;
    ++summary_.passes;
    sum.input_tokens += one.input_tokens;
    sum.unknown_tokens += one.unknown_tokens;
    sum.dropped_tokens = (as_it_is ? 0 : sum.dropped_tokens) + one.dropped_tokens;
    sum.max_new_tokens = one.max_new_tokens;
    sum.seed = one.seed;
    if (as_it_is && one.dropped_tokens > 0) summary_.method = SummaryMethod::truncate;
    if (as_it_is && one.dropped_tokens == 0) summary_.words_read = summary_.source_words;
    take((*shared)[index], index, std::move(written));
  };
  round.on_end = [self = shared_from_this(),
                  then = std::move(then)](const std::optional<Error>& error) {
    try {
      if (!error) return then();
      self->answer_.error = error;
    } catch (const Error& failure) {
      self->answer_.error = failure;
    }
  };
  // How many rounds will follow is not known, so each gets a share of what is left.
  const double span = (1 - progress_) * weight;
  if (options_.on_progress) {
    round.on_progress = [this, from = progress_, span](double share) {
      report(from + span * share);
    };
  }
  run_round(writer_, std::move(round));
}

std::vector<Line> Task::lines_of(std::size_t result) {
  if (summary_.target_words == 0) return pools_[result];
  return workshop_.assembler.assemble(pools_[result], text().documents(),
                                      extract(summary_.target_words), summary_.target_words);
}

void Task::review() {
  const std::size_t target = summary_.target_words;
  const auto is_short = [target](std::span<const Line> lines) {
    return lines.empty() || words_in(lines) * 100 < target * 88;
  };
  // A model favours the start of each part. Key sentences that it skipped get another turn.
  const bool may_skip = summary_.passes > 1 && options_.long_text != LongText::truncate;
  if (++rounds_ == 1 && target > 0 && may_skip && write_from_skipped()) return;
  for (std::vector<Line>& pool : pools_) {
    if (late_finding_ && std::ranges::count(pool, late_finding_->origin, &Line::origin) == 0) {
      pool.push_back(*late_finding_);
    }
  }
  std::vector<std::vector<Line>> results{lines_of(0)};
  if (rounds_ < most_rounds && target > 0 && is_short(results[0])) return write_from_selection();
  for (std::size_t result = 0; result < pools_.size(); ++result) {
    if (result > 0) results.push_back(lines_of(result));
    if (!is_short(results[result])) continue;
    // The model has no more to say, and the source's own sentences are better than padding.
    const std::size_t limit =
        std::min<std::size_t>(writer_.usual_words(), writer_.settings().max_new_tokens);
    for (Line& line : lines_from(extract(target > 0 ? 2 * target : limit))) {
      pools_[result].push_back(std::move(line));
    }
    results[result] = lines_of(result);
  }
  answer(results);
}

void Task::answer(const std::vector<std::vector<Line>>& results) {
  std::vector<Summary> summaries;
  for (const std::vector<Line>& lines : results) {
    Summary summary = summary_;
    if (summary.passes == 1) summary.generation.sequences = {sequences_[summaries.size()]};
    const auto copied = std::ranges::count(lines, true, &Line::copied);
    if (summary.passes > 0) summary.copied_sentences = static_cast<int>(copied);
    if (summary.passes > 0 && copied == std::ssize(lines)) summary.method = SummaryMethod::extract;
    std::vector<std::string> sentences;
    for (const Line& line : lines) sentences.push_back(line.text);
    summaries.push_back(
        finish_summary(std::move(summary), sentences, source_.documents(), options_));
  }
  answer_.result = std::move(summaries);
  report(1);
}

}  // namespace pith::summarizing

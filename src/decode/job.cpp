#include "decode/job.h"

#include <algorithm>
#include <utility>

#include "decode/draft.h"

namespace pith::decode {
namespace {

/// Nothing about a record's neighbours goes into its random stream.
std::vector<std::uint32_t> random_stream(const Task& task, std::span<const Token> input,
                                         int sample) {
  const std::uint64_t seed = task.settings->seed;
  std::vector<std::uint32_t> stream{
      static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32),
      static_cast<std::uint32_t>(sample), static_cast<std::uint32_t>(task.id.size())};
  for (const char byte : task.id) stream.push_back(static_cast<unsigned char>(byte));
  stream.insert(stream.end(), input.begin(), input.end());
  return stream;
}

}  // namespace

Job::Job(const model::Transformer& model, Task task)
    : task_(std::move(task)), context_(model, std::move(task_.input)) {
  const Settings& settings = *task_.settings;
  const std::span<const Token> input = context_.input();
  // A summary is short beside its document, but a short prompt may be continued at length.
  const std::size_t written = settings.continues_input ? settings.max_new_tokens / 2 : 0;
  if (settings.beams > 1) searches_.push_back({make_beam_search(settings, input)});
  for (int sample = 0; settings.beams == 1 && sample < settings.results; ++sample) {
    searches_.push_back({make_single_search(settings, input, random_stream(task_, input, sample))});
  }
  for (Searching& searching : searches_) searching.search->start();
  bytes_ = context_.bytes() + searches_.size() * written * model.token_floats() * sizeof(float);
}

bool Job::is_over() const {
  return error_ || std::all_of(searches_.begin(), searches_.end(), [](const Searching& searching) {
           return searching.search->running().empty();
         });
}

std::size_t Job::ask(std::size_t draft_length, std::size_t first_row,
                     std::vector<model::Query>& queries) {
  for (Searching& searching : searches_) {
    const std::span<const Hypothesis> running = searching.search->running();
    searching.lines.resize(running.size());
    for (std::size_t beam = 0; beam < running.size(); ++beam) {
      searching.lines[beam].tokens = running[beam].tokens;
      searching.lines[beam].undrafted = running[beam].tokens.size();
    }
    if (!running.empty() && draft_length > 0) draft(searching, draft_length);
    for (Line& line : searching.lines) {
      const std::size_t scored = line.tokens.size() - line.undrafted + 1;
      queries.push_back({&context_, line.tokens, scored});
      line.first_row = std::exchange(first_row, first_row + scored);
    }
  }
  return first_row;
}

void Job::draft(Searching& searching, std::size_t length) const {
  // No scores are needed past the limit, where a model may have no position.
  length = std::min(length, task_.settings->max_new_tokens - searching.lines.front().undrafted);
  // A step is gained only if every beam's draft is right, and each miss raises the bar.
  const std::size_t needed_match =
      1 + std::min(searching.misses / (task_.settings->beams > 1 ? 2 : 4), 3);
  for (std::size_t beam = 0; beam < searching.lines.size(); ++beam) {
    Line& line = searching.lines[beam];
    const std::span<const Token> written = searching.search->running()[beam].tokens;
    Draft draft = find_draft(context_.input(), written);
    // A model may also repeat itself.
    if (const Draft own = find_draft(written, written); own.matched > draft.matched) draft = own;
    if (draft.matched < needed_match) {
      for (Line& other : searching.lines) other.tokens.resize(other.undrafted);
      return;
    }
    const auto tokens = draft.tokens.first(std::min(length, draft.tokens.size()));
    line.tokens.insert(line.tokens.end(), tokens.begin(), tokens.end());
  }
}

void Job::answer(kernels::Rows logits) {
  try {
    for (Searching& searching : searches_) {
      int steps = 0;
      for (; gather(searching, logits); ++steps) searching.search->advance(gathered_);
      if (steps == 0) continue;
      const Line& line = searching.lines.front();
      if (line.tokens.size() > line.undrafted) {
        searching.misses = steps > 1 ? 0 : searching.misses + 1;
      }
    }
  } catch (const Error& error) {
    error_ = error;
  }
}

/// Finds a row of logits for every running sequence, if the pass has them all.
bool Job::gather(const Searching& searching, kernels::Rows& logits) {
  gathered_.clear();
  for (const Hypothesis& beam : searching.search->running()) {
    const auto line =
        std::find_if(searching.lines.begin(), searching.lines.end(), [&](auto& other) {
          return other.tokens.size() >= beam.tokens.size() &&
                 std::equal(beam.tokens.begin(), beam.tokens.end(), other.tokens.begin());
        });
    if (line == searching.lines.end()) return false;
    const std::size_t row = line->first_row + beam.tokens.size() - line->undrafted;
    gathered_.emplace_back(logits.row(static_cast<Eigen::Index>(row)).data(), logits.cols());
  }
  return !gathered_.empty();
}

void Job::report() {
  if (error_) return task_.on_error(*error_);
  if (!is_over()) {
    const std::span<const Hypothesis> running = searches_.front().search->running();
    if (task_.on_progress && !running.empty()) {
      task_.on_progress(std::span(running.front().tokens).subspan(1));
    }
    return;
  }
  std::vector<Hypothesis> results;
  for (Searching& searching : searches_) {
    for (Hypothesis& result : searching.search->take_results())
      results.push_back(std::move(result));
  }
  results.resize(std::min<std::size_t>(results.size(), task_.settings->results));
  task_.on_results(std::move(results));
}

}  // namespace pith::decode

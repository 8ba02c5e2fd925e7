#include "decode/scheduler.h"

#include <algorithm>
#include <utility>

#include "decode/job.h"

namespace pith::decode {
namespace {

/// More rows in a pass would only take memory.
constexpr std::size_t most_rows = 96;
/// Documents are encoded together up to about this many tokens.
constexpr std::size_t encoder_tokens = 768;
/// With the token before it, a draft fills one register tile.
constexpr std::size_t longest_draft = kernels::tile_rows - 1;

}  // namespace

Scheduler::Scheduler(const model::Transformer& model, ThreadPool& pool)
    : model_(model), pool_(pool), forward_(model, pool) {}

Scheduler::~Scheduler() = default;

void Scheduler::submit(Task task) {
  waiting_.push_back(std::make_unique<Job>(model_, std::move(task)));
}

void Scheduler::clear() {
  waiting_.clear();
  live_.clear();
}

bool Scheduler::has_room() const {
  std::size_t rows = 0;
  std::size_t bytes = 0;
  const auto count = [&](const auto& jobs) {
    for (const auto& job : jobs) {
      rows += job->rows();
      bytes += job->bytes();
    }
  };
  count(live_);
  count(waiting_);
  return fits(rows, bytes);
}

/// A pass reads the weights once and each document's memory once. Sharing it has little left to
/// save when the documents outweigh the weights, and less once arithmetic sets the pace.
bool Scheduler::fits(std::size_t rows, std::size_t bytes) const {
  const std::size_t budget = (rows < most_rows / 3 ? 2 : 1) * model_.decoder_bytes;
  return rows < most_rows && bytes < budget + (std::size_t{16} << 20);
}

void Scheduler::admit() {
  std::size_t rows = 0;
  std::size_t bytes = 0;
  std::size_t tokens = 0;
  std::vector<model::Context*> group;
  for (std::size_t index = 0; index < live_.size() || (!waiting_.empty() && fits(rows, bytes));
       ++index) {
    if (index == live_.size()) {
      model::Context& context = live_.emplace_back(std::move(waiting_.front()))->context();
      waiting_.pop_front();
      if (!group.empty() && tokens + context.input().size() > encoder_tokens) {
        work_.tokens_read += forward_.encode(std::exchange(group, {}));
        tokens = 0;
      }
      group.push_back(&context);
      tokens += context.input().size();
    }
    rows += live_[index]->rows();
    bytes += live_[index]->bytes();
  }
  if (!group.empty()) work_.tokens_read += forward_.encode(group);
}

/// While a pass waits for memory, more rows cost nothing. Drafts take those and no others.
std::size_t Scheduler::draft_length() const {
  std::size_t rows = 0;
  for (const auto& job : live_) rows += job->rows();
  const std::size_t rows_each = kernels::instruction_set().free_rows / rows;
  return std::min(std::max<std::size_t>(rows_each, 1) - 1, longest_draft);
}

void Scheduler::step() {
  admit();
  if (live_.empty()) return;
  queries_.clear();
  const std::size_t length = draft_length();
  std::size_t rows = 0;
  for (const auto& job : live_) {
    const std::size_t before = std::exchange(rows, job->ask(length, rows, queries_));
    work_.memory_bytes += job->context().bytes();
    work_.attended += (rows - before) * job->context().input().size();
  }
  if (rows > 0) {
    const kernels::Rows logits = forward_.decode(queries_);
    pool_.run(live_.size(), [&](std::size_t index, int) { live_[index]->answer(logits); });
    ++work_.passes;
    work_.rows += rows;
  }
  for (const auto& job : live_) {
    job->report();
    if (job->is_over()) forward_.recycle(job->context());
  }
  std::erase_if(live_, [](const auto& job) { return job->is_over(); });
}

}  // namespace pith::decode

#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "decode/search.h"
#include "model/forward.h"
#include "pith/error.h"

namespace pith::decode {

struct Task {
  std::vector<Token> input;
  /// Must outlive the task.
  const Settings* settings;
  /// With the seed and the input, it decides the samples.
  std::string id;
  /// One of these two is called, from step(). They may submit more tasks.
  std::function<void(std::vector<Hypothesis>)> on_results;
  std::function<void(const Error&)> on_error;
  /// Gets the leading sequence's new tokens so far, after each pass.
  std::function<void(std::span<const Token>)> on_progress{};
};

/// What the model was asked to do, for benchmarks.
struct Work {
  std::size_t tokens_read = 0;
  std::size_t passes = 0;
  std::size_t rows = 0;
  /// Of documents' keys and values, over all passes.
  std::size_t memory_bytes = 0;
  /// Pairs of a row and an input token.
  std::size_t attended = 0;
};

class Job;

/// Continuous batching: all live documents share each pass over the weights, and one that ends
/// makes room for the next at once. No result depends on what else is running.
class Scheduler {
 public:
  Scheduler(const model::Transformer& model, ThreadPool& pool);
  ~Scheduler();

  void submit(Task task);
  /// Whether a further task would start with the next step.
  bool has_room() const;
  bool is_idle() const { return live_.empty() && waiting_.empty(); }
  /// Encodes the documents that there is room for, and runs one pass of the decoder.
  void step();
  /// Forgets all tasks.
  void clear();

  Work& work() { return work_; }

 private:
  bool fits(std::size_t rows, std::size_t bytes) const;
  void admit();
  std::size_t draft_length() const;

  const model::Transformer& model_;
  ThreadPool& pool_;
  model::Forward forward_;
  std::deque<std::unique_ptr<Job>> waiting_;
  std::vector<std::unique_ptr<Job>> live_;
  std::vector<model::Query> queries_;
  Work work_;
};

}  // namespace pith::decode

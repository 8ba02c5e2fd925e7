#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "decode/scheduler.h"

namespace pith::decode {

/// One task under way: its searches, and the model's memory of its document.
///
/// Drafts only add rows to a pass. A search takes a drafted row's scores if it chose those very
/// tokens by itself, so they change the time and nothing else.
class Job {
 public:
  Job(const model::Transformer& model, Task task);

  model::Context& context() { return context_; }
  /// The rows that it needs in a pass, without drafts.
  std::size_t rows() const { return searches_.size() * task_.settings->beams; }
  /// About how much memory its keys and values take while it runs.
  std::size_t bytes() const { return bytes_; }
  bool is_over() const;

  /// Adds its queries for the next pass, whose logits start at `first_row`, and returns the row
  /// after its last.
  std::size_t ask(std::size_t draft_length, std::size_t first_row,
                  std::vector<model::Query>& queries);
  /// Advances each search as far as the pass's logits reach. Jobs may do this at the same time.
  void answer(kernels::Rows logits);
  /// Calls the task back with its progress, or at the end with its results or error.
  void report();

 private:
  /// A running sequence with its draft. Row `first_row + n` scores what follows n drafted tokens.
  struct Line {
    std::vector<Token> tokens;
    std::size_t undrafted = 0;
    std::size_t first_row = 0;
  };

  struct Searching {
    std::unique_ptr<Search> search;
    std::vector<Line> lines{};
    /// Drafted passes in a row that gained no step.
    int misses = 0;
  };

  void draft(Searching& searching, std::size_t length) const;
  bool gather(const Searching& searching, kernels::Rows& logits);

  Task task_;
  model::Context context_;
  std::size_t bytes_ = 0;
  std::vector<Searching> searches_;
  std::vector<std::span<float>> gathered_;
  std::optional<Error> error_;
};

}  // namespace pith::decode

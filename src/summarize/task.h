#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "generate/in_order.h"
#include "pith/extract.h"
#include "summarize/assemble.h"
#include "summarize/passages.h"
#include "summarize/writer.h"

namespace pith::summarizing {

/// What the tasks of one call share.
struct Workshop {
  Workshop(Engine& engine, const SummarizeOptions& given);

  const SummarizeOptions& options;
  Writer writer;
  Extractor extractor;
  Assembler assembler;
  double progress = 0;  ///< The sum of the tasks' shares that are done.
};

/// One source on its way to a summary. The passes that it waits for keep it alive.
///
/// It may first condense the text, level by level. Then the model writes from parts of it, and the
/// best of those lines make the summary. While they are too few, it writes from further passages.
class Task : public std::enable_shared_from_this<Task> {
 public:
  Task(Workshop& workshop, Source source, Answer<std::vector<Summary>>& answer);

  /// Fills in the answer, now or from the scheduler, or throws.
  void start();

 private:
  /// The text that is being summarized: the source, its start, or its condensed form.
  const Outline& text() const { return stand_in_ ? *stand_in_ : source_; }
  void replace_text(std::string plain_text);

  bool answer_without_model();
  void start_truncated();
  void condense();
  void write_from_opening();
  void write_from_selection();
  /// False if the lines so far leave out too few of the key sentences to be worth a pass.
  bool write_from_skipped();
  void write_from(std::vector<Passage> passages, std::size_t parts);
  /// Adds to the pools, and then reviews them. With `as_it_is` the model gets the text untouched.
  void write(std::vector<Passage> passages, std::size_t least_parts, bool as_it_is = false);
  /// One pass a part. `weight` is the share of the remaining work that they should be.
  void run(std::vector<Passages> parts, bool as_it_is, double weight,
           std::function<void(Passages, std::size_t, Written)> take, std::function<void()> then);
  /// Answers, or has the model write more.
  void review();
  std::vector<Line> lines_of(std::size_t result);
  void answer(const std::vector<std::vector<Line>>& results);

  Extraction extract(std::size_t words);
  void count_as_read(Passages passages);
  void report(double share);

  Workshop& workshop_;
  const SummarizeOptions& options_;
  Writer& writer_;
  Answer<std::vector<Summary>>& answer_;
  std::string id_;
  Outline source_;
  std::optional<Outline> stand_in_;

  Summary summary_;                       // What all results share.
  std::vector<Passage> batch_;            // The passages of the round under way.
  std::set<Place> used_;                  // Those that are not worth giving the model again.
  std::vector<std::vector<Line>> pools_;  // For each result, the lines written so far.
  std::vector<Sequence> sequences_;       // Of the latest pass.
  std::optional<Line> late_finding_;      // It stands in if the model leaves it out.
  int rounds_ = 0;
  bool read_everything_ = false;
  std::size_t selected_words_ = 0;
  double progress_ = 0;
};

}  // namespace pith::summarizing

#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "generate/in_order.h"
#include "pith/extract.h"
#include "summarize/assemble.h"
#include "summarize/drafter.h"
#include "summarize/passages.h"
#include "summarize/writer.h"

namespace pith::summarizing {

/// What the tasks of one call share.
struct Workshop {
  Workshop(Engine& engine, const SummarizeOptions& given);

  /// Reports that a further share of a source is done.
  void advance(double share);

  const SummarizeOptions& options;
  Writer writer;
  Extractor extractor;
  Assembler assembler;
  double progress = 0;  ///< The sum of the tasks' shares that are done.
};

/// Decides what the model reads of one source, and when it has written enough. The passes that it
/// waits for keep it alive.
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
  Extraction extract(std::size_t words);

  /// For a model that can be told a length.
  void choose_length();
  bool is_cluster() const;
  /// The source as one pass would read it. Empty if it is far too long, or the options need more.
  std::string text_to_read_whole() const;
  void measure();
  /// Whether the next pass, or the one that has just ended, asks the model for the whole summary.
  bool is_one_request() const { return writer_.takes_requests() && rounds_ == 0; }

  bool answer_without_model(std::size_t tokens);
  void write_at_once(std::string whole, Passages passages, void (Task::*step)());
  void start_truncated();
  void take_truncated();
  void condense();
  void take_condensed();
  void write_from_opening();
  void write_from_selection();
  /// False if the lines so far leave out too few of the key sentences to be worth a pass.
  bool write_from_skipped();
  void write_from(std::vector<Passage> passages, std::size_t parts);

  /// Answers with the start of what the model wrote, in its own order, if that has the length.
  bool answer_as_written();
  /// Answers, or has the model write more.
  void review();
  std::vector<Line> lines_of(const std::vector<Line>& pool);
  void answer(const std::vector<std::vector<Line>>& results);

  Drafter::Done then(void (Task::*step)());
  void count_as_read(Passages passages);
  void report(double share);

  Workshop& workshop_;
  const SummarizeOptions& options_;
  Writer& writer_;
  Answer<std::vector<Summary>>& answer_;
  Outline source_;
  std::optional<Outline> stand_in_;
  Summary summary_;  // What all results share.
  Drafter drafter_;

  std::set<Place> used_;              // Passages that are not worth selecting again.
  std::optional<Line> late_finding_;  // It stands in if the model leaves it out.
  std::size_t selected_words_ = 0;
  int rounds_ = 0;
  bool read_everything_ = false;
  double progress_ = 0;
};

}  // namespace pith::summarizing

#pragma once

#include <any>
#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/in_order.h"
#include "pith/records.h"
#include "run/job_output.h"

namespace pith::run {

/// A sound record that awaits its answer.
struct Item {
  explicit Item(Record source) : record(std::move(source)) {}

  /// For id(), place(), documents() and other fields.
  Record record;
  /// The document, or a cluster's documents, exactly as decoded. One may be blank, unless it is
  /// a line: blank lines are answered without the command.
  std::vector<std::string> texts;
  /// The format its answer is written in, so that a command builds only what is shown.
  OutputFormat to = OutputFormat::text;

  /// With `combine`: each text's file or id, and its record, whose documents() know its markup.
  std::vector<std::string> names;
  std::vector<Record> parts;

  /// What an earlier run was to remember() of it. Either Job::keep() that run's answer, or give
  /// one.
  std::string memo;

  /// Whatever the command keeps with it until it is answered.
  std::any state;

  /// What offsets refer to, if documents() found HTML in `texts`.
  mutable std::vector<std::string> plain_texts;

  /// `texts` with their blocks.
  std::vector<Document> documents() const;
  /// Whether Result::pith is shown.
  bool wants_details() const { return to >= OutputFormat::jsonl; }
};

/// The loop of every command that answers each document: it reads, reports what is broken, and
/// writes answers in input order. Either call map(), or run a batch() and then close().
class Job {
 public:
  /// Checks the options and opens the output, so make it before loading a model.
  Job(JobOptions options, Listener& listener);

  /// The items as a batch for the library. `load(item)` makes each input, and if it throws, that
  /// item fails alone. `on_result` must answer oldest(), whose result it gets.
  template <typename Input, typename Result>
  Batch<Input, Result> batch(const std::function<Input(Item&)>& load,
                             const std::function<void(Result)>& on_result) {
    const auto loaded = std::make_shared<std::optional<Input>>();
    load_ = [loaded, load](Item& item) { *loaded = load(item); };
    const auto next = [this, loaded] {
      advance(true);
      has_unclaimed_ = false;
      return std::exchange(*loaded, std::nullopt);
    };
    return {next, on_result, [this](const Error& error) { fail(error); },
            [this] { return advance(false); }};
  }
  /// The item whose turn it is to be answered, and the one that the batch gave last.
  Item& oldest() { return slots_.at(0).item; }
  Item& newest() { return slots_.back().item; }

  /// Answer the oldest item that has no answer yet.
  void finish(const records::Result& result) { finish(std::span(&result, 1)); }
  void finish(std::span<const records::Result> results);
  /// Has the journal keep one line for the oldest item, if there is a journal. A later run then
  /// gets the item with that memo, where it would otherwise be passed over.
  void remember(const std::function<std::string()>& memo);
  /// Answers the oldest item as the earlier run did.
  void keep();
  /// The item's place is put before the error, unless it is there already.
  void fail(const Error& error);

  /// Shows more of the oldest item's prediction, if text goes to a terminal; otherwise nothing.
  void stream(std::string_view piece);
  /// Whether stream() may show anything.
  bool streams() const;

  /// Ends the output.
  RunResult close();

  using Answerer = std::function<records::Result(const Item&, int thread)>;
  /// Answers every item on threads() threads, and closes. An Error, or a lack of memory, fails that
  /// item alone.
  RunResult map(const Answerer& answer);
  int threads() const { return threads_; }
  const std::vector<std::string>& files() const { return reader_.files(); }
  /// Whether the reader of the output has left, so that the input was not read to its end.
  bool output_closed() const { return output_.closed(); }
  /// For telling it what else the answers depend on.
  JobOutput& output() { return output_; }
  /// The input that was passed over so far, because an earlier run had answered it.
  std::size_t bytes_recalled() const { return bytes_recalled_; }
  /// For a command that shows progress of its own.
  void hide_progress() { next_progress_ = std::chrono::steady_clock::time_point::max(); }

  /// Whether any record that was read so far has failed.
  bool has_failures() const { return has_failures_; }

 private:
  /// A place in the output: an item, until its answer is rendered.
  struct Slot {
    explicit Slot(Record record) : item(std::move(record)) {}

    Item item;
    bool answered = false;
    bool recalled = false;
    bool out_of_memory = false;
    SavedAnswer answer;
    std::string error;
  };

  bool can_read();
  std::optional<Slot> read();
  std::optional<Slot> read_input();
  static bool can_combine(const Record& record);
  Slot combined();
  void prepare(Slot& slot) const;
  void accept(Slot& slot, std::span<const records::Result> results) const;
  void reject(Slot& slot, const Error& error) const;
  void attempt(Slot& slot, int thread, const Answerer& answer) const;
  bool advance(bool wait);
  void emit(const Slot& slot);
  void emit_answered();
  void flush();

  JobOptions options_;
  Listener& listener_;
  int threads_;
  RecordReader reader_;
  JobOutput output_;
  const records::Renderer& renderer_ = output_.renderer();
  std::optional<Slot> extra_;  // The prompt or the combined cluster, which follows the input.
  std::vector<Record> parts_;  // Those to be combined.
  std::deque<Slot> slots_;
  std::function<void(Item&)> load_;
  bool has_unclaimed_ = false;  // The newest item is loaded, and the batch has not given it yet.
  bool input_ended_ = false;
  std::string streamed_;
  RunResult counts_;
  std::size_t unshown_ = 0;
  bool has_failures_ = false;
  std::size_t bytes_recalled_ = 0;
  std::chrono::steady_clock::time_point next_progress_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(1);
};

}  // namespace pith::run

#include "run/job.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/failure.h"
#include "base/limits.h"
#include "base/machine.h"
#include "base/thread_pool.h"
#include "json/writer.h"
#include "records/format.h"
#include "records/record_json.h"
#include "report/html.h"

namespace pith::run {
namespace {

/// A record that comes from no file.
Record made_up_record(std::string name, Record::Kind kind, std::string content,
                      Format format = Format::text) {
  RecordOrigin origin;
  origin.name = std::move(name);
  origin.format = format;
  return {std::make_shared<RecordOrigin>(std::move(origin)), 0, kind, std::move(content)};
}

std::vector<records::Result> with_plain_texts(std::span<const records::Result> results,
                                              const std::vector<std::string>& texts) {
  JsonWriter json;
  json.begin_object().key("plain_text");
  texts.size() == 1 ? json.value(texts.front()) : json.values(texts);
  const std::string added = json.end_object().take();
  std::vector<records::Result> fuller(results.begin(), results.end());
  for (records::Result& result : fuller) {
    if (!result.pith.empty()) result.pith = records::merge_objects(result.pith, added);
  }
  return fuller;
}

JobOptions settled(JobOptions options) {
  if (options.prompt && !options.files.empty()) {
    throw Error("there is both a prompt and a file", "give either files or `prompt`");
  }
  return options;
}

}  // namespace

std::vector<Document> Item::documents() const {
  std::vector<Document> documents = parts.empty() ? record.documents() : std::vector<Document>();
  for (const Record& part : parts) documents.push_back(std::move(part.documents().front()));
  // Plain text keeps its length.
  plain_texts.clear();
  if (wants_details() && documents.size() == texts.size() &&
      !std::ranges::equal(documents, texts, [](const Document& document, const std::string& text) {
        return document.text.size() == text.size();
      })) {
    for (const Document& document : documents) plain_texts.push_back(document.text);
  }
  return documents;
}

Job::Job(JobOptions options, Listener& listener)
    : options_(settled(std::move(options))),
      listener_(listener),
      threads_(options_.threads > 0 ? options_.threads : available_threads()),
      reader_(options_.files, options_.input),
      output_(options_, options_.prompt ? std::vector<std::string>{"/dev/null"} : reader_.files(),
              listener) {
  if (options_.prompt) {
    extra_ = Slot(made_up_record("prompt", Record::Kind::document, *options_.prompt));
    input_ended_ = true;
  } else if (options_.files.empty() && ::isatty(STDIN_FILENO) == 1) {
    listener_.note("reading standard input; end it with Ctrl-D");
  }
}

bool Job::can_read() {
  return input_ended_ || reader_.ready();
}

std::optional<Job::Slot> Job::read() {
  if (output_.closed()) return std::nullopt;
  std::optional<Slot> slot = read_input();
  if (!slot) {
    output_.end_input();
  } else if (output_.recall(slot->item.record, slot->answer)) {
    slot->item.memo = slot->answer.memo;
    slot->answered = slot->recalled = slot->item.memo.empty();
    bytes_recalled_ += slot->item.record.size();
  }
  return slot;
}

std::optional<Job::Slot> Job::read_input() {
  while (!input_ended_) {
    std::optional<Record> record = reader_.next();
    if (!record) {
      input_ended_ = true;
      if (!parts_.empty()) extra_ = combined();
    } else if (options_.combine && can_combine(*record)) {
      parts_.push_back(std::move(*record));
    } else {
      return Slot(std::move(*record));
    }
  }
  return std::exchange(extra_, std::nullopt);
}

bool Job::can_combine(const Record& record) {
  try {
    return !record.is_cluster() && !record.texts(FieldRole::document).empty();
  } catch (const Error&) {
    return false;  // It fails in its own place.
  }
}

Job::Slot Job::combined() {
  std::vector<std::string> names;
  JsonWriter json;
  json.begin_object().field("id", "combined").key("documents").begin_array();
  for (const Record& part : parts_) {
    names.push_back(part.name());
    json.value(part.text(FieldRole::document));
  }
  json.end_array().key("ids").values(names).end_object();
  const bool records = records::has_fields(parts_.front().origin().format);
  Slot slot(made_up_record("combined", Record::Kind::fields, json.take(),
                           records ? Format::jsonl : Format::text));
  slot.item.names = std::move(names);
  slot.item.parts = std::move(parts_);
  return slot;
}

void Job::accept(Slot& slot, std::span<const records::Result> results) const {
  const Record& record = slot.item.record;
  const std::vector<std::string>& plain_texts = slot.item.plain_texts;
  slot.answer.rendered = plain_texts.empty()
                             ? renderer_.render(record, results)
                             : renderer_.render(record, with_plain_texts(results, plain_texts));
  slot.answered = true;
  if (slot.item.to != OutputFormat::html || !slot.answer.rendered.empty()) return;
  // The command has no markup of its own.
  slot.answer.rendered =
      fmt::format("<section>\n<h2>{}</h2>\n", report::escape_markup(record.name()));
  for (const records::Result& result : results) {
    slot.answer.rendered +=
        fmt::format("<p class=\"text\">{}</p>\n", report::escape_markup(result.prediction));
  }
  slot.answer.rendered += "</section>\n";
}

void Job::reject(Slot& slot, const Error& error) const {
  const std::string place = slot.item.record.place();
  slot.error =
      listener_.describe(error.problem().starts_with(place + ":") ? error : error.at(place));
  slot.out_of_memory = error.problem().ends_with(out_of_memory().problem());
  slot.item.texts = {};
  slot.answer.memo.clear();
  slot.answer.rendered =
      options_.omit_failures ? "" : renderer_.render_failure(slot.item.record, slot.error);
  slot.answered = slot.answer.failed = true;
}

void Job::prepare(Slot& slot) const {
  if (slot.recalled) return;
  Item& item = slot.item;
  item.to = renderer_.format_for(item.record);
  const std::optional<Error> error = failure_of([&] {
    const RecordOrigin& origin = item.record.origin();
    item.texts = item.record.texts(FieldRole::document);
    // A blank document has an empty summary, but that is no reason to replace a good file.
    const bool is_blank =
        item.record.kind() == Record::Kind::document && trim(item.texts.front()).empty();
    if ((origin.is_empty || (is_blank && output_.is_resumable())) && reader_.files().size() == 1 &&
        !options_.input.allow_empty) {
      throw Error("it is empty", "check the step that writes it");
    }
    if (!options_.input.id_field.empty() && item.parts.empty()) item.record.id();
    renderer_.check(item.record);
    if (origin.format == Format::lines && trim(item.texts.front()).empty()) {
      const records::Result blank;
      accept(slot, std::span(&blank, 1));
    } else if (load_) {
      load_(item);
    }
  });
  if (error) reject(slot, *error);
}

bool Job::advance(bool wait) {
  // Records that need no work must not pile up behind one that does.
  constexpr std::size_t most_slots = 4096;
  while (!has_unclaimed_) {
    if (!wait && (slots_.size() >= most_slots || !can_read())) return false;
    std::optional<Slot> slot = read();
    if (!slot) return true;
    prepare(slots_.emplace_back(std::move(*slot)));
    has_failures_ = has_failures_ || slots_.back().answer.failed;
    has_unclaimed_ = !slots_.back().answered;
    emit_answered();
  }
  return true;
}

void Job::finish(std::span<const records::Result> results) {
  Slot& slot = slots_.at(0);
  accept(slot, results);
  emit_answered();
}

void Job::remember(const std::function<std::string()>& memo) {
  if (output_.is_resumable()) slots_.at(0).answer.memo = memo();
}

void Job::keep() {
  Slot& slot = slots_.at(0);
  slot.answered = slot.recalled = true;
  emit_answered();
}

void Job::fail(const Error& error) {
  has_failures_ = true;
  reject(slots_.at(0), error);
  emit_answered();
}

bool Job::streams() const {
  return output_.is_terminal() && options_.output.to <= OutputFormat::text;
}

void Job::stream(std::string_view piece) {
  if (!streams() || slots_.empty() || slots_.front().item.to != OutputFormat::text) return;
  std::string shown = streamed_.empty() ? renderer_.heading(slots_.front().item.record) : "";
  shown += piece;
  listener_.progress("");
  output_.show(shown);
  streamed_ += shown;
}

void Job::emit(const Slot& slot) {
  if (output_.is_terminal()) listener_.progress("");
  counts_.resumed += slot.recalled ? 1 : 0;
  const bool goes_on = slot.answer.rendered.starts_with(streamed_);
  if (!goes_on) output_.show("\n");
  output_.write(slot.answer, goes_on ? streamed_.size() : 0);
  streamed_.clear();
  if (slot.error.empty()) {
    ++counts_.succeeded;
    return;
  }
  // A fault that a million records share should not bury the terminal.
  constexpr std::size_t most_shown = 100;
  const bool in_output =
      !options_.omit_failures && slot.item.wants_details() && slot.item.to != OutputFormat::html;
  if (++counts_.failed > most_shown && in_output) {
    ++unshown_;
    return;
  }
  output_.flush();
  listener_.error(slot.error);
}

void Job::emit_answered() {
  for (; !slots_.empty() && slots_.front().answered; slots_.pop_front()) emit(slots_.front());
  flush();
}

void Job::flush() {
  output_.flush();
  const auto now = std::chrono::steady_clock::now();
  if (now < next_progress_ || counts_.succeeded + counts_.failed == 0 || output_.is_terminal())
    return;
  next_progress_ = now + std::chrono::milliseconds(200);
  listener_.progress(fmt::format("{} done", counts_.succeeded + counts_.failed));
}

RunResult Job::close() {
  listener_.progress("");
  if (unshown_ > 0) {
    listener_.error(fmt::format("{} more records failed; each has its pith.error", unshown_));
  }
  output_.close(counts_);
  return counts_;
}

void Job::attempt(Slot& slot, int thread, const Answerer& answer) const {
  prepare(slot);
  if (slot.answered) return;
  const std::optional<Error> error = failure_of([&] {
    const records::Result result = answer(slot.item, thread);
    slot.item.texts = {};
    accept(slot, std::span(&result, 1));
  });
  if (error) reject(slot, *error);
}

RunResult Job::map(const Answerer& answer) {
  ThreadPool pool(threads_);
  const auto answer_all = [&](std::span<Slot> slots, std::span<Answer<Slot>*> answers) {
    pool.run(slots.size(),
             [&](std::size_t index, int thread) { attempt(slots[index], thread, answer); });
    for (std::size_t index = 0; Slot & slot : slots) {
      // Another thread's record may have taken the memory, so each gets a turn alone.
      if (slot.out_of_memory && threads_ > 1 && slots.size() > 1) {
        slot.error.clear();
        slot.answered = slot.answer.failed = false;
        attempt(slot, 0, answer);
      }
      answers[index++]->result = std::move(slot);
    }
  };
  std::size_t unanswered = 0;
  const auto next = [&] {
    ++unanswered;
    return read();
  };
  const auto on_result = [&](const Slot& slot) {
    emit(slot);
    if (--unanswered == 0) flush();
  };
  run_in_order(Batch<Slot, Slot>{next, on_result, {}, [this] { return can_read(); }},
               GroupWorker<Slot, Slot>{
                   std::size_t{128} * threads_, (threads_ == 1 ? 1 : 4) * mebibyte,
                   [](const Slot& slot) { return slot.item.record.size(); }, answer_all});
  flush();
  return close();
}

}  // namespace pith::run

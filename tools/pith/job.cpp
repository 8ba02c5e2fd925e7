#include "job.h"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "base/thread_pool.h"
#include "io/ascii.h"
#include "io/json_writer.h"
#include "report/html.h"

namespace pith::cli {
namespace {

/// A record that comes from no file.
io::Record made_up_record(std::string name, io::Record::Kind kind, std::string content,
                          Format format = Format::text) {
  io::Origin origin;
  origin.name = std::move(name);
  origin.format = format;
  return {std::make_shared<io::Origin>(std::move(origin)), 0, kind, std::move(content)};
}

JobOptions settled(JobOptions options) {
  if (options.prompt && !options.files.empty()) {
    throw Error("there is both a prompt and a file", "give either files or `prompt`");
  }
  if (options.output.html_begin.empty()) {
    constexpr std::string_view results = "<!-- results -->";
    const std::string page = report::html_page("Summaries", results);
    options.output.html_begin = page.substr(0, page.find(results));
    options.output.html_end = page.substr(page.find(results) + results.size());
  }
  return options;
}

}  // namespace

std::vector<Document> Item::documents() const {
  if (parts.empty()) return record.documents();
  std::vector<Document> documents;
  documents.reserve(parts.size());
  for (const io::Record& part : parts) documents.push_back(std::move(part.documents().front()));
  return documents;
}

Job::Job(JobOptions options, Console& console)
    : options_(settled(std::move(options))),
      console_(console),
      threads_(options_.threads > 0 ? options_.threads : available_threads()),
      reader_(options_.files, options_.input),
      writer_(options_.output,
              options_.prompt ? std::vector<std::string>{"/dev/null"} : reader_.files(),
              options_.prompt ? Format::text : options_.input.from) {
  if (options_.prompt) {
    extra_ = Slot(made_up_record("prompt", io::Record::Kind::document, *options_.prompt));
    input_ended_ = true;
  } else if (options_.files.empty() && ::isatty(STDIN_FILENO) == 1) {
    console_.note("reading standard input; end it with Ctrl-D");
  }
}

bool Job::can_read() {
  return input_ended_ || reader_.ready();
}

std::optional<Job::Slot> Job::read() {
  if (writer_.sink().closed()) return std::nullopt;
  while (!input_ended_) {
    std::optional<io::Record> record = reader_.next();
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

bool Job::can_combine(const io::Record& record) {
  try {
    return !record.is_cluster() && !record.texts(io::Role::document).empty();
  } catch (const Error&) {
    return false;  // It fails in its own place.
  }
}

Job::Slot Job::combined() {
  std::vector<std::string> names;
  io::JsonWriter json;
  json.begin_object().field("id", "combined").key("documents").begin_array();
  for (const io::Record& part : parts_) {
    names.push_back(part.name());
    json.value(part.text(io::Role::document));
  }
  json.end_array().key("ids").values(names).end_object();
  const bool records = io::has_fields(parts_.front().origin().format);
  Slot slot(made_up_record("combined", io::Record::Kind::fields, json.take(),
                           records ? Format::jsonl : Format::text));
  slot.item.names = std::move(names);
  slot.item.parts = std::move(parts_);
  return slot;
}

void Job::accept(Slot& slot, std::span<const io::Result> results) const {
  const io::Record& record = slot.item.record;
  slot.rendered = writer_.render(record, results);
  slot.answered = true;
  if (slot.item.to != io::OutputFormat::html || !slot.rendered.empty()) return;
  // The command has no markup of its own.
  slot.rendered = fmt::format("<section>\n<h2>{}</h2>\n", report::escape_markup(record.name()));
  for (const io::Result& result : results) {
    slot.rendered +=
        fmt::format("<p class=\"text\">{}</p>\n", report::escape_markup(result.prediction));
  }
  slot.rendered += "</section>\n";
}

void Job::reject(Slot& slot, const Error& error) const {
  const std::string place = slot.item.record.place();
  slot.error = describe(error.problem().starts_with(place + ":") ? error : error.at(place));
  if (!options_.omit_failures) slot.rendered = writer_.render_failure(slot.item.record, slot.error);
  slot.answered = true;
}

void Job::prepare(Slot& slot) const {
  Item& item = slot.item;
  item.to = writer_.format_for(item.record);
  try {
    item.texts = item.record.texts(io::Role::document);
    if (!options_.input.id_field.empty() && item.parts.empty()) item.record.id();
    writer_.check(item.record);
  } catch (const Error& error) {
    return reject(slot, error);
  }
  if (item.record.origin().format == Format::lines && io::trim(item.texts.front()).empty()) {
    const io::Result blank;
    accept(slot, std::span(&blank, 1));
  }
}

bool Job::advance(bool wait) {
  while (unclaimed_ == nullptr) {
    if (!wait && !can_read()) return false;
    std::optional<Slot> slot = read();
    if (!slot) return true;
    prepare(slots_.emplace_back(std::move(*slot)));
    if (!slots_.back().answered) unclaimed_ = &slots_.back().item;
    emit_answered();
  }
  return true;
}

const Item* Job::next() {
  advance(true);
  return std::exchange(unclaimed_, nullptr);
}

bool Job::ready() {
  return advance(false);
}

void Job::finish(std::span<const io::Result> results) {
  Slot& slot = slots_.at(0);
  accept(slot, results);
  emit_answered();
}

void Job::fail(const Error& error) {
  reject(slots_.at(0), error);
  emit_answered();
}

bool Job::streams() const {
  return writer_.sink().is_terminal() && options_.output.to <= io::OutputFormat::text;
}

void Job::stream(std::string_view piece) {
  if (!streams() || slots_.empty() || slots_.front().item.to != io::OutputFormat::text) return;
  std::string shown = streamed_.empty() ? writer_.heading(slots_.front().item.record) : "";
  shown += piece;
  console_.progress("");
  writer_.write(shown);
  writer_.flush();
  streamed_ += shown;
}

void Job::emit(const Slot& slot) {
  if (writer_.sink().is_terminal()) console_.progress("");
  std::string_view rest = slot.rendered;
  if (rest.starts_with(streamed_)) {
    rest.remove_prefix(streamed_.size());
  } else {
    writer_.write("\n");
  }
  streamed_.clear();
  writer_.write(rest);
  if (slot.error.empty()) {
    ++succeeded_;
    return;
  }
  // A fault that a million records share should not bury the terminal.
  constexpr std::size_t most_shown = 100;
  const bool in_output = !options_.omit_failures && slot.item.wants_details() &&
                         slot.item.to != io::OutputFormat::html;
  if (++failed_ > most_shown && in_output) {
    ++unshown_;
    return;
  }
  writer_.flush();
  console_.error(slot.error);
}

void Job::emit_answered() {
  for (; !slots_.empty() && slots_.front().answered; slots_.pop_front()) emit(slots_.front());
  writer_.flush();
  show_progress();
}

void Job::show_progress() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_progress_ || succeeded_ + failed_ == 0 || writer_.sink().is_terminal()) return;
  next_progress_ = now + std::chrono::milliseconds(200);
  console_.progress(fmt::format("{} done", succeeded_ + failed_));
}

void Job::close() {
  console_.progress("");
  if (unshown_ > 0) {
    console_.error(fmt::format("{} more records failed; each has its pith.error", unshown_));
  }
  if (succeeded_ == 0 && failed_ > 0 && writer_.sink().replaces_file()) {
    console_.warn(fmt::format("nothing succeeded, so {} is left as it was", options_.output.path));
    return;
  }
  if (succeeded_ > 0 || failed_ == 0 || writer_.started()) writer_.commit();
}

void Job::map(const std::function<io::Result(const Item&, int)>& answer) {
  const std::size_t most_slots = 128 * threads_;
  const std::size_t most_bytes = std::size_t{threads_ == 1 ? 1U : 4U} << 20;
  ThreadPool pool(threads_);
  while (true) {
    for (std::size_t bytes = 0; slots_.size() < most_slots && bytes < most_bytes;) {
      if (!slots_.empty() && !can_read()) break;
      std::optional<Slot> slot = read();
      if (!slot) break;
      bytes += slots_.emplace_back(std::move(*slot)).item.record.size();
    }
    if (slots_.empty()) break;
    pool.run(slots_.size(), [&](std::size_t index, int thread) {
      Slot& slot = slots_[index];
      prepare(slot);
      if (slot.answered) return;
      try {
        const io::Result result = answer(slot.item, thread);
        slot.item.texts = {};
        accept(slot, std::span(&result, 1));
      } catch (const Error& error) {
        reject(slot, error);
      }
    });
    emit_answered();
  }
  close();
}

}  // namespace pith::cli

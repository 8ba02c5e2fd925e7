#include "records/input_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/failure.h"
#include "base/limits.h"
#include "document/markup.h"
#include "records/format.h"

namespace pith::records {
namespace {

/// How much of a stream may be needed to tell its format.
constexpr std::size_t start_bytes = 16384;

}  // namespace

InputFile::InputFile(const std::string& path, const InputOptions& options)
    : origin_(std::make_shared<RecordOrigin>()) {
  origin_->name = path;
  origin_->options = options;
  const Format format = options.from == Format::automatic ? format_of_path(path) : options.from;
  if (format != Format::automatic) origin_->format = format;
  failure_ = failure_of([&] { stream_.emplace(path); });
}

Record::Kind InputFile::kind() const {
  if (has_fields(origin_->format)) return Record::Kind::fields;
  return origin_->format == Format::lines ? Record::Kind::line : Record::Kind::document;
}

void InputFile::fill() {
  if (!stream_) return;
  failure_ = failure_of([&] {
    std::array<char, 65536> bytes;
    const std::string_view piece(bytes.data(), stream_->read(bytes));
    last_ = stream_->ended();
    buffer_.erase(0, std::exchange(taken_, 0));
    if (decoder_) return decoder_->append(buffer_, piece, last_);
    buffer_ += piece;
  });
}

std::optional<Record> InputFile::take() {
  if (ended_) return std::nullopt;
  std::optional<Record> record;
  const std::optional<Error> error = failure_of([&] { record = take_or_throw(); });
  if (!error) return record;
  ended_ = true;
  return Record(origin_, splitter_ && !unread().empty() ? splitter_->line() : 0, kind(), *error);
}

std::optional<Record> InputFile::take_or_throw() {
  if (failure_) throw Error(*failure_);
  if (!decoder_ && !settle_encoding()) return std::nullopt;
  if (!format_is_settled_ && !settle_format()) return std::nullopt;
  if (kind() == Record::Kind::document) {
    check_size(std::max(buffer_.size(), file_size()));
    if (last_) return whole_document();
    buffer_.reserve(file_size());
    return std::nullopt;
  }
  if (splitter_ || choose_splitter()) {
    std::string_view input = unread();
    std::optional<Record> record = splitter_->take(input, last_);
    taken_ = buffer_.size() - input.size();
    if (record) {
      ++records_;
      return record;
    }
  }
  check_size(unread().size());
  if (last_ && records_ == 0 && !origin_->options.allow_empty) {
    origin_->is_empty = true;
    throw Error(buffer_.empty() && !splitter_ ? "it is empty" : "it holds no records");
  }
  ended_ = last_;
  return std::nullopt;
}

void InputFile::check_size(std::size_t size) {
  const bool document = kind() == Record::Kind::document;
  const std::size_t limit = origin_->format == Format::html ? max_html_bytes
                            : document                      ? max_document_bytes
                                                            : max_record_bytes;
  // If the buffer kept doubling, a stream past the limit would take three times that in memory.
  if (size <= limit && buffer_.size() > limit / 4 && file_size() == 0)
    buffer_.reserve(limit + mebibyte);
  if (size <= limit) return;
  throw Error(fmt::format("the {} is larger than the limit of {} MiB",
                          document ? "document" : "record", limit / mebibyte),
              document ? "split it, or set `from` if it holds lines or records"
                       : "nothing after it was read");
}

void InputFile::decode_as(const std::string& encoding) {
  origin_->encoding = encoding;
  text::Decoder& decoder = decoder_.emplace(encoding);
  if (!decoder.is_identity()) decoder.append(buffer_, std::exchange(buffer_, {}), last_);
}

bool InputFile::settle_encoding() {
  const InputOptions& options = origin_->options;
  if (options.from == Format::automatic) refuse_foreign_path(origin_->name);
  if (buffer_.size() < 16 && !last_ && !buffer_.ends_with('\n')) return false;
  const bool is_zip = buffer_.starts_with(zip_signature);
  if ((is_zip || buffer_.starts_with("%PDF-")) && options.from == Format::automatic) {
    if (is_zip && buffer_.size() < start_bytes && !last_) return false;
    const Format format = format_of_start(unread().substr(0, start_bytes));
    if (is_binary(format)) origin_->format = format;
  }
  std::string encoding = options.encoding;
  if (is_binary(origin_->format)) {
    encoding.clear();
    format_is_settled_ = is_zip || origin_->format == Format::pdf;
  } else if (const auto mark = text::find_byte_order_mark(buffer_)) {
    buffer_.erase(0, mark->size);
    encoding = mark->encoding;
    origin_->has_byte_order_mark = true;
  }
  encoding_is_given_ = !encoding.empty();
  decode_as(encoding_is_given_ ? encoding : "UTF-8");
  return true;
}

bool InputFile::settle_format() {
  const std::string_view start = unread().substr(0, start_bytes);
  const Format asked = origin_->options.from;
  refuse_foreign_start(start, asked != Format::automatic || origin_->format != Format::text ||
                                  format_of_path(origin_->name) == Format::text);
  if (asked == Format::automatic && format_of_path(origin_->name) == Format::automatic) {
    origin_->format = format_of_start(start);
    // Text is needed whole in any case, so waiting for more of it delays nothing.
    if (origin_->format == Format::text && !last_ && start.size() < start_bytes) return false;
    if (origin_->format == Format::text) refuse_xml(origin_->name, start);
  }
  if (asked == Format::automatic && origin_->format == Format::text &&
      origin_->options.plain_is_lines) {
    origin_->format = Format::lines;
  }
  format_is_settled_ = true;
  return true;
}

bool InputFile::choose_splitter() {
  const Format format = origin_->format;
  if (buffer_.empty()) return false;
  if (format == Format::lines) {
    splitter_ = make_line_splitter(origin_);
  } else if (format == Format::csv || format == Format::tsv) {
    splitter_ = make_csv_splitter(origin_);
  } else {
    // People give either layout either name, so the first lines decide. Reading by lines is
    // preferred because it recovers after any broken one.
    const std::string_view start = trim_start(unread().substr(0, mebibyte));
    const std::size_t end = start.find('\n');
    if (end == npos && !last_ && buffer_.size() < mebibyte && !start.starts_with('[')) return false;
    const std::string_view first = trim(start.substr(0, end));
    const std::string_view rest = end == npos ? "" : trim_start(start.substr(end));
    const bool spread = first.ends_with('{') || first.ends_with('[') ||
                        (first.ends_with(',') && (rest.starts_with('"') || first.ends_with("},")));
    const bool list = first.starts_with('[') && (format == Format::json || !rest.starts_with('{'));
    // A part of a split input may start with any broken line, which must not take others along.
    const bool insisted = origin_->options.from == Format::jsonl && first != "{" && first != "[" &&
                          !first.starts_with("[{");
    const bool by_lines =
        insisted || (!spread && !list && (format == Format::jsonl || rest.starts_with('{')));
    splitter_ = by_lines ? make_line_splitter(origin_) : make_json_splitter(origin_);
  }
  return true;
}

Record InputFile::whole_document() {
  if (origin_->format == Format::html && !encoding_is_given_) {
    if (const auto charset = document::html_charset(buffer_)) decode_as(*charset);
  }
  ended_ = true;
  origin_->is_empty = buffer_.empty();
  return {origin_, 0, Record::Kind::document, std::move(buffer_)};
}

}  // namespace pith::records

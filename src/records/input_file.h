#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "pith/records.h"
#include "records/byte_stream.h"
#include "records/splitter.h"
#include "text/encoding.h"

namespace pith::records {

/// One file or standard input: settles its encoding and format, and hands out its records. Only
/// fill() ever waits. No method throws for bad input: the last record is then a broken one.
class InputFile {
 public:
  InputFile(const std::string& path, const InputOptions& options);

  /// The next record, or none if fill() must come first or the file has ended().
  std::optional<Record> take();
  bool ended() const { return ended_; }

  void fill();
  /// Whether fill() would return at once.
  bool can_fill() const { return !stream_ || stream_->can_read(); }

 private:
  std::optional<Record> take_or_throw();
  bool settle_encoding();
  bool settle_format();
  bool choose_splitter();
  void decode_as(const std::string& encoding);
  void check_size(std::size_t size);
  Record whole_document();
  Record::Kind kind() const;
  std::size_t file_size() const { return stream_ ? stream_->size() : 0; }
  std::string_view unread() const { return std::string_view(buffer_).substr(taken_); }

  std::shared_ptr<RecordOrigin> origin_;
  std::optional<ByteStream> stream_;  // None if it cannot be opened.
  std::optional<Error> failure_;

  std::string buffer_;  // Decoded, once there is a decoder.
  std::size_t taken_ = 0;
  bool last_ = false;  // All input is in the buffer.
  bool ended_ = false;

  std::optional<text::Decoder> decoder_;
  bool encoding_is_given_ = false;
  bool format_is_settled_ = false;
  std::unique_ptr<Splitter> splitter_;
  std::size_t records_ = 0;
};

}  // namespace pith::records

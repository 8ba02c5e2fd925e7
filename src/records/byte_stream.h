#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/files.h"
#include "records/compression.h"

namespace pith::records {

/// The bytes of a file or of standard input ("-"), decompressed if they start as compressed data.
class ByteStream {
 public:
  explicit ByteStream(const std::string& path);

  /// Fills the start of `buffer`, and returns how much. It waits for input once at most, so it may
  /// give nothing before the stream has ended().
  std::size_t read(std::span<char> buffer);
  /// Whether read() would return at once.
  bool can_read() const;
  bool ended() const { return ended_; }

  /// How many bytes it gives in all, or 0 if that is not known.
  std::size_t size() const { return is_settled_ && compression_ == nullptr ? file_size_ : 0; }

 private:
  std::size_t read_input(std::span<char> buffer);
  std::size_t read_start(std::span<char> buffer);
  std::size_t decompress(std::span<char> buffer);

  std::optional<FileDescriptor> file_;  // None for standard input.
  int descriptor_ = 0;
  std::size_t file_size_ = 0;  // 0 unless it is a regular file.
  bool ended_ = false;

  const Compression* compression_;  // As the path says, until the first bytes have settled it.
  bool is_settled_ = false;
  std::string held_;        // Input that is not yet handed out or decompressed.
  std::span<char> unread_;  // Of held_, once it is known to be compressed.
  std::unique_ptr<Decompressor> member_;
  bool has_more_output_ = false;  // The member filled the last buffer, so it may need no input.
};

}  // namespace pith::records

#include "records/byte_stream.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace pith::records {
namespace {

Error read_error() {
  return Error(fmt::format("cannot read: {}", std::strerror(errno)));
}

}  // namespace

ByteStream::ByteStream(const std::string& path) : compression_(compression_of_path(path)) {
  try {
    if (path != "-") descriptor_ = file_.emplace(path, O_RDONLY).get();
  } catch (const Error&) {
    throw read_error();
  }
  struct stat status {};
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) file_size_ = status.st_size;
}

bool ByteStream::can_read() const {
  pollfd request{descriptor_, POLLIN, 0};
  return file_size_ > 0 || !unread_.empty() || has_more_output_ || ::poll(&request, 1, 0) > 0;
}

std::size_t ByteStream::read(std::span<char> buffer) {
  if (!is_settled_) return read_start(buffer);
  return compression_ == nullptr ? read_input(buffer) : decompress(buffer);
}

std::size_t ByteStream::read_input(std::span<char> buffer) {
  ssize_t count = 0;
  while ((count = ::read(descriptor_, buffer.data(), buffer.size())) < 0) {
    if (errno == EAGAIN) {
      pollfd request{descriptor_, POLLIN, 0};
      ::poll(&request, 1, -1);
    } else if (errno != EINTR) {
      throw read_error();
    }
  }
  ended_ = count == 0;
  return static_cast<std::size_t>(count);
}

std::size_t ByteStream::read_start(std::span<char> buffer) {
  std::ranges::copy(held_, buffer.begin());
  const std::string_view start(buffer.data(),
                               held_.size() + read_input(buffer.subspan(held_.size())));
  if (!ended_ && is_partial_signature(start)) {
    held_ = start;
    return 0;
  }
  const Compression* found = compression_of_start(start);
  if (found == nullptr && compression_ != nullptr) {
    throw Error(
        fmt::format("this does not start as {} data does, so it may be damaged",
                    compression_->name),
        fmt::format("if it is not compressed, take {} off its name", compression_->extension));
  }
  is_settled_ = true;
  compression_ = found;
  if (found == nullptr) return start.size();
  held_ = start;
  unread_ = held_;
  return decompress(buffer);
}

std::size_t ByteStream::decompress(std::span<char> buffer) {
  if (unread_.empty() && !has_more_output_) {
    held_.resize(buffer.size());
    unread_ = std::span(held_).first(read_input(held_));
    if (ended_ && member_) {
      throw Error(fmt::format("the {} data ends too early, so it was cut short or is damaged",
                              compression_->name));
    }
  }
  if (!member_) {
    // Zeros may pad a member, as on a tape.
    while (!unread_.empty() && unread_.front() == 0) unread_ = unread_.subspan(1);
    if (unread_.empty()) return 0;
    member_ = compression_->start_member();
  }
  std::span<char> room = buffer;
  if (member_->step(unread_, room)) member_.reset();
  has_more_output_ = member_ && room.empty();
  return buffer.size() - room.size();
}

}  // namespace pith::records

#include "kernels/buffer.h"

#include <new>
#include <utility>

#include <sys/mman.h>

namespace pith::kernels {

Buffer::Buffer(std::size_t bytes) {
  if (bytes > 0) resize(bytes);
}

void Buffer::resize(std::size_t bytes) {
  // Linux aligns a mapping for huge pages when its size is a multiple of theirs.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool huge = bytes >= huge_page * 3 / 4;
  if (huge) bytes = round_up(bytes, huge_page);
  void* moved = MAP_FAILED;
#ifdef MREMAP_MAYMOVE
  if (size_ >= huge_page) moved = ::mremap(data_, size_, bytes, MREMAP_MAYMOVE);
#endif
  if (moved == MAP_FAILED) {
    *this = Buffer();
    moved = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (moved == MAP_FAILED) throw std::bad_alloc();
  }
  data_ = moved;
  size_ = bytes;
#ifdef MADV_HUGEPAGE
  if (huge) ::madvise(data_, size_, MADV_HUGEPAGE);
#endif
}

Buffer::Buffer(Buffer&& other) noexcept
    : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

Buffer::~Buffer() {
  if (data_ != nullptr) ::munmap(data_, size_);
}

}  // namespace pith::kernels

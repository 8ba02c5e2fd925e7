#pragma once

#include <cstddef>

namespace pith::kernels {

constexpr std::size_t round_up(std::size_t size, std::size_t step) {
  return (size + step - 1) / step * step;
}

constexpr int divide_up(int size, int step) {
  return (size + step - 1) / step;
}

/// Zeroed, page-aligned memory, on huge pages if it is large. It goes back to the system when
/// freed, so a long run's memory does not creep.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t bytes);
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer();

  std::size_t size() const { return size_; }

  template <typename T = std::byte>
  T* data() const {
    return static_cast<T*>(data_);
  }

  /// Keeps the pages that it has where the system can, since new ones are slow to arrive. The
  /// contents become unspecified.
  void resize(std::size_t bytes);

  /// Room for `count` values. Growing discards the contents.
  template <typename T>
  T* at_least(std::size_t count) {
    if (count * sizeof(T) > size_) resize(count * sizeof(T) * 9 / 8);
    return data<T>();
  }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace pith::kernels

#pragma once

#include <map>
#include <memory>
#include <vector>

#include "kernels/buffer.h"
#include "kernels/matrix.h"

namespace pith::training {

/// Padded rows, whose memory goes back to their arena when the last copy goes.
class Array {
 public:
  Array() = default;
  Array(std::shared_ptr<float> memory, int rows, int columns)
      : memory_(std::move(memory)), rows_(rows), columns_(columns) {}

  explicit operator bool() const { return memory_ != nullptr; }
  int rows() const { return rows_; }
  int columns() const { return columns_; }
  kernels::Rows view() const { return kernels::padded_rows(memory_.get(), rows_, columns_); }

 private:
  std::shared_ptr<float> memory_;
  int rows_ = 0, columns_ = 0;
};

/// The memory of a pass. It is used again from pass to pass, since new pages are slow to arrive. It
/// must outlive its arrays.
class Arena {
 public:
  /// The contents are unspecified.
  Array make(int rows, int columns);

 private:
  struct Chunk {
    kernels::Buffer buffer;
    /// The size of each free range by its start, in floats.
    std::map<std::size_t, std::size_t> free;
  };

  void release(std::size_t chunk, std::size_t start, std::size_t size);

  std::vector<Chunk> chunks_;
};

}  // namespace pith::training

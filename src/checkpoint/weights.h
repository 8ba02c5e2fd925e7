#pragma once

#include <list>
#include <span>
#include <string>
#include <string_view>

#include "checkpoint/safetensors.h"
#include "hub/model_files.h"

namespace pith::checkpoint {

/// A checkpoint's tensors, in one file or in shards. Values are read when asked for and never
/// mapped, so they take no memory beside their packed copies. Safe to share between threads.
class Weights {
 public:
  /// Fetches the weight files if need be, and checks their headers.
  explicit Weights(hub::ModelFiles& files);

  bool has(std::string_view name) const { return find(name) != nullptr; }

  /// The tensor, which must be there with this shape and a float type.
  const StoredTensor& require(std::string_view name, const Shape& shape) const;

  /// Reads the tensor as float32. A value that is not finite is an error.
  void read(std::string_view name, const Shape& shape, float* values) const;

  /// Changes whenever a weight file does.
  std::string identity() const;

 private:
  void add_file(const std::filesystem::path& path);
  const StoredTensor* find(std::string_view name) const;

  std::string model_name_;
  std::list<FileDescriptor> files_;
  TensorTable tensors_;
};

}  // namespace pith::checkpoint

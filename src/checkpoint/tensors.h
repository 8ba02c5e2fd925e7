#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint/stored_tensor.h"

namespace pith::checkpoint {

/// Named tensors, wherever they lie. Several threads may read at once.
class Tensors {
 public:
  virtual ~Tensors() = default;

  virtual bool has(std::string_view name) const = 0;
  /// Throws unless the tensor is there, with this shape and a float type.
  virtual void require(std::string_view name, const Shape& shape) const = 0;
  /// Reads such a tensor as row-major float32.
  virtual void read(std::string_view name, const Shape& shape, float* values) const = 0;
  /// Changes whenever a value does.
  virtual std::uint64_t version() const { return 0; }
};

class MemoryTensors : public Tensors {
 public:
  /// Adds or replaces a tensor.
  void set(const std::string& name, const Shape& shape, std::vector<float> values);

  std::map<std::string, Shape> shapes() const;

  bool has(std::string_view name) const override { return tensors_.contains(name); }
  void require(std::string_view name, const Shape& shape) const override;
  void read(std::string_view name, const Shape& shape, float* values) const override;
  std::uint64_t version() const override { return version_; }

 private:
  std::map<std::string, std::pair<Shape, std::vector<float>>, std::less<>> tensors_;
  std::uint64_t version_ = 0;
};

}  // namespace pith::checkpoint

#include "checkpoint/tensors.h"

#include <algorithm>

#include <fmt/format.h>

namespace pith::checkpoint {

void MemoryTensors::set(const std::string& name, const Shape& shape, std::vector<float> values) {
  if (values.size() != count_values(shape)) {
    throw Error(fmt::format("\"{}\" has {} values, which do not fill {}", name, values.size(),
                            describe(shape)));
  }
  tensors_[name] = {shape, std::move(values)};
  ++version_;
}

std::map<std::string, Shape> MemoryTensors::shapes() const {
  std::map<std::string, Shape> shapes;
  for (const auto& [name, tensor] : tensors_) shapes[name] = tensor.first;
  return shapes;
}

void MemoryTensors::require(std::string_view name, const Shape& shape) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end() || found->second.first != shape) {
    throw Error(fmt::format("there is no tensor \"{}\" of the shape {}", name, describe(shape)));
  }
}

void MemoryTensors::read(std::string_view name, const Shape& shape, float* values) const {
  require(name, shape);
  std::ranges::copy(tensors_.find(name)->second.second, values);
}

}  // namespace pith::checkpoint

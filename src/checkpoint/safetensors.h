#pragma once

#include <functional>
#include <span>

#include "checkpoint/tensors.h"

namespace pith::checkpoint {

/// Reads the header, and checks that its tensors cover the rest of the file exactly.
TensorTable read_safetensors(const FileDescriptor& file);

struct TensorToWrite {
  std::string name;
  Shape shape;
  /// Its bytes, which it may put in `scratch`. Only one tensor's are wanted at a time.
  std::function<std::string_view(std::vector<float>& scratch)> bytes;
  /// "F32" or "U8".
  std::string type = "F32";
};

std::string_view bytes_of(std::span<const float> values);
/// `tensors` must outlive the result.
TensorToWrite copied_from(const Tensors& tensors, const std::string& name, const Shape& shape);

/// The file appears whole, or not at all.
void write_safetensors(const std::filesystem::path& path, std::span<const TensorToWrite> tensors);

}  // namespace pith::checkpoint

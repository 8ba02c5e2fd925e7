#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace pith::checkpoint {

using Shape = std::vector<std::uint64_t>;

/// Where a tensor's row-major, little-endian values lie.
struct StoredTensor {
  const FileDescriptor* file;
  /// As safetensors spells it: "F32", "F16", "BF16", or one that pith cannot compute with.
  std::string type;
  Shape shape;
  std::uint64_t offset;
  std::uint64_t bytes;
};

using TensorTable = std::map<std::string, StoredTensor, std::less<>>;

/// Reads the header, and checks that its tensors cover the rest of the file exactly.
TensorTable read_safetensors(const FileDescriptor& file);

}  // namespace pith::checkpoint

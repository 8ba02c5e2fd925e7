#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace pith::checkpoint {

using Shape = std::vector<std::uint64_t>;

/// Where a tensor's little-endian values lie.
struct StoredTensor {
  const FileDescriptor* file;
  /// As safetensors spells it: "F32", "F16", "BF16", or one that pith cannot compute with.
  std::string type;
  Shape shape;
  std::uint64_t offset;
  /// From its first value to the end of its last.
  std::uint64_t bytes;
  /// How many values apart the neighbours along each axis are. Empty for row-major order.
  Shape strides{};
};

using TensorTable = std::map<std::string, StoredTensor, std::less<>>;

/// The product of the sizes, or the largest number if it overflows.
std::uint64_t count_values(const Shape& shape);
/// Such as "[70 x 26]".
std::string describe(const Shape& shape);
/// A name from a file, in quotes, shortened and with nothing that a terminal would act on.
std::string quoted_name(std::string_view name);

/// Refuses a tensor that has no float type, or whose bytes do not fit its shape.
void check_readable(const StoredTensor& tensor, std::string_view name);
/// Reads a tensor that passed that check as row-major float32.
void read_values(const StoredTensor& tensor, float* values);

/// An error for a weight file that is not whole, or not of the format that its name promises.
Error damaged_file(const FileDescriptor& file, std::string_view format, std::string_view problem);
/// Refuses what a clone without Git LFS has in place of a file that starts with `start`.
void refuse_lfs_pointer(const FileDescriptor& file, std::string_view start);

}  // namespace pith::checkpoint

#pragma once

#include "checkpoint/stored_tensor.h"

namespace pith::checkpoint {

/// Reads the header, and checks that its tensors cover the rest of the file exactly.
TensorTable read_safetensors(const FileDescriptor& file);

}  // namespace pith::checkpoint

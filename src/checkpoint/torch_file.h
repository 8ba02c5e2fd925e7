#pragma once

#include "checkpoint/stored_tensor.h"

namespace pith::checkpoint {

/// Reads the table of tensors that torch.save wrote, as a zip archive or in the layout before
/// PyTorch 1.6. Each tensor lies within the file. Nothing that the file names is run.
TensorTable read_torch_file(const FileDescriptor& file);

}  // namespace pith::checkpoint

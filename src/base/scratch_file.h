#pragma once

#include "base/files.h"

namespace pith {

/// A private file in `folder`, or else in the temporary folder, open to read and write. It has no
/// name, so nothing is left behind however the process ends.
FileDescriptor make_scratch_file(const std::string& folder = {});

/// Goes back to the file's start.
void rewind(const FileDescriptor& file);

}  // namespace pith

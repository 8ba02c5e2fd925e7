// Needs: base/files checkpoint/stored_tensor checkpoint/pickle checkpoint/zip checkpoint/torch_file
#include "checkpoint/torch_file.h"
#include "fuzz/weight_files.h"

namespace pith::fuzz {

const Target torch_target("torch", [](std::string_view input) {
  check_weights(input, checkpoint::read_torch_file);
});

}  // namespace pith::fuzz

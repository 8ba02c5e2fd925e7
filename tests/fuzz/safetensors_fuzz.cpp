// Needs: base/files checkpoint/stored_tensor checkpoint/safetensors
#include "checkpoint/safetensors.h"
#include "fuzz/weight_files.h"

namespace pith::fuzz {

const Target safetensors_target("safetensors", [](std::string_view input) {
  check_weights(input, checkpoint::read_safetensors);
});

}  // namespace pith::fuzz

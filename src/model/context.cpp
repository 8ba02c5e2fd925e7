#include "model/context.h"

#include <utility>

namespace pith::model {

Context::Context(const Transformer& model, std::vector<Token> input)
    : input_(std::move(input)),
      tokens_(static_cast<int>(input_.size()) - (model.architecture.decoder_only() ? 1 : 0)),
      format_(model.memory_format),
      layers_(model.decoder.layers.size()),
      layer_bytes_(kernels::KeyValues{nullptr, format_, tokens_}.bytes(model.decoder.shape.heads)) {
}

kernels::KeyValues Context::memory(std::size_t layer) const {
  return {memory_.data() + layer * layer_bytes_, format_, tokens_};
}

}  // namespace pith::model

#include "checkpoint/adapter.h"

#include <algorithm>

#include <Eigen/Core>
#include <fmt/format.h>

namespace pith::checkpoint {
namespace {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Endings = std::initializer_list<std::string_view>;

/// What PEFT puts before every name.
constexpr std::string_view wrapper = "base_model.model.";
const std::string head = "lm_head.weight";

bool ends_with_any(const std::string& name, Endings endings) {
  return std::ranges::any_of(
      endings, [dotted = "." + name](std::string_view ending) { return dotted.ends_with(ending); });
}

/// Whether a tensor is one of those that a model may tie together and store once.
bool is_vocabulary(const std::string& name) {
  return ends_with_any(
      name, {".shared.weight", ".embed_tokens.weight", ".wte.weight", ".lm_head.weight"});
}

/// GPT-2's layers store their matrices as inputs x outputs. PEFT too goes by the kind of layer, and
/// overrules its own fan_in_fan_out.
bool is_stored_transposed(const std::string& module) {
  return ends_with_any(module, {".c_attn", ".q_attn", ".c_proj", ".c_fc"});
}

Error misfit(const StoredTensor& tensor, std::string_view name, std::string_view problem) {
  return Error(fmt::format("{}: {} {}", tensor.file->path().string(), quoted_name(name), problem),
               "check \"base_model_name_or_path\" in adapter_config.json");
}

/// Gives a tied tensor an entry under `name` and the head one of its own, so that an adapter
/// changes only the module that it was trained on.
void untie(const std::string& name, TensorTable& base) {
  // From the end, since "shared" sorts after the stacks' own embeddings.
  const auto tied = std::find_if(base.rbegin(), base.rend(), [](const auto& entry) {
    return entry.first != head && is_vocabulary(entry.first);
  });
  if (tied == base.rend()) return;
  const StoredTensor tensor = tied->second;
  base.emplace(head, tensor);
  base.emplace(name, tensor);
}

/// The base model's entry for a tensor that the adapter names. Either of the two may have been
/// saved without the head, and then lacks a prefix.
TensorTable::iterator place_of(const std::string& name, const StoredTensor& tensor,
                               TensorTable& base) {
  std::vector<std::string> spellings{name};
  for (const std::string prefix : {"model.", "transformer."}) {
    spellings.push_back(name.starts_with(prefix) ? name.substr(prefix.size()) : prefix + name);
  }
  const auto stored =
      std::ranges::find_if(spellings, [&](const std::string& each) { return base.contains(each); });
  const std::string& spelling = stored == spellings.end() ? name : *stored;
  if (is_vocabulary(name)) untie(spelling, base);
  const auto place = base.find(spelling);
  if (place == base.end()) throw misfit(tensor, name, "is not a tensor of the base model");
  return place;
}

Matrix matrix_of(const StoredTensor& tensor) {
  Matrix matrix(tensor.shape[0], tensor.shape[1]);
  read_values(tensor, matrix.data());
  return matrix;
}

}  // namespace

Adapter::Adapter(const AdapterSettings& settings, const TensorTable& own, TensorTable& base) {
  std::vector<std::pair<std::string, bool>> updated;
  for (const auto& [key, tensor] : own) {
    if (!key.starts_with(wrapper) || key.size() > 300) {
      throw misfit(tensor, key, "is not named as PEFT names its tensors");
    }
    std::string name = key.substr(wrapper.size());
    const std::size_t lora = name.find(".lora_");
    if (lora == std::string::npos) {
      constexpr std::string_view inner = ".base_layer";
      if (const auto at = name.find(inner); at != std::string::npos) name.erase(at, inner.size());
      replace(name, tensor, base);
    } else if (ends_with_any(name, {".lora_A.weight", ".lora_B.weight", ".lora_embedding_A",
                                    ".lora_embedding_B"})) {
      updated.emplace_back(name.substr(0, lora), !name.ends_with(".weight"));
    } else {
      throw Error(fmt::format("{}: {} belongs to a kind of LoRA that pith does not implement",
                              tensor.file->path().string(), quoted_name(name)));
    }
  }
  updated.erase(std::unique(updated.begin(), updated.end()), updated.end());
  for (const auto& [module, embedding] : updated)
    add_update(settings, module, embedding, own, base);
}

void Adapter::replace(const std::string& name, const StoredTensor& tensor, TensorTable& base) {
  StoredTensor& stored = place_of(name, tensor, base)->second;
  if (!is_vocabulary(name) || tensor.shape.size() != 2) {
    if (stored.shape != tensor.shape) {
      throw misfit(tensor, name,
                   fmt::format("has the shape {}, but {} in the base model", describe(tensor.shape),
                               describe(stored.shape)));
    }
  } else {
    vocabulary_ = tensor.shape[0];
  }
  if (ends_with_any(name, {".shared.weight"})) {
    // The stacks use the shared embedding, though a checkpoint may store their copies too.
    for (auto& [other, copy] : base) {
      if (other.ends_with(".embed_tokens.weight") && copy.file != tensor.file) copy = tensor;
    }
  }
  stored = tensor;
}

void Adapter::add_update(const AdapterSettings& settings, const std::string& module, bool embedding,
                         const TensorTable& own, TensorTable& base) {
  const auto factor = [&](char letter) -> const StoredTensor& {
    const std::string key = embedding
                                ? fmt::format("{}{}.lora_embedding_{}", wrapper, module, letter)
                                : fmt::format("{}{}.lora_{}.weight", wrapper, module, letter);
    const auto found = own.find(key);
    if (found == own.end() || found->second.shape.size() != 2) {
      throw Error(fmt::format("{}: there is no matrix {}",
                              own.begin()->second.file->path().string(), quoted_name(key)));
    }
    check_readable(found->second, key);
    return found->second;
  };
  const StoredTensor& down = factor('A');
  const StoredTensor& up = factor('B');
  const auto place = place_of(module + ".weight", down, base);
  const bool transposed = embedding || is_stored_transposed(module);
  const Shape shape =
      transposed ? Shape{down.shape[1], up.shape[0]} : Shape{up.shape[0], down.shape[1]};
  const std::uint64_t rank = down.shape[0];
  if (rank == 0 || rank != up.shape[1] || shape != place->second.shape) {
    throw misfit(
        down, module,
        fmt::format("has the factors {} and {}, which do not make the base model's {}",
                    describe(up.shape), describe(down.shape), describe(place->second.shape)));
  }
  updates_[place->first] = {down, up, settings.scale(module, rank), transposed};
}

void Adapter::update(std::string_view name, float* values) const {
  const auto found = updates_.find(name);
  if (found == updates_.end()) return;
  const Update& update = found->second;
  const Matrix left = update.transposed ? matrix_of(update.down).transpose() : matrix_of(update.up);
  const Matrix right =
      update.transposed ? matrix_of(update.up).transpose() : matrix_of(update.down);
  auto weights = Matrix::Map(values, left.rows(), right.cols());
  // Row by row, since the order of the sums in Eigen's own product depends on the processor.
  Eigen::RowVectorXf change(right.cols());
  for (Eigen::Index row = 0; row < left.rows(); ++row) {
    change.setZero();
    for (Eigen::Index step = 0; step < left.cols(); ++step) {
      change += left(row, step) * right.row(step);
    }
    weights.row(row) += update.scale * change;
  }
}

}  // namespace pith::checkpoint

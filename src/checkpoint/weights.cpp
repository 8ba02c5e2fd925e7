#include "checkpoint/weights.h"

#include <cmath>
#include <set>

#include <Eigen/Core>
#include <fcntl.h>
#include <fmt/format.h>

#include "base/ascii.h"
#include "checkpoint/json.h"
#include "checkpoint/safetensors.h"
#include "checkpoint/torch_file.h"

namespace pith::checkpoint {
namespace {

std::set<std::string> shard_names(const std::filesystem::path& index) {
  const nlohmann::json table = parse_object(read_file(index), index.string());
  std::set<std::string> names;
  for (const nlohmann::json& name : table.value("weight_map", nlohmann::json())) {
    if (!name.is_string() || name.get<std::string>().find('/') != std::string::npos) {
      throw Error(fmt::format("{}: {:.80} is not a shard's name", index.string(), name.dump()));
    }
    names.insert(name.get<std::string>());
  }
  if (names.empty()) throw Error(index.string() + ": \"weight_map\" names no shard");
  return names;
}

}  // namespace

Weights::Weights(Files& files) : model_name_(files.name()) {
  const std::optional<std::filesystem::path> adapter_config = files.adapter_config();
  if (!adapter_config) {
    open_model(files);
    return;
  }
  // The adapter is small, so it is checked before its base model's weights are fetched.
  const AdapterSettings settings(*adapter_config);
  files_.emplace_back(*adapter_config, O_RDONLY);
  const std::filesystem::path path =
      files.require_any({"adapter_model.safetensors", "adapter_model.bin"});
  const TensorTable own = open(path, path.extension() == ".bin");
  if (own.empty()) throw Error(path.string() + ": the adapter holds no tensors");
  open_model(files.base());
  adapter_.emplace(settings, own, tensors_);
}

TensorTable Weights::open(const std::filesystem::path& path, bool pickled) {
  const FileDescriptor& file = files_.emplace_back(path, O_RDONLY);
  return pickled ? read_torch_file(file) : read_safetensors(file);
}

void Weights::open_model(Files& files) {
  const std::filesystem::path found =
      files.require_any({"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
                         "pytorch_model.bin.index.json"});
  const bool pickled = found.filename().string().starts_with("pytorch_model");
  if (found.extension() != ".json") {
    tensors_ = open(found, pickled);
    return;
  }
  for (const std::string& shard : shard_names(found)) {
    tensors_.merge(open(files.require(shard), pickled));
  }
}

const TensorTable::value_type* Weights::find(std::string_view name) const {
  auto found = tensors_.find(name);
  // A checkpoint saved without its head lacks the prefix of the base model.
  constexpr std::string_view base = "model.";
  if (found == tensors_.end() && name.starts_with(base)) {
    found = tensors_.find(name.substr(base.size()));
  }
  return found == tensors_.end() ? nullptr : &*found;
}

std::map<std::string, Shape> Weights::others_than(const std::set<std::string>& names) const {
  std::map<std::string, Shape> others;
  for (const auto& [name, tensor] : tensors_) {
    if (is_listed(tensor.type, "F32 F16 BF16")) others[name] = tensor.shape;
  }
  for (const std::string& name : names) {
    if (const auto* entry = find(name)) others.erase(entry->first);
  }
  return others;
}

void Weights::require(std::string_view name, const Shape& shape) const {
  const auto* entry = find(name);
  if (entry == nullptr) {
    throw Error(fmt::format("{}: the weights lack the tensor \"{}\"", model_name_, name));
  }
  const StoredTensor& tensor = entry->second;
  if (tensor.shape != shape) {
    throw Error(fmt::format("{}: \"{}\" has the shape {}, but config.json calls for {}",
                            tensor.file->path().string(), name, describe(tensor.shape),
                            describe(shape)));
  }
  check_readable(tensor, name);
}

void Weights::read(std::string_view name, const Shape& shape, float* values) const {
  require(name, shape);
  const auto& [stored_name, tensor] = *find(name);
  read_values(tensor, values);
  if (adapter_) adapter_->update(stored_name, values);
  // Zero times anything finite is zero, and this sum is vectorized.
  const auto count = static_cast<Eigen::Index>(count_values(shape));
  if (std::isnan((Eigen::ArrayXf::Map(values, count) * 0).sum())) {
    const std::string place = adapter_ ? model_name_ : tensor.file->path().string();
    throw Error(fmt::format("{}: \"{}\" holds NaN or infinity", place, name),
                "the file is damaged, or its training diverged");
  }
}

}  // namespace pith::checkpoint

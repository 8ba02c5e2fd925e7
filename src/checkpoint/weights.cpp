#include "checkpoint/weights.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <Eigen/Core>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include "checkpoint/json.h"

namespace pith::checkpoint {
namespace {

constexpr std::string_view single_file = "model.safetensors";
constexpr std::string_view index_file = "model.safetensors.index.json";

std::set<std::string> shard_names(const std::filesystem::path& index) {
  const nlohmann::json table = parse_object(read_file(index), index.string());
  std::set<std::string> names;
  for (const nlohmann::json& name : table.value("weight_map", nlohmann::json())) {
    if (!name.is_string() || name.get<std::string>().find('/') != std::string::npos) {
      throw Error(fmt::format("{}: {:.80} is not a shard's name", index.string(), name.dump()));
    }
    names.insert(name);
  }
  if (names.empty()) throw Error(index.string() + ": \"weight_map\" names no shard");
  return names;
}

std::string describe(const Shape& shape) {
  std::string text;
  for (const std::uint64_t size : shape) text += (text.empty() ? "" : " x ") + std::to_string(size);
  return "[" + text + "]";
}

std::uint64_t count_values(const Shape& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t size : shape) count *= size;
  return count;
}

template <typename Stored>
void read_as(const StoredTensor& tensor, float* values) {
  std::vector<Stored> stored(tensor.bytes / sizeof(Stored));
  tensor.file->read_at(tensor.offset, reinterpret_cast<char*>(stored.data()), tensor.bytes);
  std::transform(stored.begin(), stored.end(), values,
                 [](Stored value) { return static_cast<float>(value); });
}

}  // namespace

Weights::Weights(hub::ModelFiles& files) : model_name_(files.name()) {
  const std::filesystem::path found = files.require_any({single_file, index_file});
  if (found.filename() == single_file) {
    add_file(found);
    return;
  }
  for (const std::string& shard : shard_names(found)) add_file(files.require(shard));
}

void Weights::add_file(const std::filesystem::path& path) {
  tensors_.merge(read_safetensors(files_.emplace_back(path, O_RDONLY)));
}

const StoredTensor* Weights::find(std::string_view name) const {
  auto found = tensors_.find(name);
  // A checkpoint saved without its head lacks the prefix of the base model.
  constexpr std::string_view base = "model.";
  if (found == tensors_.end() && name.starts_with(base)) {
    found = tensors_.find(name.substr(base.size()));
  }
  return found == tensors_.end() ? nullptr : &found->second;
}

const StoredTensor& Weights::require(std::string_view name, const Shape& shape) const {
  const StoredTensor* tensor = find(name);
  if (tensor == nullptr) {
    throw Error(fmt::format("{}: the weights lack the tensor \"{}\"", model_name_, name));
  }
  const auto refuse = [&](std::string_view problem) {
    return Error(fmt::format("{}: \"{}\" {}", tensor->file->path().string(), name, problem));
  };
  if (tensor->shape != shape) {
    throw refuse(fmt::format("has the shape {}, but config.json calls for {}",
                             describe(tensor->shape), describe(shape)));
  }
  if (tensor->type != "F32" && tensor->type != "F16" && tensor->type != "BF16") {
    throw refuse(fmt::format("is {}, but pith reads F32, F16 and BF16", tensor->type));
  }
  if (tensor->bytes != count_values(shape) * (tensor->type == "F32" ? 4 : 2)) {
    throw refuse(fmt::format("has {} bytes, which does not fit its shape", tensor->bytes));
  }
  return *tensor;
}

void Weights::read(std::string_view name, const Shape& shape, float* values) const {
  const StoredTensor& tensor = require(name, shape);
  if (tensor.type == "F16") {
    read_as<Eigen::half>(tensor, values);
  } else if (tensor.type == "BF16") {
    read_as<Eigen::bfloat16>(tensor, values);
  } else {
    tensor.file->read_at(tensor.offset, reinterpret_cast<char*>(values), tensor.bytes);
  }
  // Zero times anything finite is zero, and this sum is vectorized.
  const auto count = static_cast<Eigen::Index>(count_values(shape));
  if (std::isnan((Eigen::ArrayXf::Map(values, count) * 0).sum())) {
    throw Error(fmt::format("{}: \"{}\" holds NaN or infinity", tensor.file->path().string(), name),
                "the file is damaged, or its training diverged");
  }
}

std::string Weights::identity() const {
  // Any write moves the change time, which no program can set back.
  std::string identity;
  for (const FileDescriptor& file : files_) {
    struct stat status {};
    if (::fstat(file.get(), &status) != 0) throw system_error(file.path(), "read");
#ifdef __APPLE__
    const timespec changed = status.st_ctimespec;
#else
    const timespec changed = status.st_ctim;
#endif
    identity += fmt::format("{} {} {}.{}\n", status.st_ino, status.st_size, changed.tv_sec,
                            changed.tv_nsec);
  }
  return identity;
}

}  // namespace pith::checkpoint

#pragma once

#include <list>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "checkpoint/adapter.h"
#include "checkpoint/files.h"
#include "checkpoint/tensors.h"

namespace pith::checkpoint {

/// A checkpoint's tensors, in one file or in shards, with its LoRA adapter merged in. Values are
/// read when asked for and never mapped, so they take no memory beside their packed copies.
class Weights : public Tensors {
 public:
  /// Fetches the weight files if need be, and checks their headers.
  explicit Weights(Files& files);

  bool has(std::string_view name) const override { return find(name) != nullptr; }
  void require(std::string_view name, const Shape& shape) const override;
  /// A value that is not finite is an error.
  void read(std::string_view name, const Shape& shape, float* values) const override;

  /// The float tensors that none of `names` stands for.
  std::map<std::string, Shape> others_than(const std::set<std::string>& names) const;

  /// The size of the vocabulary, if an adapter brings an embedding of its own.
  std::optional<std::uint64_t> adapted_vocabulary() const {
    return adapter_ ? adapter_->vocabulary() : std::nullopt;
  }

  /// All that the values depend on: the weight files, and an adapter's settings.
  const std::list<FileDescriptor>& files() const { return files_; }

 private:
  TensorTable open(const std::filesystem::path& path, bool pickled);
  void open_model(Files& files);
  const TensorTable::value_type* find(std::string_view name) const;

  std::string model_name_;
  std::list<FileDescriptor> files_;
  TensorTable tensors_;
  std::optional<Adapter> adapter_;
};

}  // namespace pith::checkpoint

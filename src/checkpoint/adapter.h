#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "checkpoint/stored_tensor.h"

namespace pith::checkpoint {

/// What adapter_config.json says about merging a LoRA adapter.
class AdapterSettings {
 public:
  /// A setting that pith does not implement is an error that names it.
  explicit AdapterSettings(const std::filesystem::path& file);

  /// The factor of a module's update.
  float scale(const std::string& module, std::uint64_t rank) const;

 private:
  struct Alpha {
    std::function<bool(const std::string& module)> applies_to;
    double value;
  };

  /// The first that applies counts, and the last applies to every module.
  std::vector<Alpha> alphas_;
  bool rank_stabilized_;
};

/// A LoRA adapter as PEFT saves it (Hu et al., 2021): some matrices W of its base model become
/// W + scale B A, and other tensors are replaced whole.
class Adapter {
 public:
  /// Puts the replacements among `own` into `base`, and notes which of its tensors have updates.
  /// A tensor that has no place in the base model is an error.
  Adapter(const AdapterSettings& settings, const TensorTable& own, TensorTable& base);

  /// Adds the update, if there is one, to the values of the base model's tensor `name`.
  void update(std::string_view name, float* values) const;

  /// The rows of its embedding, if it brings one. Training may have added tokens.
  std::optional<std::uint64_t> vocabulary() const { return vocabulary_; }

 private:
  struct Update {
    StoredTensor down;  // A: rank x inputs
    StoredTensor up;    // B: outputs x rank
    float scale;
    /// The matrix is inputs x outputs.
    bool transposed;
  };

  void add_update(const AdapterSettings& settings, const std::string& module, bool embedding,
                  const TensorTable& own, TensorTable& base);
  void replace(const std::string& name, const StoredTensor& tensor, TensorTable& base);

  std::map<std::string, Update, std::less<>> updates_;
  std::optional<std::uint64_t> vocabulary_;
};

}  // namespace pith::checkpoint

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "pith/model_source.h"

namespace pith::hub {

/// The files of one model: a folder, or one commit on the hub, fetched as they are asked for.
class ModelFiles {
 public:
  explicit ModelFiles(const ModelSource& source);
  ~ModelFiles();

  /// The local path of a whole, verified file, or nothing if the model has no such file.
  std::optional<std::filesystem::path> find(std::string_view file);
  /// As find(), but a missing file is an error.
  std::filesystem::path require(std::string_view file);

  /// The hub name or the folder, as given.
  const std::string& name() const;
  /// The commit that all files come from; empty for a folder.
  const std::string& commit() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pith::hub

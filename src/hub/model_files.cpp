#include "hub/model_files.h"

#include <fmt/core.h>

#include "base/files.h"
#include "hub/environment.h"
#include "hub/names.h"

namespace pith::hub {

struct ModelFiles::State {
  std::string name;
  std::string commit;
  std::string key;
  std::filesystem::path folder;
};

ModelFiles::ModelFiles(const ModelSource& source) : state_(std::make_unique<State>()) {
  state_->name = source.name;
  if (std::filesystem::is_directory(source.name)) {
    state_->folder = std::filesystem::canonical(source.name);
    state_->key = fmt::format("folder--{}-{:016x}", state_->folder.filename().string(),
                              std::filesystem::hash_value(state_->folder));
    return;
  }
  if (!is_model_name(source.name)) throw Error(source.name + ": no such folder");
  state_->key = "models--" + source.name;
  if (const auto slash = state_->key.find('/'); slash != std::string::npos) {
    state_->key.replace(slash, 1, "--");
  }
  const auto repository = hub_cache_folder() / state_->key;
  state_->commit = is_commit(source.revision) ? source.revision
                                              : read_file(repository / "refs" / source.revision);
  state_->folder = repository / "snapshots" / state_->commit;
}

ModelFiles::~ModelFiles() = default;

std::optional<std::filesystem::path> ModelFiles::find(std::string_view file) {
  if (!is_inner_path(file) || !std::filesystem::exists(state_->folder / file)) return std::nullopt;
  return state_->folder / file;
}

std::filesystem::path ModelFiles::require(std::string_view file) {
  return require_any({file});
}

std::filesystem::path ModelFiles::require_any(std::initializer_list<std::string_view> files) {
  for (const std::string_view file : files) {
    if (auto path = find(file)) return *path;
  }
  throw Error(fmt::format("{}: the model has no {}", name(), *files.begin()));
}

const std::string& ModelFiles::name() const {
  return state_->name;
}

const std::string& ModelFiles::commit() const {
  return state_->commit;
}

std::filesystem::path ModelFiles::packed_folder() const {
  return user_cache_folder() / "pith" / "packed" / state_->key;
}

}  // namespace pith::hub

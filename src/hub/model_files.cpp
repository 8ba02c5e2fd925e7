#include "hub/model_files.h"

#include <map>

#include <fmt/core.h>

#include "hub/download.h"
#include "hub/environment.h"
#include "hub/names.h"

namespace pith::hub {
namespace {

namespace fs = std::filesystem;

bool has_weights(const fs::path& snapshot) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(snapshot, ignored)) {
    const fs::path extension = entry.path().extension();
    if ((extension == ".safetensors" || extension == ".bin") && is_file(entry.path())) return true;
  }
  return false;
}

}  // namespace

struct ModelFiles::State {
  ModelSource source;
  bool refresh = false;
  fs::path folder{};
  // The rest is for a model from the hub.
  std::optional<Repository> repository{};
  std::string commit{};
  std::optional<Client> connection{};
  /// Whether each file that the hub was asked about exists.
  std::map<std::string, bool, std::less<>> asked{};
  /// Why the hub could not be asked. Once is enough to wait for that.
  std::optional<Error> failure{};

  bool at_hand(std::string_view file) const {
    if (!is_inner_path(file)) {
      throw Error(
          fmt::format("{}: the file name \"{}\" leads out of the model", source.name, file));
    }
    return is_file(folder / file);
  }

  Client& client(std::string_view file) {
    const std::string variable = offline_variable();
    if (source.offline || !variable.empty()) {
      const std::string problem =
          refresh          ? "cannot ask the hub"
          : commit.empty() ? fmt::format("it is neither a folder nor a cached model{}",
                                         source.revision == "main" ? "" : " at that revision")
                           : fmt::format("{} is not in the cache", file);
      throw Error(fmt::format("{}: {}, and pith is offline", source.name, problem),
                  source.offline ? "run once without `offline`" : "run once without " + variable);
    }
    if (!connection) connection.emplace(source.name);
    return *connection;
  }

  void fetch(const RemoteFile& file) {
    download(client(file.name), *repository, file, [&](std::uint64_t done) {
      if (source.on_download) source.on_download(file.name, done, file.size);
    });
    asked[file.name] = true;
  }

  /// Learns the revision's commit from the one file that every model has.
  void resolve() {
    const auto config = client("config.json").describe(source.revision, "config.json");
    if (!config) throw Error(source.name + ": the model has no config.json");
    commit = config->commit;
    fetch(*config);
    if (!repository->commit_of(source.revision)) repository->set_commit(source.revision, commit);
  }

  /// Whether the model has `file`, which is then in `folder`.
  bool obtain(std::string_view file, bool optional) {
    const bool present = at_hand(file);
    if (!repository || (present && !refresh)) return present;
    if (const auto known = asked.find(file); known != asked.end()) return known->second;
    if (!refresh && repository->known_missing(commit, file)) return false;

    // Another program may have cached a model without noting the files that it lacks. Such a
    // model runs without the hub, as it does in transformers.
    const bool can_do_without = optional && !refresh && has_weights(folder);
    std::optional<RemoteFile> remote;
    try {
      if (failure) throw Error(*failure);
      remote = client(file).describe(commit, file, can_do_without ? 1 : Client::usual_retries);
    } catch (const Error& error) {
      if (connection) failure = error;
      if (can_do_without) return false;
      throw;
    }
    if (remote) {
      fetch(*remote);
    } else {
      repository->mark_missing(commit, file);
      asked.emplace(file, false);
    }
    return remote.has_value();
  }
};

ModelFiles::ModelFiles(const ModelSource& source, Refresh refresh)
    : state_(std::make_unique<State>()) {
  state_->source = source;
  state_->refresh = refresh == Refresh::yes;
  if (is_folder_model(source.name)) {
    state_->folder = source.name;
    return;
  }
  if (!is_inner_path(source.revision)) {
    throw Error(fmt::format("found the revision \"{}\"", source.revision),
                "set `revision` to a branch, tag or commit");
  }
  const Repository& repository = state_->repository.emplace(source.name);
  if (const auto cached = repository.cached_commit(source.revision); cached && !state_->refresh) {
    state_->commit = *cached;
  } else {
    state_->resolve();
    if (!state_->refresh) adopt();
  }
  state_->folder = repository.snapshot(state_->commit);
}

ModelFiles::~ModelFiles() = default;

std::optional<fs::path> ModelFiles::find(std::string_view file) {
  if (!state_->obtain(file, true)) return std::nullopt;
  return folder() / file;
}

fs::path ModelFiles::require(std::string_view file) {
  return require_any({file});
}

std::optional<fs::path> ModelFiles::find_any(std::initializer_list<std::string_view> files) {
  for (const bool only_at_hand : {true, false}) {
    for (const std::string_view file : files) {
      if (only_at_hand && !state_->at_hand(file)) continue;
      if (state_->obtain(file, false)) return folder() / file;
    }
  }
  return std::nullopt;
}

fs::path ModelFiles::require_any(std::initializer_list<std::string_view> files) {
  if (const auto path = find_any(files)) return *path;
  std::string names;
  for (const std::string_view file : files) names.append(names.empty() ? "" : " or ").append(file);
  throw Error(fmt::format("{}: the model has no {}", name(), names));
}

void ModelFiles::adopt() const {
  if (state_->repository) state_->repository->set_commit(state_->source.revision, commit());
}

const std::string& ModelFiles::name() const {
  return state_->source.name;
}

const std::string& ModelFiles::commit() const {
  return state_->commit;
}

const fs::path& ModelFiles::folder() const {
  return state_->folder;
}

fs::path ModelFiles::packed_folder() const {
  return packed_root() / cache_key(name());
}

}  // namespace pith::hub

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// What is on the disk, and freeing it.

namespace pith::hub {

struct StoredFile {
  /// Relative to the folder that was listed.
  std::string name;
  std::uint64_t size = 0;
};

struct StoredModel {
  /// Its name on the hub, or the cache key of a folder's packed weights.
  std::string name;
  /// The commit of its main branch, if that is cached.
  std::string commit{};
  std::uint64_t size = 0;
  std::uint64_t packed_size = 0;
  /// A download has begun and not ended.
  bool unfinished = false;
};

/// The files under a folder, by name, without hidden ones.
std::vector<StoredFile> list_files(const std::filesystem::path& folder);
/// The bytes under a folder. A file with several links counts once.
std::uint64_t folder_size(const std::filesystem::path& folder);

/// Every model in the hub's cache or with packed weights, by name.
std::vector<StoredModel> list_models();

/// Removes a model's packed weights, and every revision of it from the hub's cache. A user's own
/// folder stays. Each returns the bytes freed.
std::uint64_t remove_model(const std::string& model);
std::uint64_t remove_packed(const std::string& model);
std::uint64_t remove_all_packed();

}  // namespace pith::hub

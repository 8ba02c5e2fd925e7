#include "records/folder.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "pith/error.h"

namespace pith::records {
namespace {

namespace fs = std::filesystem;

bool is_clutter(const std::string& name) {
  return name.starts_with('.') || name.ends_with('~') || name.starts_with("~$") ||
         name.ends_with(".partial") || name == "Thumbs.db" || name == "desktop.ini" ||
         name == "__MACOSX";
}

}  // namespace

Error special_file_error() {
  return Error("this is a pipe, a socket or a device", "name it by itself to read it");
}

std::vector<std::string> list_files(const std::string& folder) {
  std::vector<std::string> files;
  std::set<fs::path> listed;
  // By the number of links on the way, so that a folder with several names gets its plainest.
  std::set<std::pair<int, fs::path>> waiting = {{0, folder}};
  while (!waiting.empty()) {
    const auto [links, path] = waiting.extract(waiting.begin()).value();
    std::error_code failure;
    const fs::path real = fs::canonical(path, failure);
    if (!failure && !listed.insert(real).second) continue;
    for (fs::directory_iterator entry(path, failure); !failure && entry != fs::end(entry);
         entry.increment(failure)) {
      if (is_clutter(entry->path().filename().string())) continue;
      std::error_code unknown;
      if (entry->is_directory(unknown)) {
        waiting.emplace(links + (entry->is_symlink(unknown) ? 1 : 0), entry->path());
      } else {
        files.push_back(entry->path().string());
      }
    }
    if (!failure) continue;
    if (path == folder) throw Error(fmt::format("{}: cannot list: {}", folder, failure.message()));
    files.push_back(path.string());
  }
  if (files.empty()) throw Error(fmt::format("{}: the folder holds no files", folder));
  std::ranges::sort(files);
  return files;
}

}  // namespace pith::records

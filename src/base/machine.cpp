#include "base/machine.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <sys/resource.h>
#include <unistd.h>

#ifdef __linux__
#include <sched.h>
#endif

namespace pith {
namespace {

/// The folders of this process's group and its ancestors, in version 2 of cgroups. All their limits
/// bind.
std::vector<std::string> own_cgroups() {
  std::vector<std::string> folders;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::string group = line.substr(3) + "/"; !group.empty();) {
      group.resize(group.rfind('/'));
      folders.push_back("/sys/fs/cgroup" + group);
    }
  }
  return folders;
}

/// Cores allowed by the files that hold a quota and its period; 0 for no limit.
int quota_cores(const std::string& quota_file, const std::string& period_file) {
  std::ifstream quota_stream(quota_file);
  long quota = 0;
  long period = 0;
  if (!(quota_stream >> quota) || quota <= 0) return 0;
  if (!(quota_stream >> period)) std::ifstream(period_file) >> period;
  return period > 0 ? static_cast<int>((quota + period - 1) / period) : 0;
}

int limit_by_cgroups(int cores) {
  const auto apply = [&cores](int quota) { cores = quota > 0 ? std::min(cores, quota) : cores; };
  apply(quota_cores("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
  for (const std::string& group : own_cgroups()) apply(quota_cores(group + "/cpu.max", ""));
  return cores;
}

/// The number after the word `key` in a file, or with no key its first.
std::optional<std::size_t> number_in(const std::string& file, const std::string& key = {}) {
  std::ifstream words(file);
  for (std::string word; word != key && words >> word;) continue;
  std::size_t number = 0;
  return words >> number ? std::optional(number) : std::nullopt;
}

}  // namespace

int available_threads() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return limit_by_cgroups(CPU_COUNT(&allowed));
  }
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::size_t available_memory() {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const auto kilobytes = number_in("/proc/meminfo", "MemAvailable:");
  std::size_t bytes = kilobytes ? *kilobytes * 1024 : ::sysconf(_SC_PHYS_PAGES) * page;
  const auto apply = [&bytes](std::optional<std::size_t> limit, std::optional<std::size_t> used) {
    if (limit) bytes = std::min(bytes, *limit - std::min(*limit, used.value_or(0)));
  };
  // A group's cached files give way, so only its anonymous memory counts as used.
  apply(number_in("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
        number_in("/sys/fs/cgroup/memory/memory.stat", "total_rss"));
  for (const std::string& group : own_cgroups()) {
    apply(number_in(group + "/memory.max"), number_in(group + "/memory.stat", "anon"));
  }
  if (rlimit space{}; ::getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
    apply(space.rlim_cur, number_in("/proc/self/statm").value_or(0) * page);
  }
  return bytes;
}

}  // namespace pith

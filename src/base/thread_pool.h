#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace pith {

/// Threads that spin briefly between jobs and then sleep. A job never waits for a thread that
/// has taken no task, so a pool stays fast beside other processes. One caller at a time.
class ThreadPool {
 public:
  /// `threads` counts the caller; 0 means available_threads(). They start with the first job
  /// of several tasks.
  explicit ThreadPool(int threads = 0);
  ~ThreadPool();

  int size() const { return size_; }

  /// Calls `task(index, thread)` for each index below `count`, with `thread` below size(), and
  /// returns when all are done. Rethrows the exception of the lowest index that threw.
  template <typename Task>
  void run(std::size_t count, const Task& task) {
    if (count <= 1 || size_ == 1) {
      for (std::size_t index = 0; index < count; ++index) task(index, 0);
      return;
    }
    share(count, &task, [](const void* context, std::size_t index, int thread) {
      (*static_cast<const Task*>(context))(index, thread);
    });
  }

 private:
  using Call = void (*)(const void*, std::size_t, int);

  void share(std::size_t count, const void* context, Call call);
  void take_tasks(int thread);
  void serve(int thread);

  int size_;
  std::vector<std::thread> workers_;

  // The job. It is read only by a thread that holds one of its tasks.
  Call call_ = nullptr;
  const void* context_ = nullptr;
  std::int32_t count_ = 0;

  alignas(64) std::atomic<std::int32_t> untaken_{0};  // Negative: the pool is closing.
  alignas(64) std::atomic<std::int32_t> unfinished_{0};

  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::size_t failure_index_ = 0;
};

}  // namespace pith

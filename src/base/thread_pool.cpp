#include "base/thread_pool.h"

#include <chrono>
#include <utility>

#include "base/machine.h"

namespace pith {
namespace {

/// Returns once `value` differs from `old`. It yields while it spins, so that the wait costs
/// little when another process wants the core.
void await_change(const std::atomic<std::int32_t>& value, std::int32_t old) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::microseconds(500);
  do {
    for (int spin = 0; spin < 64; ++spin) {
      if (value.load(std::memory_order_acquire) != old) return;
#if defined(__x86_64__)
      __builtin_ia32_pause();
#endif
    }
    std::this_thread::yield();
  } while (Clock::now() < deadline);
  value.wait(old);
}

}  // namespace

ThreadPool::ThreadPool(int threads) : size_(threads > 0 ? threads : available_threads()) {}

ThreadPool::~ThreadPool() {
  untaken_ = -1;
  untaken_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::share(std::size_t count, const void* context, Call call) {
  while (static_cast<int>(workers_.size()) + 1 < size_) {
    workers_.emplace_back(&ThreadPool::serve, this, static_cast<int>(workers_.size()) + 1);
  }
  call_ = call;
  context_ = context;
  count_ = static_cast<std::int32_t>(count);
  unfinished_.store(count_, std::memory_order_relaxed);
  untaken_ = count_;
  untaken_.notify_all();
  take_tasks(0);
  while (const std::int32_t left = unfinished_.load(std::memory_order_acquire)) {
    await_change(unfinished_, left);
  }
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::take_tasks(int thread) {
  std::int32_t finished = 0;
  std::int32_t left = untaken_.load(std::memory_order_relaxed);
  while (left > 0) {
    if (!untaken_.compare_exchange_weak(left, left - 1, std::memory_order_acquire)) continue;
    const auto index = static_cast<std::size_t>(count_ - left);
    try {
      call_(context_, index, thread);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex_);
      if (!failure_ || index < failure_index_) {
        failure_ = std::current_exception();
        failure_index_ = index;
      }
    }
    ++finished;
    left = untaken_.load(std::memory_order_relaxed);
  }
  if (finished > 0 && unfinished_.fetch_sub(finished) == finished) unfinished_.notify_all();
}

void ThreadPool::serve(int thread) {
  while (untaken_.load() >= 0) {
    take_tasks(thread);
    await_change(untaken_, 0);
  }
}

}  // namespace pith

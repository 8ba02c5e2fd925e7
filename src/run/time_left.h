#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "pith/listener.h"

namespace pith::run {

/// The progress line of a run whose items take long: the share that is done and the time left.
class TimeLeft {
 public:
  /// The files' sizes tell how many items are still to be read.
  TimeLeft(const std::vector<std::string>& files, Listener& listener);

  /// `passed_over` is all the input so far that needs no work.
  void add_item(std::size_t bytes, std::size_t passed_over = 0);
  /// `done` counts items, in part too.
  void show(double done);

 private:
  using Clock = std::chrono::steady_clock;

  Listener& listener_;
  std::uintmax_t total_bytes_ = 0;  // 0 if some input is a pipe or is compressed.
  std::uintmax_t read_bytes_ = 0;
  std::uintmax_t passed_over_ = 0;
  std::size_t items_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_;
};

}  // namespace pith::run

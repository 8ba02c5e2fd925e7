#include "run/time_left.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "records/compression.h"
#include "report/numbers.h"

namespace pith::run {

TimeLeft::TimeLeft(const std::vector<std::string>& files, Listener& listener)
    : listener_(listener) {
  for (const std::string& file : files) {
    std::error_code unknown;
    total_bytes_ += std::filesystem::file_size(file == "-" ? "/dev/stdin" : file, unknown);
    if (!unknown && records::compression_of_path(file) == nullptr) continue;
    total_bytes_ = 0;
    break;
  }
}

void TimeLeft::add_item(std::size_t bytes, std::size_t passed_over) {
  passed_over_ = std::min<std::uintmax_t>(passed_over, total_bytes_);
  // Time spent waiting for the first input says nothing about the rest.
  if (items_++ == 0) start_ = Clock::now();
  read_bytes_ += bytes;
}

void TimeLeft::show(double done) {
  const Clock::time_point now = Clock::now();
  if (now < next_ || done <= 0) return;
  next_ = now + std::chrono::milliseconds(200);
  const double unread =
      static_cast<double>(total_bytes_ - passed_over_) / static_cast<double>(read_bytes_ + 1);
  const double share = std::min(done / (static_cast<double>(items_) * std::max(unread, 1.0)), 1.0);
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  const std::string left = report::duration(elapsed * (1 - share) / share);
  if (total_bytes_ == 0 && items_ > 1) {
    listener_.progress(fmt::format("summarizing: {:.0f} of {} read so far, about {} left for those",
                                   std::floor(done), items_, left));
  } else {
    listener_.progress(fmt::format("summarizing: {:.0f}%, about {} left", 100 * share, left));
  }
}

}  // namespace pith::run

#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

#include "summarize/writer.h"

namespace pith::summarizing {

/// Passes that do not depend on each other. They are made as the scheduler has room for them, so
/// that a book takes no more of it than a report.
struct Round {
  std::size_t size = 0;
  std::function<Pass(std::size_t index)> pass;
  /// Called for each pass, in any order.
  std::function<void(std::size_t index, Written)> on_written;
  /// Called once no pass is under way: after the last, or after the first error.
  std::function<void(const std::optional<Error>&)> on_end;
  /// Gets the share that is done.
  std::function<void(double)> on_progress{};
};

void run_round(Writer& writer, Round round);

}  // namespace pith::summarizing

#pragma once

namespace pith::cli {

/// While one lives, Ctrl-C, SIGTERM and SIGHUP wait, so that they cannot cut a record short. They
/// still end the process in the usual way. For one thread, and never around a write that may block.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

/// What standard error is told if one of those signals ends the run: a line that outlives it, or
/// null for nothing.
void set_parting_line(const char* line);

}  // namespace pith::cli

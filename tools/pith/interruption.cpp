#include "interruption.h"

#include <atomic>
#include <csignal>
#include <cstring>

#include <unistd.h>

namespace pith::cli {
namespace {

// Or else the number of the signal that ends the run.
constexpr int idle = 0;
constexpr int writing = -1;

std::atomic<int> state = idle;
std::atomic<const char*> parting_line = nullptr;

[[noreturn]] void end_by(int signal) {
  if (const char* line = parting_line.exchange(nullptr)) {
    [[maybe_unused]] const ssize_t count = ::write(STDERR_FILENO, line, std::strlen(line));
  }
  std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
  std::raise(signal);
  ::_exit(128 + signal);  // A container's first process outlives a signal.
}

void on_signal(int signal) {
  if (state.exchange(signal) == idle) end_by(signal);
}

bool catch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, or in the background, one may be meant to be ignored.
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return true;
}

}  // namespace

Uninterrupted::Uninterrupted() {
  [[maybe_unused]] static const bool caught = catch_signals();
  // Another thread may be on its way to end the process.
  if (int expected = idle; !state.compare_exchange_strong(expected, writing)) end_by(expected);
}

Uninterrupted::~Uninterrupted() {
  if (int expected = writing; !state.compare_exchange_strong(expected, idle)) end_by(expected);
}

void set_parting_line(const char* line) {
  parting_line = line;
}

}  // namespace pith::cli

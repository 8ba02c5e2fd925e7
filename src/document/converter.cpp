#include "document/converter.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <future>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/limits.h"
#include "base/scratch_file.h"

extern char** environ;  // NOLINT(readability-redundant-declaration)

namespace pith::document {
namespace {

/// Standard input, output and error.
using Streams = std::array<FileDescriptor, 3>;

std::string read_back(const FileDescriptor& file, std::size_t limit) {
  std::string bytes(std::min(file.size(), limit), '\0');
  file.read_at(0, bytes.data(), bytes.size());
  return bytes;
}

/// A long book takes seconds, but some damaged files keep a converter busy for ever.
long seconds_allowed(const Converter& converter, std::size_t bytes) {
  const std::string given = environment_variable(converter.timeout_variable);
  if (given.empty()) return 60 + 10 * static_cast<long>(bytes / mebibyte);
  const long seconds = std::atol(given.c_str());
  if (seconds <= 0) {
    throw Error(fmt::format("{} is \"{}\"; expected a number of seconds",
                            converter.timeout_variable, given));
  }
  return seconds;
}

/// Ends the child if it takes too long or writes too much. Returns its wait status.
int supervise(const Converter& converter, pid_t child, const Streams& streams, long seconds) {
  // The child is left unreaped, so that its number cannot pass to another process before a kill.
  const std::future<void> ended = std::async(std::launch::async, [child] {
    siginfo_t information;
    while (::waitid(P_PID, child, &information, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
    }
  });
  const auto wrote_too_much = [&] {
    return streams[1].size() + streams[2].size() > converter.max_output_bytes;
  };
  // Ticks are counted, since the clock also runs while a job is suspended.
  long tenths = 0;
  while (ended.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout) {
    if (++tenths / 10 >= seconds || wrote_too_much()) ::kill(child, SIGKILL);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  if (wrote_too_much()) {
    throw Error(fmt::format("the output of {} is larger than the limit of {} MiB",
                            converter.program, converter.max_output_bytes / mebibyte),
                "split the document");
  }
  if (status != 0 && tenths / 10 >= seconds) {
    throw Error(
        fmt::format("{} took over {} s, so the file may be damaged", converter.program, seconds),
        fmt::format("to wait longer, set {} to a number of seconds", converter.timeout_variable));
  }
  return status;
}

}  // namespace

Conversion convert(const Converter& converter, const std::vector<std::string>& arguments,
                   std::string_view input, std::string_view what) {
  const long seconds = seconds_allowed(converter, input.size());
  const Streams streams = {make_scratch_file(), make_scratch_file(), make_scratch_file()};
  streams[0].write(input);
  rewind(streams[0]);
  std::vector<const char*> words = {converter.program};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    posix_spawn_file_actions_adddup2(&actions, streams[stream].get(), stream);
  }
  pid_t child = 0;
  const int failure = ::posix_spawnp(&child, converter.program, &actions, nullptr,
                                     const_cast<char* const*>(words.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw Error(fmt::format("{} needs {}, which cannot be run: {}", what, converter.program,
                            std::strerror(failure)),
                fmt::format("install {}", converter.package));
  }
  const bool succeeded = supervise(converter, child, streams, seconds) == 0;
  return {succeeded, read_back(streams[1], succeeded ? converter.max_output_bytes : 0),
          read_back(streams[2], converter.max_output_bytes)};
}

}  // namespace pith::document

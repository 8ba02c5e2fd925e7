#include "fuzz/target.h"

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <stdexcept>

#include <sys/time.h>

#include "pith/error.h"

namespace pith::fuzz {
namespace {

std::map<std::string, Function>& registry() {
  static std::map<std::string, Function> functions;
  return functions;
}

}  // namespace

Target::Target(const char* name, Function function) {
  registry()[name] = function;
}

const std::map<std::string, Function>& targets() {
  return registry();
}

bool accepts(Function function, std::string_view input) {
  try {
    function(input);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("not true: ") + promise);
}

}  // namespace pith::fuzz

// libFuzzer's own limits go by the wall clock, which says little on a busy machine. These go by
// processor time: a run ends after $PITH_FUZZ_SECONDS, and an input that takes ten is a finding.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const long seconds = [] {
    std::signal(SIGPROF, [](int) { std::abort(); });
    const char* given = std::getenv("PITH_FUZZ_SECONDS");
    return given == nullptr ? 0 : std::atol(given);
  }();
  const itimerval patience{{0, 0}, {10, 0}};
  ::setitimer(ITIMER_PROF, &patience, nullptr);
  pith::fuzz::accepts(pith::fuzz::targets().begin()->second,
                      {reinterpret_cast<const char*>(data), size});
  if (seconds > 0 && std::clock() / CLOCKS_PER_SEC >= seconds) std::raise(SIGUSR1);
  return 0;
}

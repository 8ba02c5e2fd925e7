// Times reading alone: bench_read FILE... parses every document or record in each file.

#include <algorithm>
#include <chrono>
#include <exception>
#include <filesystem>

#include <fmt/core.h>

#include "io/reader.h"

namespace {

std::size_t read_all(const std::string& path) {
  std::size_t count = 0;
  pith::io::Reader reader({path}, {});
  while (const auto record = reader.next()) {
    const bool whole = record->kind() == pith::io::Record::Kind::document;
    count += whole ? record->documents().front().blocks.size()
                   : record->texts(pith::io::Role::document).size();
  }
  return count;
}

}  // namespace

int main(int argc, char** argv) try {
  for (int index = 1; index < argc; ++index) {
    double best = 1e9;
    std::size_t count = 0;
    for (int round = 0; round < 3; ++round) {
      const auto start = std::chrono::steady_clock::now();
      count = read_all(argv[index]);
      best = std::min(
          best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    fmt::print("{}\t{}\t{}\t{}\n", argv[index], std::filesystem::file_size(argv[index]), count,
               best);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}

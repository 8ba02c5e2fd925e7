#include "checkpoint/safetensors.h"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "checkpoint/json.h"

namespace pith::checkpoint {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t max_header_bytes = 100'000'000;

Error damaged(const FileDescriptor& file, std::string_view problem) {
  return Error(fmt::format("{}: not a whole safetensors file: {}", file.path().string(), problem),
               "copy it again, or for a hub model run \"pith models pull\"");
}

std::string read_header(const FileDescriptor& file) {
  std::array<char, 8> start{};
  if (file.size() < start.size()) throw damaged(file, "it is too short for a header");
  file.read_at(0, start.data(), start.size());
  if (std::string_view(start.data(), start.size()) == "version ") {
    throw Error(file.path().string() + ": this is a Git LFS pointer, not the weights",
                "run \"git lfs pull\" in its folder");
  }
  const auto length = std::bit_cast<std::uint64_t>(start);
  if (length > std::min<std::uint64_t>(max_header_bytes, file.size() - start.size())) {
    throw damaged(file, fmt::format("its header claims {} of {} bytes", length, file.size()));
  }
  std::string header(length, '\0');
  file.read_at(start.size(), header.data(), length);
  return header;
}

}  // namespace

TensorTable read_safetensors(const FileDescriptor& file) {
  const std::string header = read_header(file);
  const nlohmann::json entries = parse_object(header, file.path().string() + ": damaged header");
  const std::uint64_t start = sizeof(std::uint64_t) + header.size();
  TensorTable tensors;
  std::vector<std::array<std::uint64_t, 2>> ranges;
  for (const auto& [name, entry] : entries.items()) {
    if (name == "__metadata__") continue;
    try {
      const auto [begin, end] = ranges.emplace_back(entry.at("data_offsets"));
      tensors[name] = {&file, entry.at("dtype"), entry.at("shape"), start + begin, end - begin};
    } catch (const nlohmann::json::exception&) {
      throw damaged(file, fmt::format("\"{}\" lacks a valid dtype, shape or data_offsets", name));
    }
  }
  std::sort(ranges.begin(), ranges.end());
  std::uint64_t covered = 0;
  for (const auto& [begin, end] : ranges) {
    if (begin != covered || end < begin) throw damaged(file, "its tensors overlap or leave gaps");
    covered = end;
  }
  if (covered != file.size() - start) {
    throw damaged(file, fmt::format("it has {} bytes of tensors where its header lists {}",
                                    file.size() - start, covered));
  }
  return tensors;
}

}  // namespace pith::checkpoint

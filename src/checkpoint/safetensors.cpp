#include "checkpoint/safetensors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include <fmt/format.h>

#include "checkpoint/json.h"

namespace pith::checkpoint {
namespace {

using nlohmann::json;

/// Room for 60,000 tensors.
constexpr std::uint64_t max_header_bytes = 8'000'000;

Error damaged(const FileDescriptor& file, std::string_view problem) {
  return damaged_file(file, "safetensors", problem);
}

std::string read_header(const FileDescriptor& file) {
  std::array<char, 8> start{};
  if (file.size() < start.size()) throw damaged(file, "it is too short for a header");
  file.read_at(0, start.data(), start.size());
  refuse_lfs_pointer(file, {start.data(), start.size()});
  const auto length = std::bit_cast<std::uint64_t>(start);
  if (length > std::min<std::uint64_t>(max_header_bytes, file.size() - start.size())) {
    throw damaged(file, fmt::format("its header claims {} of {} bytes", length, file.size()));
  }
  std::string header(length, '\0');
  file.read_at(start.size(), header.data(), length);
  return header;
}

std::optional<Shape> counts_at(const json& entry, const char* key) {
  const auto list = entry.find(key);
  const auto is_count = [](const json& item) { return item.is_number_unsigned(); };
  if (list == entry.end() || !list->is_array() || list->size() > 64 ||
      !std::all_of(list->begin(), list->end(), is_count)) {
    return std::nullopt;
  }
  return list->get<Shape>();
}

std::optional<std::string> type_of(const json& entry) {
  const auto type = entry.find("dtype");
  if (type == entry.end() || !type->is_string()) return std::nullopt;
  const auto& name = type->get_ref<const std::string&>();
  return quoted_name(name) == '"' + name + '"' ? std::optional(name) : std::nullopt;
}

}  // namespace

TensorTable read_safetensors(const FileDescriptor& file) {
  const std::string header = read_header(file);
  const json entries = parse_object(header, file.path().string() + ": damaged header");
  const std::uint64_t start = sizeof(std::uint64_t) + header.size();
  TensorTable tensors;
  std::vector<std::array<std::uint64_t, 2>> ranges;
  for (const auto& item : entries.items()) {
    if (item.key() == "__metadata__") continue;
    const std::optional<std::string> type = type_of(item.value());
    const std::optional<Shape> shape = counts_at(item.value(), "shape");
    const std::optional<Shape> offsets = counts_at(item.value(), "data_offsets");
    if (!type || !shape || !offsets || offsets->size() != 2) {
      throw damaged(file, quoted_name(item.key()) + " lacks a valid dtype, shape or data_offsets");
    }
    const auto [begin, end] = ranges.emplace_back(std::array{offsets->front(), offsets->back()});
    tensors[item.key()] = {&file, *type, *shape, start + begin, end - begin};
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

std::string_view bytes_of(std::span<const float> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

TensorToWrite copied_from(const Tensors& tensors, const std::string& name, const Shape& shape) {
  return {name, shape, [&tensors, name, shape](std::vector<float>& scratch) {
            scratch.resize(count_values(shape));
            tensors.read(name, shape, scratch.data());
            return bytes_of(scratch);
          }};
}

void write_safetensors(const std::filesystem::path& path, std::span<const TensorToWrite> tensors) {
  json entries{{"__metadata__", {{"format", "pt"}}}};  // transformers 4 insists on it.
  std::uint64_t begin = 0;
  for (const TensorToWrite& tensor : tensors) {
    const std::uint64_t end = begin + count_values(tensor.shape) * (tensor.type == "U8" ? 1 : 4);
    entries[tensor.name] = {
        {"dtype", tensor.type}, {"shape", tensor.shape}, {"data_offsets", {begin, end}}};
    begin = end;
  }
  std::string header = entries.dump();
  header.append(7 - (header.size() + 7) % 8, ' ');
  const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{header.size()});
  AtomicFile file(path);
  file.write({length.data(), length.size()});
  file.write(header);
  std::vector<float> scratch;
  for (const TensorToWrite& tensor : tensors) file.write(tensor.bytes(scratch));
  file.commit();
}

}  // namespace pith::checkpoint

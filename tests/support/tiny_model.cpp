#include "support/tiny_model.h"

#include <cstring>

#include <fcntl.h>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "checkpoint/safetensors.h"

namespace pith::test {

TinyModel::TinyModel(std::string_view name) : cache_variable_("XDG_CACHE_HOME", cache()) {
  std::filesystem::copy(source_path("tests/fixtures/models") / name, path());
}

Model TinyModel::load(Precision precision, int threads) const {
  return Model({{.name = path()}, precision, threads});
}

void TinyModel::patch(std::string_view file, std::string_view changes) const {
  auto json = nlohmann::json::parse(read_file(path() / file));
  json.merge_patch(nlohmann::json::parse(changes));
  write_file(path() / file, json.dump());
}

void TinyModel::replace(std::string_view file, std::string_view from, std::string_view to) const {
  std::string bytes = read_file(path() / file);
  write_file(path() / file, bytes.replace(bytes.find(from), from.size(), to));
}

void TinyModel::rename(const std::string& tensor, const std::string& name) const {
  replace("model.safetensors", '"' + tensor + '"', '"' + name + '"');
  std::string bytes = read_file(path() / "model.safetensors");
  *reinterpret_cast<std::uint64_t*>(bytes.data()) += name.size() - tensor.size();  // Of the header.
  write_file(path() / "model.safetensors", bytes);
}

void TinyModel::scale(std::string_view tensor, bool column, std::size_t index, float factor) const {
  const std::filesystem::path file = path() / "model.safetensors";
  const auto stored = checkpoint::read_safetensors({file, O_RDONLY}).at(std::string(tensor));
  std::string bytes = read_file(file);
  const std::size_t columns = stored.shape.back();
  for (std::size_t at = 0; at < stored.bytes / sizeof(float); ++at) {
    if ((column ? at % columns : at / columns) != index) continue;
    char* place = &bytes[stored.offset + at * sizeof(float)];
    float value = 0;
    std::memcpy(&value, place, sizeof value);
    value *= factor;
    std::memcpy(place, &value, sizeof value);
  }
  write_file(file, bytes);
}

}  // namespace pith::test

#include "train/run_folder.h"

#include <algorithm>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "base/fingerprint.h"
#include "checkpoint/json.h"
#include "checkpoint/safetensors.h"

namespace pith::training {
namespace {

namespace fs = std::filesystem;
using checkpoint::bytes_of;
using nlohmann::json;

constexpr const char* manifest_name = "training.json";
constexpr const char* format_name = "pith-training";
/// Of both files. Raise it with any change to them, or to the order of Weights::trained().
constexpr int format_version = 1;

void require_version(const json& stored, const fs::path& file) {
  if (stored.at("format") != format_name) throw Error(file.string() + ": pith did not write this");
  if (stored.at("version") == format_version) return;
  throw Error(fmt::format("{}: found version {:.20} of the format, but this pith reads version {}",
                          file.string(), stored.at("version").dump(), format_version),
              "use the pith that wrote it");
}

/// A file that a killed run was writing does not count.
bool holds_only(const fs::path& folder, std::initializer_list<fs::path> names) {
  return std::ranges::all_of(fs::directory_iterator(folder), [&](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return (name.starts_with(manifest_name) && name.ends_with(".partial")) ||
           std::ranges::count(names, entry.path().filename()) > 0;
  });
}

std::uint64_t checksum_of(const json& progress, std::span<const float> weights,
                          std::span<const float> moments) {
  return hash_of(bytes_of(moments), hash_of(bytes_of(weights), hash_of(progress.dump())));
}

}  // namespace

RunFolder::RunFolder(fs::path path, bool resume) : path_(std::move(path)) {
  const std::string elsewhere = "set `output` to a new or empty folder";
  std::error_code error;
  if (fs::exists(path_, error) && !fs::is_directory(path_, error)) {
    throw Error(path_.string() + " is not a folder", elsewhere);
  }
  is_new_ = fs::create_directories(path_, error);
  if (error) throw Error(fmt::format("{}: cannot create: {}", path_.string(), error.message()));
  if (::flock(lock_.emplace(path_, O_RDONLY).get(), LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK) {
    throw Error(path_.string() + ": another run is training there", elsewhere);
  }
  if (fs::exists(path_ / manifest_name)) {
    read_manifest();
  } else if (!holds_only(path_, {})) {
    throw Error(path_.string() + " holds other files", elsewhere);
  }
  if (result_ && !result_->scores.empty() && !resume) {
    throw Error(path_.string() + " holds a finished model", elsewhere);
  }
}

RunFolder::~RunFolder() {
  std::error_code not_empty;
  if (is_new_) fs::remove(path_, not_empty);
}

void RunFolder::read_manifest() {
  const fs::path file = path_ / manifest_name;
  try {
    const json manifest = checkpoint::parse_object(read_file(file), file.string());
    require_version(manifest, file);
    identity_ = manifest.at("settings").get<RunIdentity>();
    if (manifest.contains("result")) result_ = result_from(manifest.at("result"));
  } catch (const json::exception&) {
    throw Error(file.string() + ": it is damaged, or pith did not write it",
                "set `output` to a new or empty folder");
  }
}

void RunFolder::write_manifest() const {
  json manifest{{"format", format_name}, {"version", format_version}, {"settings", *identity_}};
  if (result_) manifest["result"] = as_json(*result_);
  write_file(path_ / manifest_name, manifest.dump(2) + '\n');
}

void RunFolder::claim(const RunIdentity& identity) {
  if (identity_ == identity) return;
  if (identity_ && !holds_only(path_, {manifest_name, log_path().filename(), "start"})) {
    const auto differing = std::ranges::mismatch(identity, *identity_).in1;
    const auto& [name, now] = differing == identity.end() ? *identity.rbegin() : *differing;
    throw Error(
        fmt::format("{} holds another run: its {} is {}, and not {}", path_.string(), name,
                    checkpoint::quoted_name((*identity_)[name]), checkpoint::quoted_name(now)),
        "give the same pairs and options to go on, or set `output` to another folder");
  }
  fs::remove_all(start_path());
  identity_ = identity;
  result_.reset();
  write_manifest();
}

void RunFolder::save_state(const Progress& progress, std::span<const float> weights,
                           std::span<const float> moments) const {
  json record{
      {"format", format_name}, {"version", format_version}, {"progress", as_json(progress)}};
  record["checksum"] = checksum_of(record["progress"], weights, moments);
  const std::string text = record.dump();
  const auto giving = [](std::string_view bytes) {
    return [bytes](std::vector<float>& /*scratch*/) { return bytes; };
  };
  const checkpoint::TensorToWrite tensors[] = {
      {"weights", {weights.size()}, giving(bytes_of(weights))},
      {"moments", {moments.size()}, giving(bytes_of(moments))},
      {"record", {text.size()}, giving(text), "U8"}};
  checkpoint::write_safetensors(state_path(), tensors);
}

std::optional<Progress> RunFolder::load_state(std::span<float> weights,
                                              std::span<float> moments) const {
  if (!fs::exists(state_path())) return std::nullopt;
  const FileDescriptor file(state_path(), O_RDONLY);
  const auto damaged = [&] {
    return Error(state_path().string() + ": the training state is damaged",
                 "remove that file to start the run again");
  };
  try {
    const checkpoint::TensorTable tensors = checkpoint::read_safetensors(file);
    const auto read = [&](const char* name, void* to, std::size_t bytes) {
      if (tensors.at(name).bytes != bytes) throw damaged();
      file.read_at(tensors.at(name).offset, static_cast<char*>(to), bytes);
    };
    std::string text(std::min<std::size_t>(tensors.at("record").bytes, 1 << 20), '\0');
    read("record", text.data(), text.size());
    const json record = checkpoint::parse_object(text, state_path().string());
    require_version(record, state_path());
    read("weights", weights.data(), weights.size_bytes());
    read("moments", moments.data(), moments.size_bytes());
    if (record.at("checksum") != checksum_of(record.at("progress"), weights, moments)) {
      throw damaged();
    }
    return progress_from(record.at("progress"));
  } catch (const json::exception&) {
    throw damaged();
  } catch (const std::out_of_range&) {
    throw damaged();
  }
}

void RunFolder::set_result(const TrainResult& result) {
  result_ = result;
  write_manifest();
  fs::remove(state_path());
  fs::remove_all(start_path());
}

}  // namespace pith::training

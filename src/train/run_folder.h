#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "base/files.h"
#include "train/progress.h"

namespace pith::training {

/// All that a run's weights depend on, by the option's name.
using RunIdentity = std::map<std::string, std::string>;

/// The output folder, as the record of a run: training.json says which run it is and how far it
/// came, and training_state.safetensors lets it go on. Each is replaced whole, or not at all.
class RunFolder {
 public:
  /// Makes the folder, and locks it. Throws if it holds anything but a run, or if it holds a
  /// finished one and `resume` is not set.
  RunFolder(std::filesystem::path path, bool resume);
  /// Removes a folder that it made, if nothing came into it.
  ~RunFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path log_path() const { return path_ / "log.jsonl"; }
  /// Where a new model's random start is kept, until its training ends.
  std::filesystem::path start_path() const { return path_ / "start"; }
  std::filesystem::path state_path() const { return path_ / "training_state.safetensors"; }

  /// Throws, and names the difference, if the folder holds the work of another run.
  void claim(const RunIdentity& identity);

  void save_state(const Progress& progress, std::span<const float> weights,
                  std::span<const float> moments) const;
  /// Fills the arrays, if a state was saved.
  std::optional<Progress> load_state(std::span<float> weights, std::span<float> moments) const;

  /// The result, once there are no more updates to make. It has scores once the run is finished.
  const std::optional<TrainResult>& result() const { return result_; }
  /// Also removes what only served to go on.
  void set_result(const TrainResult& result);

 private:
  void read_manifest();
  void write_manifest() const;

  std::filesystem::path path_;
  bool is_new_ = false;
  std::optional<FileDescriptor> lock_;
  std::optional<RunIdentity> identity_;
  std::optional<TrainResult> result_;
};

}  // namespace pith::training

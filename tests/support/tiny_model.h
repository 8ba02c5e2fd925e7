#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "pith/model.h"
#include "support/support.h"

namespace pith::test {

/// A copy of one of tests/fixtures/models, such as "t5", that a test may change. While
/// it lives, packed weights go to a cache folder of its own.
class TinyModel {
 public:
  explicit TinyModel(std::string_view name);

  std::filesystem::path path() const { return folder_.path() / "model"; }
  std::filesystem::path cache() const { return folder_.path() / "cache"; }
  Model load(Precision precision = Precision::exact, int threads = 2) const;

  /// Merges a JSON object into a file such as config.json. A null removes its key.
  void patch(std::string_view file, std::string_view changes) const;
  /// Replaces the first `from` in a file.
  void replace(std::string_view file, std::string_view from, std::string_view to) const;
  void rename(const std::string& tensor, const std::string& name) const;
  /// Multiplies the float32 values of one row, or one column, of a tensor.
  void scale(std::string_view tensor, bool column, std::size_t index, float factor) const;

 private:
  TemporaryFolder folder_;
  ScopedVariable cache_variable_;
};

}  // namespace pith::test

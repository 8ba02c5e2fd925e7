#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/thread_pool.h"
#include "checkpoint/weights.h"
#include "kernels/buffer.h"
#include "kernels/packed_matrix.h"

namespace pith::model {

/// A matrix to pack: tensors of [columns x depth] each, one after another.
struct MatrixRequest {
  struct Part {
    std::string tensor;
    int columns;

    bool operator==(const Part&) const = default;
  };

  int columns() const;
  checkpoint::Shape stored_shape(const Part& part) const;

  std::vector<Part> parts;
  int depth;
  /// The tensors are [depth x columns] instead.
  bool transposed;
  /// By default, the narrowest format that is exact.
  std::optional<kernels::Format> rounded_to;
  kernels::PackedMatrix* destination;
};

/// The memory behind a model's packed matrices. It maps them from `cache_file` if that is whole
/// and made from these very weights. Otherwise it packs them, and tries to leave that file.
class PackedWeights {
 public:
  PackedWeights(const checkpoint::Weights& weights, std::span<const MatrixRequest> requests,
                const std::filesystem::path& cache_file, ThreadPool& pool);

 private:
  std::optional<MappedFile> mapped_;
  std::vector<kernels::Buffer> packed_;
};

}  // namespace pith::model

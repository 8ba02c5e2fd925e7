#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "pith/error.h"
#include "pith/model_source.h"

namespace pith {

enum class Precision {
  exact,  ///< Float32 arithmetic: the answers that transformers gives.
  int8    ///< Faster and smaller; the wording may differ.
};

struct ModelOptions {
  ModelSource source{};
  Precision precision = Precision::exact;
  int threads = 0;  ///< 0: every core that the process may use. Results never depend on it.
  /// For mBART and mBART-50: a code such as "de" or "de_DE". By default the checkpoint's own.
  std::string source_language{};
  /// By default the checkpoint's own, or else the source's.
  std::string target_language{};
};

struct Engine;

/// A loaded checkpoint, downloaded if need be. It serves one call at a time.
class Model {
 public:
  explicit Model(const ModelOptions& options = {});
  Model(Model&&) noexcept;
  ~Model();

  const std::string& name() const;
  /// Empty for a folder.
  const std::string& commit() const;
  Precision precision() const;

  /// For pith's own use.
  Engine& engine() { return *engine_; }

 private:
  std::unique_ptr<Engine> engine_;
};

/// Any number of inputs, which share each pass over the weights. They are pulled as there is room,
/// and each gets one call of `on_result` or `on_error`, in input order.
template <typename Input, typename Result>
struct Batch {
  /// The next input, or nothing at the end.
  std::function<std::optional<Input>()> next;
  std::function<void(Result)> on_result;
  /// Without it, an input's error is thrown and ends the batch.
  std::function<void(const Error&)> on_error{};
  /// Whether `next` would return at once. Give it if `next` can wait, so that work goes on
  /// meanwhile.
  std::function<bool()> ready{};
};

/// The vector instructions in use, such as "avx512".
std::string_view vector_instructions();

}  // namespace pith

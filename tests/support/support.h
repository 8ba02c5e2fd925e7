#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pith::test {

/// A path in the repository, such as "tests/fixtures/t5".
std::filesystem::path source_path(std::string_view relative);

/// A path under $PITH_SHARED, such as "cases/worked.json". A test skips if there is none.
std::optional<std::filesystem::path> shared_path(std::string_view relative);

/// A new folder, removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  /// Writes a file, with any folders above it, and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

/// Sets an environment variable, or unsets it, for one scope.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  std::string name_;
  std::optional<std::string> before_;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Orders the caller's memory after that of earlier callers. A thread that serves a child process
/// calls it, because ThreadSanitizer cannot follow cause and effect through the child.
void synchronize_with_children();

/// Runs a bash command, in which `pith` is the program under test.
Outcome run_shell(std::string_view command, std::string_view input = {});

/// Runs the program under test.
Outcome run_pith(const std::vector<std::string>& arguments, std::string_view input = {});

/// The message of the pith::Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// The lines of `text`, without their line feeds.
std::vector<std::string> lines_of(std::string_view text);

}  // namespace pith::test

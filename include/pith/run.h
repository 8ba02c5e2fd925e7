#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pith/extract.h"
#include "pith/fit.h"
#include "pith/listener.h"
#include "pith/records.h"
#include "pith/summarize.h"
#include "pith/train.h"

// Whole runs, from files to an output, as the subcommands make them. A record that fails is told to
// the listener and counted, and the others go on. What stops a whole run throws an Error.

namespace pith {

/// Names for all the options that can change an answer, with their values. An earlier run's answers
/// are used only if it had the same. pith adds its version and the fingerprints of the models.
struct RunSettings {
  std::map<std::string, std::string> values{};
  /// Values that are a user's text, such as a query. Only their hashes are stored.
  std::map<std::string, std::string> texts{};
};

struct RunOptions {
  std::vector<std::string> files{};     ///< Files or folders. None, or "-", is standard input.
  std::optional<std::string> prompt{};  ///< The one document, in place of files.
  bool combine = false;                 ///< Makes one cluster of all that is not one already.
  InputOptions input{};
  OutputOptions output{};
  int threads = 0;  ///< 0: every core that the process may use.

  /// With these, a run to a file goes on where an interrupted one stopped.
  std::optional<RunSettings> settings{};
  /// Also keeps what a finished run did, and throws rather than start over. It needs `settings`.
  bool resume = false;
};

/// Numbers of records.
struct RunResult {
  std::size_t succeeded = 0;
  std::size_t failed = 0;
  std::size_t resumed = 0;  ///< Of those that succeeded, the ones that an earlier run had done.
};

struct ExtractRun {
  ExtractOptions options{};
  bool cite = false;  ///< Plain output names each sentence's source.
  bool gaps = false;  ///< Records also get `pith.masked`, the text with `mask` for each sentence.
  std::string mask = "<mask_1>";
};

struct SummarizeRun {
  ModelOptions model{};
  SummarizeOptions options{};
  std::string examples{};  ///< Records to read SummarizeOptions::examples from.
};

struct TrainRun {
  TrainOptions options{};
  std::string dev{};  ///< Records to score the model on.
};

RunResult run_extract(const RunOptions& run, const ExtractRun& extract = {},
                      Listener& listener = Listener::none());
RunResult run_summarize(const RunOptions& run, SummarizeRun summarize = {},
                        Listener& listener = Listener::none());
RunResult run_generate(const RunOptions& run, const ModelOptions& model,
                       GenerateOptions options = {}, Listener& listener = Listener::none());
/// Writes the weights to the output. It throws if any record is broken.
FitResult run_fit(const RunOptions& run, FitOptions options = {},
                  Listener& listener = Listener::none());
/// The output's path is the model's folder. It throws if any record is broken.
TrainResult run_train(const RunOptions& run, TrainRun train = {},
                      Listener& listener = Listener::none());

/// Writes to a file as a run does: whole, or not at all. An empty path is standard output.
void write_output(const std::string& path, std::string_view bytes);

/// Such as "0.2.0".
std::string_view version();

}  // namespace pith

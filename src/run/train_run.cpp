#include "pith/run.h"
#include "report/numbers.h"
#include "run/pairs.h"
#include "train/pairs.h"

namespace pith {
namespace {

PairReader reader_of(const std::vector<std::string>& files, const InputOptions& input,
                     Listener& listener) {
  const auto records = std::make_shared<RecordReader>(files, input);
  return [records, &listener, count = std::size_t{0}]() mutable {
    std::optional<TrainPair> pair;
    const auto take = [&](const Record& record) {
      TrainPair read{record.texts(FieldRole::document), record.texts(FieldRole::reference)};
      try {
        training::check_pair(read);
      } catch (const Error& error) {
        throw error.at(record.place());
      }
      pair = std::move(read);
    };
    run::take_pair(*records, take, "nothing was trained, because some input is broken", listener);
    if (++count % 20'000 == 0) listener.progress("reading: " + report::counted(count, "pair"));
    return pair;
  };
}

}  // namespace

TrainResult run_train(const RunOptions& run, TrainRun train, Listener& listener) {
  TrainOptions& options = train.options;
  if (!run.output.path.empty()) options.output = run.output.path;
  if (run.threads > 0) options.threads = run.threads;
  options.resume = options.resume || run.resume;
  const PairReader dev =
      train.dev.empty() ? PairReader() : reader_of({train.dev}, run.input, listener);
  return pith::train(reader_of(run.files, run.input, listener), options, dev, listener);
}

}  // namespace pith

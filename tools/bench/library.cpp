// Prints the seconds that a subcommand's library call takes, with the input in memory and the model
// loaded: bench_library SUBCOMMAND REPEATS FILE [MODEL]

#include <cstdio>
#include <exception>
#include <string>

#include "best_seconds.h"
#include "pith/fit.h"
#include "pith/records.h"
#include "pith/rouge.h"
#include "pith/summarize.h"

namespace {

using pith::FieldRole;
using pith::Record;

template <typename Input, typename Result>
pith::Batch<Input, Result> batch_of(const std::vector<Input>& inputs) {
  const auto next = [&inputs, at = std::size_t{0}]() mutable {
    return at < inputs.size() ? std::optional(inputs[at++]) : std::nullopt;
  };
  return {next, [](const Result&) {}};
}

struct Trial {
  int repeats;
  std::string path;
  std::string model;

  template <typename Convert>
  auto read(const Convert& convert) const {
    pith::RecordReader reader({path}, {});
    std::vector<std::invoke_result_t<Convert, Record>> inputs;
    while (const std::optional<Record> record = reader.next()) inputs.push_back(convert(*record));
    return inputs;
  }

  double time(const std::function<void()>& call) const {
    return pith::bench::best_seconds(call, repeats);
  }

  double extract() const {
    const auto clusters = read([](const Record& record) { return record.documents(); });
    return time([&] {
      pith::Extractor extractor;
      for (const auto& documents : clusters) extractor.extract(documents);
    });
  }

  double rouge() const {
    const auto examples = read([](const Record& record) {
      return pith::RougeExample{record.text(FieldRole::candidate),
                                record.texts(FieldRole::reference)};
    });
    return time([&] { pith::score_rouge(examples, {.stem = true}); });
  }

  double fit() const {
    const auto examples = read([](const Record& record) {
      return pith::FitExample{record.documents(), record.texts(FieldRole::reference)};
    });
    return time([&] { pith::fit_weights(examples); });
  }

  double check() const {
    const auto inputs = read([](const Record& record) {
      return pith::CheckInput{record.documents(), record.text(FieldRole::candidate)};
    });
    pith::CheckOptions options{.use_model = !model.empty()};
    options.model.source.name = model;
    pith::Checker checker(options);
    return time([&] { checker.check(batch_of<pith::CheckInput, pith::Assessment>(inputs)); });
  }

  double generate() const {
    const auto prompts =
        read([](const Record& record) { return pith::Prompt{record.text(FieldRole::document)}; });
    pith::Model loaded({.source = {.name = model}});
    return time([&] { pith::generate(loaded, batch_of<pith::Prompt, pith::Generation>(prompts)); });
  }

  double summarize() const {
    using Summaries = std::vector<pith::Summary>;
    const auto sources =
        read([](const Record& record) { return pith::Source{record.documents()}; });
    pith::Model loaded({.source = {.name = model}});
    return time([&] { pith::summarize(loaded, batch_of<pith::Source, Summaries>(sources)); });
  }
};

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::map<std::string, double (Trial::*)() const> calls = {
        {"extract", &Trial::extract},   {"rouge", &Trial::rouge},
        {"fit", &Trial::fit},           {"check", &Trial::check},
        {"generate", &Trial::generate}, {"summarize", &Trial::summarize}};
    if (argc < 4) throw pith::Error("usage: bench_library SUBCOMMAND REPEATS FILE [MODEL]");
    const Trial trial{std::stoi(argv[2]), argv[3], argc > 4 ? argv[4] : ""};
    std::printf("%g\n", (trial.*calls.at(argv[1]))());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

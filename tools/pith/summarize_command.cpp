#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "commands.h"
#include "decoding_options.h"
#include "model_job.h"
#include "pith/summarize.h"

namespace pith::cli {
namespace {

constexpr const char* description = R"(Rewrite a text as a short summary, with a model.

Examples:
  pith summarize article.txt
  pith summarize -m google-t5/t5-small notes/*.md
  pith summarize test.jsonl --long truncate -o out.jsonl
)";

struct Arguments {
  JobOptions job;
  ModelOptions model;
  SummarizeOptions summarize;
};

const char* name_of(SummaryMethod method) {
  constexpr const char* names[] = {"model", "truncate", "extract"};
  return names[static_cast<int>(method)];
}

void run(const Arguments& arguments, Console& console) {
  ModelJob run(arguments.job, arguments.model, arguments.summarize.decoding, console);
  const auto source = [](const Item& item) {
    return Source{item.documents(), item.record.id().value_or("")};
  };
  const auto answer = [&run](const std::vector<Summary>& summaries) {
    std::vector<io::Result> results;
    for (const Summary& summary : summaries) {
      io::JsonWriter json;
      json.begin_object().field("method", name_of(summary.method));
      run.describe(summary.generation, summary.generation.sequences.front(), json);
      results.push_back({summary.text, json.end_object().take(), {}});
    }
    const Summary& best = summaries.front();
    run.review(best.generation, best.generation.sequences.front());
    if (best.method == SummaryMethod::extract) {
      run.warn(
          fmt::format("the model wrote no whole sentence within {} tokens, so this one is "
                      "from the text",
                      best.generation.max_new_tokens));
    }
    return results;
  };
  summarize(run.model(), run.batch<Source, std::vector<Summary>>(source, answer),
            arguments.summarize);
  run.job().close();
}

}  // namespace

void add_summarize_command(CLI::App& app, Console& console) {
  CLI::App* command = app.add_subcommand("summarize", description);
  const auto arguments = std::make_shared<Arguments>();
  SummarizeOptions& options = arguments->summarize;
  add_engine_options(*command, arguments->model, console);
  command
      ->add_option_function<std::string>(
          "--long", [&options](const std::string&) { options.long_text = LongText::truncate; },
          "For text past the model's window (default: refuse it)")
      ->check(CLI::IsMember({"truncate"}));
  command->add_option("--prefix", options.prefix, "Put before each text (default: the model's)");
  command->add_option("--max-input-tokens", options.max_input_tokens, "The model's window");
  add_job_options(*command, arguments->job, console);
  add_decoding_options(*command, options.decoding);
  command->callback([arguments, &console] { run(*arguments, console); });
}

}  // namespace pith::cli

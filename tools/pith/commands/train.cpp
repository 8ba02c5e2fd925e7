#include <memory>

#include "commands/commands.h"
#include "options/groups.h"
#include "pith/json.h"

namespace pith::cli {
namespace {

constexpr const char* description = R"(Train a summarizer on your own documents and summaries.

Examples:
  pith train chats.jsonl -o chat-model && pith summarize -m chat-model notes.md
  pith train chats.jsonl -m facebook/bart-large-cnn --lora 16 --epochs 1 -o chat-adapter
  pith train chats.jsonl --new tiny --epochs 2 -o new-model
)";

struct Arguments {
  RunOptions run;
  TrainRun train;
  bool json = false;
};

std::string as_table(const TrainResult& result) {
  std::string table = fmt::format(
      "Kept the weights of step {} of {}. The development loss went from {:.3f} to {:.3f}.\n"
      "Stemmed F1 on {} development pair{}:\n{:8}rouge1  rouge2  rougeLsum  words\n",
      result.best_step, result.steps, result.loss_before, result.loss_after, result.dev_pairs,
      result.dev_pairs == 1 ? "" : "s", "");
  for (const std::string name : {"lead", "before", "after"}) {
    const auto found = result.scores.find(name);
    if (found == result.scores.end()) continue;
    const TrainScore& score = found->second;
    table += fmt::format("{:8}{:.4f}  {:.4f}  {:9.4f}  {:5.1f}\n",
                         name == "lead" ? fmt::format("lead-{}", result.lead_sentences) : name,
                         score.rouge1, score.rouge2, score.rouge_lsum, score.words);
  }
  return table;
}

template <typename Choice>
auto choosing(Choice& target) {
  return [&target](std::size_t index) { target = static_cast<Choice>(index); };
}

void add_start_options(Command& command, TrainOptions& options, Console& console) {
  command.group = "The start";
  add_source_options(command, options.model, console, "");
  command
      .add_choice(
          "--new", {"tiny", "small", "base"},
          "Random weights, and a vocabulary learned from the pairs",
          [&options](std::size_t index) { options.new_model = static_cast<ModelSize>(index); })
      .excludes = {"--model", "--lora"};
  command.add("--lora", "RANK", "Train a small adapter, and leave the model as it is",
              into(options.lora, 1, 1024));
}

void add_length_options(Command& command, TrainOptions& options) {
  command.group = "How long (default: 3 epochs, but at most 5,000 updates)";
  add_number(command, "--epochs", options.epochs, "Passes over the pairs");
  add_number(command, "--steps", options.steps, "Updates");
  add_number(command, "--minutes", options.minutes, "Time; the scoring afterwards comes on top");
}

void add_learning_options(Command& command, TrainOptions& options) {
  command.group = "Learning";
  add_number(command, "--batch-size", options.batch_size, "Pairs in one update (default: 8)");
  add_number(command, "--learning-rate", options.learning_rate,
             "The peak (default: suited to the model)");
  command.add("--warmup", "X", "A share of the run, or a number of updates (default: 0.05)",
              into(options.warmup));
  command.add_choice("--schedule", {"linear", "cosine", "constant", "inverse-sqrt"},
                     "How the rate falls (default: linear)", choosing(options.schedule));
  command.add("--weight-decay", "X", "For AdamW (default: 0)", into(options.weight_decay));
  add_number(command, "--dropout", options.dropout, "Its rate (default: the checkpoint's)");
  add_number(command, "--label-smoothing", options.label_smoothing, "Its share (default: 0)");
  add_number(command, "--max-input-tokens", options.max_input_tokens,
             "Cut documents here (default: the model's window)");
  add_number(command, "--max-target-tokens", options.max_target_tokens,
             "Cut summaries here (default: 512)");
  command.add("--prefix", "TEXT", "Put before each document (default: the checkpoint's)",
              into(options.prefix));
  command.add_choice("--precision", {"exact", "bf16"}, "bf16 is faster on processors that have it",
                     choosing(options.precision));
  command.add("--seed", "N", "For the order and for dropout (default: 42)", into(options.seed));
}

}  // namespace

Command train_command(Console& console) {
  Command command("pith train", description);
  const auto arguments = std::make_shared<Arguments>();
  RunOptions& run = arguments->run;
  TrainOptions& options = arguments->train.options;
  command.add("", "FILE", "Records with a document and a summary", into(run.files));
  command.add("-o,--output", "FOLDER", "Where the model goes", into(run.output.path));
  command.add("--dev", "FILE", "Pairs to score on (default: some are held out)",
              into_required(arguments->train.dev, "a file"));
  add_number(command, "--dev-size", options.dev_size,
             "The most pairs to score on (default: 200, or fewer for a large model)");
  command.add("--resume", "", "Go on with the run in the folder, even if it is finished",
              into(run.resume));
  add_number(command, "--save-every", options.save_every,
             "Seconds between saves of the training state (default: 60)");
  add_number(command, "--max-memory", options.max_memory, "In gigabytes (default: what is free)");
  command.add("--json", "", "Report the result as JSON", into(arguments->json));
  add_input_options(command, run.input, {FieldRole::document, FieldRole::reference});
  add_thread_options(command, run.threads, console);
  add_start_options(command, options, console);
  add_length_options(command, options);
  add_learning_options(command, options);
  command.run = [arguments, &console](const Command& /*given*/) {
    const TrainResult result = run_train(arguments->run, arguments->train, console);
    write_output("", arguments->json ? to_json(result) + '\n' : as_table(result));
  };
  return command;
}

}  // namespace pith::cli

#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pith/listener.h"
#include "pith/model_source.h"

namespace pith {

/// A document, or a cluster, with one or more summaries of it. Each epoch learns one of them.
struct TrainPair {
  std::vector<std::string> documents;
  std::vector<std::string> references;
};

/// Gives the next pair, or nothing at the end. Pairs are read once, and kept on disk.
using PairReader = std::function<std::optional<TrainPair>()>;

enum class ModelSize { tiny, small, base };

/// How the learning rate falls after the warm-up.
enum class Schedule { linear, cosine, constant, inverse_sqrt };

enum class TrainPrecision {
  exact,  ///< Float32: the same weights on any processor that has a fused multiply-add.
  bf16    ///< Products in bfloat16, where the processor has them. All else stays float32.
};

struct TrainOptions {
  /// The folder for the model. It must be new or empty, or hold this same run.
  std::filesystem::path output{};
  ModelSource model{.name = "google-t5/t5-small"};
  /// Starts from random weights, and a vocabulary learned from the pairs, in place of `model`.
  std::optional<ModelSize> new_model{};
  /// The rank of a LoRA adapter to train; 0 trains every weight.
  int lora = 0;

  /// Set one of the three. By default it is 3 epochs, but at most 5,000 updates, or for a new
  /// model 10 epochs and 20,000 updates.
  std::optional<double> epochs{};
  std::optional<int> steps{};
  std::optional<double> minutes{};

  /// Pairs in one update; by default 8, or 32 for a new model.
  std::optional<int> batch_size{};
  /// The peak. By default it follows the size of the model's weights.
  std::optional<double> learning_rate{};
  /// A share of the run if it is below 1, and otherwise a number of updates.
  double warmup = 0.05;
  Schedule schedule = Schedule::linear;
  double weight_decay = 0;
  /// By default the checkpoint's own rates.
  std::optional<double> dropout{};
  /// By default 0, or 0.1 for a new model.
  std::optional<double> label_smoothing{};
  TrainPrecision precision = TrainPrecision::exact;
  std::uint64_t seed = 42;

  /// As in SummarizeOptions. Longer documents lose their ends.
  std::optional<int> max_input_tokens{};
  /// By default 512, or less if the model has no room for that.
  std::optional<int> max_target_tokens{};
  std::optional<std::string> prefix{};
  /// The most pairs to score the model on; by default from 200 for a small model down to 32.
  std::optional<int> dev_size{};

  // The rest never changes the weights.
  /// An unfinished run always goes on. With this, a finished one gives its result again.
  bool resume = false;
  /// Seconds between saves of the whole state; by default 60, or more where saving is slow.
  std::optional<double> save_every{};
  /// In gigabytes; by default what the system has free.
  std::optional<double> max_memory{};
  int threads = 0;  ///< 0: every core that the process may use.

  /// Throws if an option is out of range, or two contradict each other.
  void check() const;
};

/// Mean stemmed F1 on the development pairs.
struct TrainScore {
  double rouge1 = 0;
  double rouge2 = 0;
  double rouge_lsum = 0;
  double words = 0;  ///< The mean length.
};

struct TrainResult {
  std::size_t pairs = 0;  ///< Those that were there to learn from.
  std::size_t dev_pairs = 0;
  std::size_t steps = 0;
  std::size_t skipped_steps = 0;  ///< Those whose gradient was not finite.
  std::size_t examples = 0;       ///< Pairs read, counted again in each epoch.
  std::size_t cut_documents = 0;  ///< Of the examples.
  std::size_t cut_summaries = 0;
  double seconds = 0;
  double learning_rate = 0;

  /// The weights that were kept are those with the lowest development loss.
  std::size_t best_step = 0;
  double loss_before = 0;
  double loss_after = 0;
  /// Of "lead", "after" and, unless the model is new, "before".
  std::map<std::string, TrainScore> scores{};
  std::size_t lead_sentences = 0;    ///< The count that scored best.
  std::size_t outputs_at_limit = 0;  ///< Development summaries that the model did not end itself.
};

/// Trains a summarizer, and leaves it in `options.output`. Without `dev`, some pairs are held out.
TrainResult train(const PairReader& pairs, const TrainOptions& options, const PairReader& dev = {},
                  Listener& listener = Listener::none());
TrainResult train(std::span<const TrainPair> pairs, const TrainOptions& options,
                  std::span<const TrainPair> dev = {}, Listener& listener = Listener::none());

}  // namespace pith

#pragma once

#include "decode/settings.h"
#include "summarize/prompt/prompter.h"
#include "train/likelihood.h"
#include "train/pairs.h"

namespace pith::training {

/// Turns pairs into tokens: the prompt that `summarize` will give the model, and the tokens that
/// its search must then write. It also works out, from the pairs, how that search should be set.
class Framing {
 public:
  /// `checkpoint` must outlive it.
  Framing(const Checkpoint& checkpoint, const TrainOptions& options, Dataset& data,
          Listener& listener);
  Framing(const Framing&) = delete;

  struct Framed {
    Example example;
    bool document_cut = false;
    bool summary_cut = false;
  };
  /// With the first reference. A summary that is cut still ends with the end token.
  Framed frame(const TrainPair& pair) const;

  const summarizing::Tuning& tuning() const { return tuning_; }
  const decode::Settings& search() const { return search_; }
  /// The most rows that an example can have.
  std::size_t longest() const;

 private:
  /// The summary's tokens, between those that the search forces and the end token.
  std::vector<int> target_of(const std::string& summary) const;
  void settle_limits(const TrainOptions& options);
  void study(Dataset& data, Listener& listener);

  const Checkpoint& checkpoint_;
  SummarizeOptions prompt_options_;
  summarizing::Prompter prompter_{checkpoint_, prompt_options_};
  summarizing::Tuning tuning_;
  decode::Settings search_;
  std::size_t target_limit_ = 0;
};

}  // namespace pith::training

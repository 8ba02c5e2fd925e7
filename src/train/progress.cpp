#include "train/progress.h"

#include <nlohmann/json.hpp>

#include "pith/json.h"

namespace pith {

// These names are stored, and are what `pith train --json` prints.
static void to_json(nlohmann::json& json, const TrainScore& score) {
  json = {{"rouge1", score.rouge1},
          {"rouge2", score.rouge2},
          {"rougeLsum", score.rouge_lsum},
          {"words", score.words}};
}

static void from_json(const nlohmann::json& json, TrainScore& score) {
  score = {json.at("rouge1"), json.at("rouge2"), json.at("rougeLsum"), json.at("words")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrainResult, pairs, dev_pairs, steps, skipped_steps, examples,
                                   cut_documents, cut_summaries, seconds, learning_rate, best_step,
                                   loss_before, loss_after, scores, lead_sentences,
                                   outputs_at_limit)

namespace training {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, result, log_bytes, skipped_in_a_row, checked_step,
                                   checked_share, warmup_share)

nlohmann::json as_json(const TrainResult& result) {
  return result;
}

nlohmann::json as_json(const Progress& progress) {
  return progress;
}

TrainResult result_from(const nlohmann::json& json) {
  return json.get<TrainResult>();
}

Progress progress_from(const nlohmann::json& json) {
  return json.get<Progress>();
}

}  // namespace training

std::string to_json(const TrainResult& result) {
  return training::as_json(result).dump();
}

}  // namespace pith

#pragma once

#include <optional>
#include <span>
#include <string>

#include "generate/checkpoint.h"
#include "pith/document.h"

namespace pith::summarizing {

/// How `pith train` put documents to a model. It is the "pith" section of generation_config.json.
struct Tuning {
  static std::optional<Tuning> of(const Checkpoint& checkpoint);

  std::string prefix;
  int max_input_tokens = 0;
  int usual_words = 0;     ///< The median of the summaries that it learned.
  std::string language{};  ///< Of most of their documents, if that could be told.
};

/// What a tuned model reads: all the text with its line breaks, but no other runs of white space.
/// It stops at the first gap past `enough` bytes.
std::string tuned_input(std::span<const Document> documents, std::size_t enough = SIZE_MAX);

}  // namespace pith::summarizing

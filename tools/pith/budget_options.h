#pragma once

#include <CLI/CLI.hpp>

#include "pith/extract.h"

namespace pith::cli {

/// -n, --words and --ratio, of which one may be given.
inline void add_budget_options(CLI::App& command, ExtractBudget& budget,
                               const std::string& by_default) {
  const CLI::Validator count = CLI::Range(1, 1'000'000'000).description("");
  const CLI::Validator share(
      [](const std::string& text) {
        const double value = std::atof(text.c_str());
        return value > 0 && value <= 1 ? "" : "expected a share above 0 and up to 1, such as 0.2";
      },
      "");
  CLI::Option* sentences = command.add_option("-n,--sentences", budget.sentences,
                                              "How many (default: " + by_default + ")");
  CLI::Option* words = command.add_option("--words", budget.words, "At most this many words");
  CLI::Option* ratio = command.add_option("--ratio", budget.ratio, "This share of the sentences");
  sentences->check(count)->type_name("N")->excludes(words, ratio);
  words->check(count)->type_name("N")->excludes(ratio);
  ratio->check(share)->type_name("R");
}

}  // namespace pith::cli

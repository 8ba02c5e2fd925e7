#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/support.h"

namespace pith::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string with_single_spaces(const std::string& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) line += word + ' ';
  return line;
}

void run_cases(const std::string& name) {
  std::ifstream cases(source_path("tests/program/cases/" + name));
  ASSERT_TRUE(cases.is_open());
  for (std::string line; std::getline(cases, line);) {
    const nlohmann::json given = nlohmann::json::parse(line);
    SCOPED_TRACE(given["id"].get<std::string>());
    const TemporaryFolder folder;
    for (const auto& file : given["files"].items()) {
      folder.write(file.key(), file.value().get<std::string>());
    }
    std::string command = fmt::format("cd '{}' && pith", folder.path().string());
    for (const auto& word : given["args"]) command += fmt::format(" '{}'", word.get<std::string>());
    const Outcome outcome = run_shell(command);
    EXPECT_EQ(outcome.status, given["status"].get<int>()) << outcome.err;
    const std::string out = with_single_spaces(outcome.out);
    for (const auto& text : given["contains"]) EXPECT_THAT(out, HasSubstr(text.get<std::string>()));
    for (const auto& text : given["lacks"]) {
      EXPECT_THAT(out, Not(HasSubstr(text.get<std::string>())));
    }
  }
}

TEST(Documents, AreReadAsTheirAuthorsWroteThem) {
  run_cases("documents.jsonl");
}

TEST(Summaries, AreReadAsTheirAuthorsWroteThem) {
  run_cases("check.jsonl");
}

}  // namespace
}  // namespace pith::test

#include <filesystem>

#include <gtest/gtest.h>

#include "base/files.h"
#include "fuzz/target.h"
#include "support/support.h"

namespace pith::fuzz {
namespace {

// Inputs that once were findings are kept among the seeds.
TEST(Fuzz, EveryTargetSurvivesItsSeedsAndAcceptsSome) {
  ASSERT_FALSE(targets().empty());
  for (const auto& [name, function] : targets()) {
    int accepted = 0;
    for (const auto& seed :
         std::filesystem::directory_iterator(test::source_path("tests/fuzz/seeds/" + name))) {
      EXPECT_NO_THROW(accepted += accepts(function, read_file(seed.path()))) << seed.path();
    }
    EXPECT_GT(accepted, 0) << name;
  }
}

}  // namespace
}  // namespace pith::fuzz

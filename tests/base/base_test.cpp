#include <atomic>
#include <iterator>
#include <vector>

#include <gmock/gmock.h>

#include "base/files.h"
#include "base/thread_pool.h"
#include "support/support.h"

namespace pith {
namespace {

TEST(Error, KeepsItsRemedyWhenGivenAPlace) {
  const Error error = Error("bad byte", "set `encoding`").at("a.txt:3");
  EXPECT_STREQ(error.what(), "a.txt:3: bad byte; set `encoding`");
  EXPECT_EQ(error.problem(), "a.txt:3: bad byte");
  EXPECT_EQ(error.remedy(), "set `encoding`");
}

TEST(Files, AMissingFileIsNamed) {
  EXPECT_EQ(test::error_of([] { read_file("/no/such"); }),
            "/no/such: cannot open: No such file or directory");
}

TEST(Files, AnUncommittedFileLeavesTheOldOneAndNothingElse) {
  const test::TemporaryFolder folder;
  const auto path = folder.write("out", "old");
  AtomicFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  write_file(path, "new");
  EXPECT_EQ(MappedFile(path).bytes(), "new");
}

TEST(ThreadPool, RunsEveryTaskOfEveryJobOnce) {
  ThreadPool pool(3);
  std::vector<int> runs(7);
  for (std::size_t job = 0; job < 8000; ++job) {
    pool.run(job % 8, [&](std::size_t index, int) { ++runs[index]; });
  }
  EXPECT_THAT(runs, testing::ElementsAre(7000, 6000, 5000, 4000, 3000, 2000, 1000));
}

TEST(ThreadPool, RethrowsTheEarliestFailure) {
  ThreadPool pool(2);
  const auto fail_from_five = [](std::size_t index, int) {
    if (index >= 5) throw Error(std::to_string(index));
  };
  EXPECT_EQ(test::error_of([&] { pool.run(50, fail_from_five); }), "5");
}

}  // namespace
}  // namespace pith

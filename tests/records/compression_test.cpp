#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "pith/records.h"
#include "support/support.h"

namespace pith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Compressor {
  const char* program;
  const char* extension;
};

class Compressed : public testing::TestWithParam<Compressor> {
 protected:
  static std::string compress(std::string_view bytes) {
    const test::Outcome outcome = test::run_shell(fmt::format("{} -c", GetParam().program), bytes);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  std::string write(const std::string& name, std::string_view bytes) const {
    return folder_.write(name + GetParam().extension, bytes);
  }

  /// Each record's text, or its error after "error: ".
  static std::vector<std::string> read(const std::string& path) {
    std::vector<std::string> texts;
    RecordReader reader({path}, {});
    while (const std::optional<Record> record = reader.next()) {
      const std::optional<Error>& error = record->error();
      texts.push_back(error ? std::string("error: ") + error->what()
                            : record->text(FieldRole::document));
    }
    return texts;
  }

  test::TemporaryFolder folder_;  // NOLINT(readability-identifier-naming)
};

INSTANTIATE_TEST_SUITE_P(Each, Compressed,
                         testing::Values(Compressor{"gzip", ".gz"}, Compressor{"bzip2", ".bz2"},
                                         Compressor{"xz", ".xz"}, Compressor{"zstd", ".zst"}),
                         [](const auto& each) { return std::string(each.param.program); });

TEST_P(Compressed, InputHasTheFormatOfItsInnerExtension) {
  write("a.md", compress("Some *bold* words."));
  write("b.csv", compress("text\nA cell.\n"));
  folder_.write("c.txt", compress("Known by its bytes."));
  EXPECT_THAT(read(folder_.path()),
              ElementsAre(HasSubstr("Some bold words."), "A cell.", "Known by its bytes."));
}

TEST_P(Compressed, MembersJoinUpWhereverTheyAreCut) {
  std::mt19937 random(1);
  std::vector<std::string> texts;
  std::string lines;
  while (lines.size() < 600'000) {
    texts.push_back(std::to_string(random()) + std::string(random() % 40, 'a'));
    lines += fmt::format("{{\"text\": \"{}\"}}\n", texts.back());
  }
  // The first member ends just as it fills a buffer.
  const std::string bytes = compress(lines.substr(0, 65536)) + compress("") + std::string(8, '\0') +
                            compress(lines.substr(65536));
  EXPECT_EQ(read(write("a.jsonl", bytes)), texts);
}

TEST_P(Compressed, DataThatIsCutAnywhereIsAnError) {
  const std::string bytes = compress("{\"text\": \"One.\"}\n{\"text\": \"Two.\"}\n");
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT(read(write("a.jsonl", bytes.substr(0, size))).back(), HasSubstr("damaged")) << size;
  }
  EXPECT_THAT(read(write("a.jsonl", bytes + "and then some text")).back(), HasSubstr("damaged"));
}

TEST_P(Compressed, NoChangedByteChangesTheText) {
  const std::string text = "The wall will cost 4.7 million pounds.";
  const std::string bytes = compress(text);
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    std::string changed = bytes;
    changed[index] ^= 4;
    EXPECT_THAT(read(write("a.txt", changed)),
                ElementsAre(testing::AnyOf(text, testing::StartsWith("error: "))));
  }
}

TEST_P(Compressed, StandardInputMayComeInPieces) {
  const std::string path = write("a", compress("{\"text\": \"The wall fell.\"}\n"));
  const test::Outcome outcome = test::run_shell(fmt::format(
      "{{ head -c 1 '{0}'; sleep 0.1; tail -c +2 '{0}'; }} | pith extract --to lines", path));
  EXPECT_EQ(outcome.out, "The wall fell.\n") << outcome.err;
}

TEST_P(Compressed, TheSizeLimitHoldsForWhatComesOut) {
  const std::string member = compress(std::string(1 << 20, 'a'));
  std::string bytes;
  for (int count = 0; count < 2000; ++count) bytes += member;
  EXPECT_THAT(read(write("a.html", bytes)), ElementsAre(HasSubstr("limit of 64 MiB")));
}

TEST(Compression, AHugeWindowIsRefused) {
  EXPECT_THAT(test::run_shell("echo Text. | zstd --long=30 | pith extract").err,
              HasSubstr("zstd -dc --long"));
}

TEST(Compression, TextMayStartLikeASignature) {
  EXPECT_EQ(test::run_pith({"extract"}, "BZh").out, "BZh\n");
}

TEST(Compression, OutputNeverGetsANameThatItDoesNotFit) {
  const test::TemporaryFolder folder;
  const std::string path = folder.path() / "a.jsonl.gz";
  EXPECT_THAT(test::run_pith({"extract", "-o", path}, "Text.").err, HasSubstr("does not compress"));
  EXPECT_FALSE(std::filesystem::exists(path));
}

}  // namespace
}  // namespace pith

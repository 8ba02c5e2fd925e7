#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "base/files.h"
#include "pith/document.h"
#include "pith/train.h"

namespace pith::training {

/// Pairs in a scratch file, so that each takes only a few bytes of memory.
class PairFile {
 public:
  /// Reads them all. A pair with no text on one side is an error.
  PairFile(const PairReader& next, const std::filesystem::path& scratch_folder);

  std::size_t size() const { return document_hashes_.size(); }
  TrainPair operator[](std::size_t index) const;
  std::span<const std::uint64_t> document_hashes() const { return document_hashes_; }
  /// Stands for all the text.
  std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  FileDescriptor file_;
  std::vector<std::uint64_t> offsets_{0};
  std::vector<std::uint64_t> document_hashes_;
  std::uint64_t fingerprint_ = 0;
};

/// Throws if a pair has nothing to read, or nothing to learn.
void check_pair(const TrainPair& pair);

/// The pairs of a run: those to learn from, in each epoch's order, and those to be scored on.
class Dataset {
 public:
  /// Without `dev`, it holds out up to a tenth of the documents, with every pair that has them.
  /// Either way there are at most `dev_size` to score.
  Dataset(PairFile pairs, const PairFile* dev, std::size_t dev_size, std::uint64_t seed);

  std::size_t size() const { return kept_.size(); }
  /// The pair at one place of an epoch's order. Of several references it has that epoch's.
  TrainPair at(std::size_t epoch, std::size_t place);
  /// Calls `take` with pairs to learn from, drawn at random, until it returns false.
  void sample(const std::function<bool(const TrainPair&)>& take);

  const std::vector<TrainPair>& dev() const { return dev_; }
  /// How many of dev() have a document that is learned from too.
  std::size_t leaked() const { return leaked_; }
  std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  PairFile pairs_;
  std::uint64_t seed_;
  std::uint64_t fingerprint_;
  std::vector<std::uint32_t> kept_;
  std::vector<TrainPair> dev_;
  std::size_t leaked_ = 0;
  std::vector<std::uint32_t> order_;
  std::size_t ordered_epoch_ = SIZE_MAX;
};

std::vector<Document> documents_of(const TrainPair& pair);

}  // namespace pith::training

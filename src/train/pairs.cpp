#include "train/pairs.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/scratch_file.h"
#include "records/read_document.h"
#include "report/numbers.h"
#include "text/encoding.h"
#include "train/random.h"

namespace pith::training {
namespace {

constexpr std::size_t fewest_to_split = 10;

void append_size(std::string& bytes, std::size_t size) {
  const auto value = static_cast<std::uint32_t>(size);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::size_t take_size(std::string_view& bytes) {
  std::uint32_t value = 0;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

/// Without what depends on how the file was saved.
void append_texts(std::string& bytes, std::vector<std::string>& texts) {
  std::erase_if(texts, [](const std::string& text) { return trim(text).empty(); });
  append_size(bytes, texts.size());
  for (std::string& text : texts) {
    if (text.find("\r\n") != std::string::npos) std::erase(text, '\r');
    append_size(bytes, trim(text).size());
    bytes += trim(text);
  }
}

std::vector<std::string> take_texts(std::string_view& bytes) {
  std::vector<std::string> texts(take_size(bytes));
  for (std::string& text : texts) {
    const std::size_t size = take_size(bytes);
    text = bytes.substr(0, size);
    bytes.remove_prefix(size);
  }
  return texts;
}

/// The first pair of each of up to `count` documents, drawn at random, by the draw.
std::map<std::uint64_t, std::size_t> draw_documents(const PairFile& pairs, std::size_t count,
                                                    std::uint64_t seed) {
  std::map<std::uint64_t, std::size_t> lowest;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const std::uint64_t lot = draw(seed, Draw::sample, pairs.document_hashes()[index]);
    if (lowest.size() == count && lot > lowest.rbegin()->first) continue;
    lowest.emplace(lot, index);
    if (lowest.size() > count) lowest.erase(std::prev(lowest.end()));
  }
  return lowest;
}

}  // namespace

void check_pair(const TrainPair& pair) {
  const auto check = [](const std::vector<std::string>& texts, std::string_view side) {
    if (std::ranges::all_of(texts, [](const std::string& text) { return trim(text).empty(); })) {
      throw Error(fmt::format("the {} is empty", side), "fill it in, or remove the pair");
    }
    for (const std::string& text : texts) {
      if (text::find_invalid_utf8(text) == std::string::npos) continue;
      throw Error(fmt::format("the {} is not valid UTF-8", side));
    }
  };
  check(pair.documents, "document");
  check(pair.references, "summary");
}

PairFile::PairFile(const PairReader& next, const std::filesystem::path& scratch_folder)
    : file_(make_scratch_file(scratch_folder)) {
  std::string bytes;
  while (std::optional<TrainPair> pair = next()) {
    try {
      check_pair(*pair);
    } catch (const Error& error) {
      throw error.at(fmt::format("pair {}", size() + 1));
    }
    const std::size_t start = bytes.size();
    append_texts(bytes, pair->documents);
    document_hashes_.push_back(hash_of(std::string_view(bytes).substr(start)));
    append_texts(bytes, pair->references);
    fingerprint_ = hash_of(std::string_view(bytes).substr(start), fingerprint_);
    offsets_.push_back(offsets_.back() + bytes.size() - start);
    if (bytes.size() < 1 << 20) continue;
    file_.write(bytes);
    bytes.clear();
  }
  file_.write(bytes);
}

TrainPair PairFile::operator[](std::size_t index) const {
  std::string bytes(offsets_[index + 1] - offsets_[index], '\0');
  file_.read_at(offsets_[index], bytes.data(), bytes.size());
  std::string_view rest = bytes;
  return {take_texts(rest), take_texts(rest)};
}

Dataset::Dataset(PairFile pairs, const PairFile* dev, std::size_t dev_size, std::uint64_t seed)
    : pairs_(std::move(pairs)),
      seed_(seed),
      fingerprint_(draw(pairs_.fingerprint(), Draw::sample, dev ? dev->fingerprint() : 0)) {
  if (dev != nullptr && (pairs_.size() == 0 || dev->size() == 0)) {
    throw Error(pairs_.size() == 0 ? "there are no pairs to learn from"
                                   : "there are no development pairs");
  }
  const PairFile& source = dev != nullptr ? *dev : pairs_;
  auto drawn = draw_documents(source, dev != nullptr ? dev_size : dev_size * fewest_to_split, seed);
  if (dev == nullptr && drawn.size() < fewest_to_split) {
    throw Error(fmt::format("found {}, but training needs {} to hold one out",
                            report::counted(drawn.size(), "different document"), fewest_to_split),
                "add pairs, or set `dev`");
  }
  if (dev == nullptr) {
    drawn.erase(std::next(drawn.begin(), std::ssize(drawn) / std::ptrdiff_t{fewest_to_split}),
                drawn.end());
  }
  std::set<std::uint64_t> scored;
  for (const auto& [lot, index] : drawn) {
    dev_.push_back(source[index]);
    scored.insert(source.document_hashes()[index]);
  }
  std::set<std::uint64_t> leaked;
  for (std::uint32_t index = 0; index < pairs_.size(); ++index) {
    const std::uint64_t hash = pairs_.document_hashes()[index];
    if (dev == nullptr && scored.contains(hash)) continue;
    if (scored.contains(hash)) leaked.insert(hash);
    kept_.push_back(index);
  }
  leaked_ = leaked.size();
}

TrainPair Dataset::at(std::size_t epoch, std::size_t place) {
  if (std::exchange(ordered_epoch_, epoch) != epoch) {
    // Not std::shuffle, whose order differs from library to library.
    order_ = kept_;
    for (std::size_t left = order_.size(); left > 1; --left) {
      std::swap(order_[left - 1], order_[draw(seed_, Draw::order, epoch, left) % left]);
    }
  }
  TrainPair pair = pairs_[order_[place]];
  pair.references = {pair.references[epoch % pair.references.size()]};
  return pair;
}

void Dataset::sample(const std::function<bool(const TrainPair&)>& take) {
  for (std::size_t place = 0; place < size() && take(at(0, place));) ++place;
}

std::vector<Document> documents_of(const TrainPair& pair) {
  std::vector<Document> documents;
  documents.reserve(pair.documents.size());
  for (const std::string& text : pair.documents) documents.push_back(records::parse_field(text));
  return documents;
}

}  // namespace pith::training

#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pith/document.h"

namespace pith {

/// How long a summary may be. Set one limit; with none it has three sentences. A summary always
/// has one sentence, even if that is over the limit.
struct ExtractBudget {
  std::size_t sentences = 0;
  std::size_t words = 0;  ///< At most this many ROUGE tokens.
  double ratio = 0;       ///< A share of the sentences, up to 1.
  /// If set, `words` limits the sum of this over the sentences, such as a model's tokens.
  std::function<std::size_t(std::string_view sentence)> cost;

  bool is_set() const { return sentences > 0 || words > 0 || ratio > 0; }
};

/// Names a file of weights from fit_weights(), or none for the built-in ones. The file is read on
/// first use, once for all copies and threads, so it may be a pipe.
class WeightsFile {
 public:
  WeightsFile() = default;
  template <std::convertible_to<std::filesystem::path> Path>
  WeightsFile(const Path& path) : path_(path) {}  // NOLINT(google-explicit-constructor)

  const std::filesystem::path& path() const { return path_; }
  bool empty() const { return path_.empty(); }
  const std::string& contents() const;

 private:
  struct Contents;
  static std::shared_ptr<Contents> unread();

  std::filesystem::path path_;
  std::shared_ptr<Contents> contents_ = unread();
};

struct ExtractOptions {
  std::string method = "learned";  ///< One of extract_methods().
  ExtractBudget budget;
  std::string query;       ///< Prefers sentences about this.
  std::string language;    ///< An ISO 639-1 code. By default it is detected.
  WeightsFile weights;     ///< For `learned`.
  std::uint64_t seed = 0;  ///< For `random`.
  bool all = false;        ///< Lists every sentence and heading, not only those chosen.
};

struct ExtractedSentence {
  std::size_t source = 0;  ///< Which document of a cluster.
  std::size_t index = 0;   ///< Among that document's sentences and headings, from 0.
  std::size_t begin = 0;   ///< Byte offsets in Document::text.
  std::size_t end = 0;
  std::string text;  ///< The source's wording on one line, after any speaker's name.
  double score = 0;  ///< Higher is better; the scale is the method's own.
  bool selected = false;
  bool heading = false;
};

struct Extraction {
  std::vector<ExtractedSentence> sentences;  ///< In document order. None if there are no words.
  std::string language;                      ///< Empty if it could not be told.
  bool query_found = true;                   ///< False if no sentence has a word of the query.

  /// The selected sentences, one a line.
  std::string summary() const;
};

std::vector<std::string> extract_methods();

/// Chooses the key sentences of documents. It remembers the stems of words, so keep one for many
/// documents, one a thread. Results never depend on earlier calls.
class Extractor {
 public:
  explicit Extractor(ExtractOptions options = {});
  Extractor(Extractor&& other) noexcept;
  ~Extractor();

  /// Several documents are one cluster. Only `oracle` reads `references`.
  Extraction extract(std::span<const Document> documents,
                     std::span<const std::string> references = {});
  /// The same, with another budget.
  Extraction extract_within(std::span<const Document> documents, const ExtractBudget& budget,
                            std::span<const std::string> references = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The key sentences of one plain text.
Extraction extract_sentences(std::string_view text, const ExtractOptions& options = {});

/// The documents with `mask` for each selected sentence: PEGASUS's input, whose target is
/// Extraction::summary().
std::string mask_sentences(std::span<const Document> documents, const Extraction& extraction,
                           std::string_view mask = "<mask_1>");

}  // namespace pith

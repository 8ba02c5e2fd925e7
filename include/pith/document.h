#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace pith {

/// How input is laid out. `lines` and the last four hold many documents, the others one.
enum class Format { automatic, text, lines, markdown, html, subtitles, pdf, jsonl, json, csv, tsv };

enum class BlockKind : std::uint8_t {
  prose,
  list_item,  ///< Without its bullet or number.
  cue,        ///< Subtitle cues, one a line. A sentence may run over several.
  heading,    ///< As written, so with its "##".
  code,
  table
};

/// A run of text that no sentence leaves: never empty, and with no white space at either end.
/// A line break inside it is taken for a wrap, but is still there for text with no punctuation.
struct Block {
  std::uint32_t begin = 0;  ///< Byte offsets in Document::text.
  std::uint32_t end = 0;
  BlockKind kind = BlockKind::prose;

  /// Whether a summary may draw on it.
  bool is_running_text() const { return kind <= BlockKind::cue; }
};

struct Document {
  /// UTF-8. Plain text keeps its length, so offsets also hold in the original: page headers and
  /// footers turn into spaces, and a word hyphenated at a line's end is joined where it stands.
  /// Other formats give their text without markup.
  std::string text;
  std::vector<Block> blocks;  ///< In order, and disjoint.
};

struct ReadOptions {
  Format from = Format::automatic;  ///< By default the file's extension decides.
  std::string encoding;  ///< By default UTF-8, or what a byte-order mark or HTML charset says.
};

/// Finds the text and blocks of UTF-8 text, Markdown, HTML or subtitles, or of a PDF's bytes.
Document parse_document(std::string content, Format format = Format::text);

/// Reads a file that holds one document.
Document read_document(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace pith

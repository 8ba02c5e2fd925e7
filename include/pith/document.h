#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace pith {

/// How input is laid out. `lines` and the last four hold many documents, the others one.
enum class Format {
  automatic,
  text,
  lines,
  markdown,
  html,
  subtitles,
  pdf,
  docx,
  odt,
  epub,
  rst,
  latex,
  mail,   ///< One message, or a mailbox as one thread.
  mhtml,  ///< A web page that a browser saved as one file.
  jsonl,
  json,
  csv,
  tsv
};

enum class BlockKind : std::uint8_t {
  prose,
  list_item,  ///< Without its bullet or number.
  cue,        ///< Speech, in a transcript or a chat. A sentence may run over its lines.
  heading,    ///< As written, so with its "##".
  code,
  table
};

/// What a block is to its document. Only the body is summarized, but every part is evidence for
/// `check`.
enum class Part : std::uint8_t {
  body,
  header,      ///< What says who and when: mail headers, bylines, attendance lists.
  signature,   ///< A message's sign-off and contact details.
  notice,      ///< Legal footers and warning banners.
  quotation,   ///< A quoted copy of an earlier message.
  caption,     ///< Of a figure or a table.
  note,        ///< Footnotes and side notes.
  references,  ///< A bibliography.
};

/// What one speaker says at a stretch, or one message of a thread.
struct Turn {
  std::string speaker;  ///< Empty if the document does not say.
  std::string time;     ///< As written, or empty.
};

/// A run of text that no sentence leaves: never empty, and with no white space at either end.
/// A line break inside it is taken for a wrap, but is still there for text with no punctuation.
struct Block {
  std::uint32_t begin = 0;  ///< Byte offsets in Document::text.
  std::uint32_t end = 0;
  BlockKind kind = BlockKind::prose;
  Part part = Part::body;
  /// A heading's depth, from 1. Its section runs up to the next heading that is no deeper.
  std::uint8_t level = 0;
  std::int32_t turn = -1;  ///< An index into Document::turns, or -1.

  /// Whether a summary may draw on it.
  bool is_running_text() const { return kind <= BlockKind::cue && part == Part::body; }
};

struct Document {
  /// UTF-8. Plain text keeps its length, so offsets also hold in the original: page headers and
  /// footers turn into spaces, and a word hyphenated at a line's end is joined where it stands.
  /// Other formats give their text without markup.
  std::string text;
  std::vector<Block> blocks;  ///< In order, and disjoint.
  std::vector<Turn> turns = {};
};

struct ReadOptions {
  Format from = Format::automatic;  ///< By default the file's extension decides.
  std::string encoding;  ///< By default UTF-8, or what a byte-order mark or HTML charset says.
};

/// Finds the text and blocks of a document. `content` is UTF-8, but for PDF, Word, ODT, EPUB, mail
/// and MHTML it is the file's bytes.
Document parse_document(std::string content, Format format = Format::text);

/// Reads a file that holds one document, and may be compressed.
Document read_document(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace pith

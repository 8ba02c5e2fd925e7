#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pith/document.h"
#include "pith/error.h"

namespace pith {

namespace records {
class InputFile;
}

enum class FieldRole { document, candidate, reference, id };

struct InputOptions : ReadOptions {
  /// Fields to use in place of the usual ones, with dots for nested ones.
  std::string text_field;
  std::string candidate_field;
  std::string reference_field;
  std::string id_field;
  /// Reads as `lines` whatever would be taken for plain text.
  bool plain_is_lines = false;
  /// A file of lines or records may hold none, as a part of a split input may.
  bool allow_empty = false;
};

/// What the records of one file share.
struct RecordOrigin {
  std::string name;              ///< The path as given, or "-".
  Format format = Format::text;  ///< Never `automatic`.
  std::string encoding = "UTF-8";
  bool has_byte_order_mark = false;
  InputOptions options;
  bool is_empty = false;  ///< It ended without a record, or a byte of its document.
};

/// Offsets of one member of an object, or one element of an array (whose key is empty).
struct JsonMember {
  std::uint32_t key_begin = 0;
  std::uint32_t key_end = 0;
  std::uint32_t value_begin = 0;
  std::uint32_t value_end = 0;

  /// With its quotes.
  std::string_view key(std::string_view json) const {
    return json.substr(key_begin, key_end - key_begin);
  }
  std::string_view value(std::string_view json) const {
    return json.substr(value_begin, value_end - value_begin);
  }
};

/// One unit of input: a record with fields, a line, or a whole document. The last two have one
/// text, which serves every role but the id.
///
/// It is checked and parsed on first use, so a batch of them can be handed to several threads,
/// one thread a record. Whatever reads its content throws an Error that starts with place() if
/// it is broken, or stands for a file that could not be read.
class Record {
 public:
  enum class Kind { fields, line, document };

  /// `content` is a JSON object or the text, or for a document of another format its markup.
  /// A JSON string in place of the object stands for a record with that one text.
  Record(std::shared_ptr<const RecordOrigin> origin, std::size_t line, Kind kind,
         std::string content);
  /// A broken one. `error` has no place yet, and `content` is what could not be understood.
  Record(std::shared_ptr<const RecordOrigin> origin, std::size_t line, Kind kind,
         const Error& error, std::string content = {});

  Kind kind() const { return kind_; }
  const RecordOrigin& origin() const { return *origin_; }
  /// Where it starts, from 1; 0 if it stands for a whole file.
  std::size_t line() const { return line_; }
  /// Such as "news.jsonl:12", "report.pdf" or "standard input:3".
  std::string place() const;
  /// Its id, or else its place. Never throws.
  std::string name() const;
  /// The bytes it holds, for sizing batches. Never throws.
  std::size_t size() const { return content_.size(); }
  /// Those bytes, without the cost of parsing them. Parsing may change them.
  std::string_view bytes() const { return content_; }
  /// Why it is broken, if it is.
  const std::optional<Error>& error() const;

  /// Whether there is any field for the role.
  bool has(FieldRole role) const;
  /// The role's one text. A list of strings is taken for its lines.
  std::string text(FieldRole role) const;
  /// The role's texts: a cluster's documents, or the references. Never empty.
  std::vector<std::string> texts(FieldRole role) const;
  /// Whether the document's field is a list.
  bool is_cluster() const;
  /// texts(FieldRole::document) with their blocks.
  std::vector<Document> documents() const;
  /// The id field as a string, so that 7 and "7" are equal. Lines and documents have none.
  std::optional<std::string> id() const;
  /// Any field by its dotted path, such as "pith.method": a string's text, or else its JSON.
  std::optional<std::string> field(std::string_view path) const;

  /// The JSON object or text. For a broken record, what could not be understood. Never throws.
  std::string_view content() const;
  /// The fields in content(); none if it is broken. Never throws.
  const std::vector<JsonMember>& members() const;

 private:
  struct Field {
    std::string_view name;
    std::string_view json;
  };

  void parse() const;
  void check_encoding() const;
  [[noreturn]] void fail(const std::string& problem, const std::string& remedy = {}) const;
  void require_sound() const;
  std::optional<std::string_view> find(std::string_view path) const;
  std::vector<Field> fields_for(FieldRole role) const;
  Field field_for(FieldRole role) const;

  std::shared_ptr<const RecordOrigin> origin_;
  std::size_t line_;
  mutable Kind kind_;
  mutable bool parsed_ = false;
  mutable std::string content_;
  mutable std::vector<JsonMember> members_;
  mutable std::vector<Block> blocks_;  // Of a document that had markup.
  mutable std::vector<Turn> turns_;
  mutable std::optional<Error> error_;
};

/// Streams the records of files, folders and standard input ("-", or no path at all), in order.
/// It throws only for bad options: a file that cannot be read, or a file of records that holds
/// none, gives one broken record.
class RecordReader {
 public:
  RecordReader(const std::vector<std::string>& paths, InputOptions options);
  RecordReader(RecordReader&& other) noexcept;
  ~RecordReader();

  /// The paths, with folders replaced by their files.
  const std::vector<std::string>& files() const { return files_; }

  /// The next record, or none at the end. Waits for input.
  std::optional<Record> next();
  /// Whether next() would return without waiting for a pipe or a terminal.
  bool ready();
  /// Waits for one record, then takes those that are ready, up to either bound. Empty at the end.
  std::vector<Record> next_batch(std::size_t records = 1024, std::size_t bytes = 1 << 20);

 private:
  bool advance(bool wait);

  std::vector<std::string> files_;
  std::vector<bool> in_folder_;  // By file.
  InputOptions options_;
  std::size_t opened_ = 0;
  std::unique_ptr<records::InputFile> file_;
  std::optional<Record> pending_;
};

enum class OutputFormat { automatic, text, lines, jsonl, json, csv, tsv, html };

struct OutputOptions {
  std::string path{};  ///< Empty: standard output.
  /// By default the path's extension decides, or else the kind of input.
  OutputFormat to = OutputFormat::automatic;
  /// Empty: no prediction is added, and `pith` is merged into the one a record already has.
  std::string output_field = "prediction";
  bool overwrite = false;  ///< Replaces that field where a record has it.
};

/// The formats by name, such as "jsonl". The second of each pair throws for any other name.
std::vector<std::string> format_names();
Format format_named(std::string_view name);
std::vector<std::string> output_format_names();
OutputFormat output_format_named(std::string_view name);

}  // namespace pith

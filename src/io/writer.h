#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/record.h"
#include "io/sink.h"

namespace pith::io {

enum class OutputFormat { automatic, text, lines, jsonl, json, csv, tsv, html };

/// The names that output_format_named() takes.
std::vector<std::string> output_format_names();
OutputFormat output_format_named(std::string_view name);

struct OutputOptions {
  std::string path;  ///< Empty: standard output.
  /// By default the path's extension decides, or else the kind of input.
  OutputFormat to = OutputFormat::automatic;
  /// Empty: no prediction is added, and `pith` is merged into the one a record already has.
  std::string output_field = "prediction";
  bool overwrite = false;
  /// What stands before and after the results of an HTML page.
  std::string html_begin;
  std::string html_end;
};

/// What a command made of one record.
struct Result {
  std::string prediction;
  std::string pith;  ///< A JSON object, or empty.
  std::string html;  ///< Markup for this record, if the output is HTML.
};

class CsvTable;

/// Writes one answer a record. Rendering is apart from writing so that threads can share it.
class Writer {
 public:
  /// `inputs` are Reader::files(), and `from` is the format that was asked for, if any.
  Writer(OutputOptions options, const std::vector<std::string>& inputs,
         Format from = Format::automatic);
  ~Writer();

  /// The format that this record is written in; never `automatic`.
  OutputFormat format_for(const Record& record) const;
  /// Throws if writing the record would replace a field that it has.
  void check(const Record& record) const;

  /// The `==> name <==` line that render() starts with, if any.
  std::string heading(const Record& record) const;
  /// Several results give several records, but one line.
  std::string render(const Record& record, std::span<const Result> results) const;
  /// A record with `pith.error`, a blank line, or nothing.
  std::string render_failure(const Record& record, std::string_view message) const;

  void write(std::string_view rendered);
  void flush() { sink_.flush(); }
  /// Ends the output. Without it, a file that was there stays as it was.
  void commit();

  /// Whether anything was written.
  bool started() const { return started_; }
  const Sink& sink() const { return sink_; }

 private:
  OutputOptions options_;
  Sink sink_;
  bool several_files_;
  bool started_ = false;
  std::unique_ptr<CsvTable> table_;
};

}  // namespace pith::io

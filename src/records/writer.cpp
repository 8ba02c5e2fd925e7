#include "records/writer.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/fingerprint.h"
#include "json/writer.h"
#include "records/compression.h"
#include "records/csv_writer.h"
#include "records/format.h"
#include "records/record_json.h"

namespace pith {
namespace records {
namespace {

constexpr std::string_view heading_start = "\n==> ";

struct NamedFormat {
  OutputFormat format;
  std::string_view name;
  Format read_as;
};

constexpr std::array<NamedFormat, 7> output_formats = {{
    {OutputFormat::text, "text", Format::text},
    {OutputFormat::lines, "lines", Format::lines},
    {OutputFormat::jsonl, "jsonl", Format::jsonl},
    {OutputFormat::json, "json", Format::json},
    {OutputFormat::csv, "csv", Format::csv},
    {OutputFormat::tsv, "tsv", Format::tsv},
    {OutputFormat::html, "html", Format::html},
}};

WriterOptions settled(WriterOptions options, const std::vector<std::string>& inputs, Format from) {
  if (options.output_field == "pith") {
    throw Error("the field \"pith\" is taken", "set `output_field` to another name");
  }
  if (const Compression* compression = compression_of_path(options.path)) {
    throw Error(fmt::format("{}: pith does not compress its output", options.path),
                fmt::format("take {} off the name, or pipe the output to a compressor",
                            compression->extension));
  }
  if (options.to != OutputFormat::automatic) return options;
  const Format by_extension = format_of_path(options.path);
  for (const NamedFormat& named : output_formats) {
    if (named.read_as == by_extension) options.to = named.format;
  }
  // Records must not be mixed with text.
  const auto holds_records = [&](const std::string& path) {
    return has_fields(from == Format::automatic ? format_of_path(path) : from);
  };
  if (options.to == OutputFormat::automatic && std::ranges::any_of(inputs, holds_records)) {
    options.to = OutputFormat::jsonl;
  }
  return options;
}

/// Spaces in place of all that any program takes for a line end.
std::string as_one_line(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    std::size_t size = 0;
    for (const std::string_view end :
         {"\n", "\r", "\v", "\f", "\r\n", "\u0085", "\u2028", "\u2029"}) {
      if (text.starts_with(end)) size = end.size();
    }
    line += size > 0 ? ' ' : text.front();
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return line;
}

}  // namespace

std::string_view name_of(OutputFormat format) {
  const auto named = std::ranges::find(output_formats, format, &NamedFormat::format);
  return named == output_formats.end() ? "automatic" : named->name;
}

Renderer::Renderer(WriterOptions options, const std::vector<std::string>& inputs, Format from)
    : options_(settled(std::move(options), inputs, from)), several_files_(inputs.size() > 1) {}

OutputFormat Renderer::format_for(const Record& record) const {
  const bool automatic = options_.to == OutputFormat::automatic;
  if (!automatic && options_.to != OutputFormat::text) return options_.to;
  if (record.origin().format == Format::lines) return OutputFormat::lines;
  return automatic && has_fields(record.origin().format) ? OutputFormat::jsonl : OutputFormat::text;
}

void Renderer::check(const Record& record) const {
  const OutputFormat format = format_for(record);
  if (options_.overwrite || format < OutputFormat::jsonl || format == OutputFormat::html) return;
  if (const auto name = endangered_field(record, options_.output_field)) {
    throw Error(fmt::format("the record has a field \"{}\" already", *name),
                "set `overwrite` to replace it, or `output_field` to keep both")
        .at(record.place());
  }
}

std::string Renderer::heading(const Record& record) const {
  if (format_for(record) != OutputFormat::text) return {};
  if (record.line() == 0 && (!several_files_ || record.kind() == Record::Kind::fields)) return {};
  return fmt::format("{}{} <==\n", heading_start, as_one_line(record.name()));
}

std::string Renderer::render(const Record& record, std::span<const Result> results) const {
  const OutputFormat format = format_for(record);
  std::string rendered = heading(record);
  for (const Result& result : results) {
    if (format == OutputFormat::html) {
      rendered += result.html;
    } else if (format == OutputFormat::lines) {
      if (&result != results.data()) rendered += '\t';
      rendered += as_one_line(result.prediction);
    } else if (format == OutputFormat::text) {
      rendered += result.prediction;
      if (!result.prediction.empty() || results.size() > 1) rendered += '\n';
    } else {
      // What an earlier run said about its prediction is not true of a new one.
      rendered += record_json(record, {options_.output_field, result.prediction, result.pith,
                                       options_.output_field.empty()});
    }
  }
  if (format == OutputFormat::lines) rendered += '\n';
  return rendered;
}

std::string Renderer::render_failure(const Record& record, std::string_view message) const {
  const OutputFormat format = format_for(record);
  if (format == OutputFormat::text || format == OutputFormat::html) return {};
  if (format == OutputFormat::lines) {
    return record.line() == 0 && record.kind() == Record::Kind::line ? "" : "\n";
  }
  if (record.origin().is_empty && !several_files_) return {};
  const std::string place = record.place() + ": ";
  if (record.line() > 0 && message.starts_with(place)) message.remove_prefix(place.size());
  JsonWriter pith;
  pith.begin_object().field("error", message);
  if (record.error() && !record.content().empty()) pith.field("input", record.content());
  return record_json(record, {{}, {}, pith.end_object().take(), true});
}

std::uint64_t Renderer::hash_of(const Record& record) const {
  const OutputFormat format = format_for(record);
  const bool as_record = format >= OutputFormat::jsonl && format != OutputFormat::html;
  // A record may have come from a file in one run, and from a pipe in the next.
  auto context = static_cast<std::uint64_t>(format);
  if (record.line() == 0 ||
      (!as_record && (format != OutputFormat::lines || options_.shows_places))) {
    context = pith::hash_of(record.place(), 2 * context + (several_files_ ? 1 : 0));
  }
  return pith::hash_of(record.bytes(), context);
}

bool Renderer::needs_frame(std::string_view start) const {
  return options_.to > OutputFormat::jsonl || start.starts_with(heading_start);
}

Writer::Writer(const WriterOptions& options, const std::vector<std::string>& inputs, Format from)
    : Writer(Renderer(options, inputs, from), Sink(options.path, inputs)) {}

Writer::Writer(const Renderer& renderer, Sink sink) : Renderer(renderer), sink_(std::move(sink)) {
  if (options().to == OutputFormat::csv || options().to == OutputFormat::tsv) {
    table_ = std::make_unique<CsvTable>(options().to == OutputFormat::csv ? ',' : '\t');
  }
}

Writer::~Writer() = default;

void Writer::write(std::string_view rendered) {
  if (rendered.empty()) return;
  if (table_) {
    table_->add(rendered);
  } else if (options().to == OutputFormat::json) {
    while (!rendered.empty()) {
      sink_.write(std::exchange(started_, true) ? ",\n" : "[\n");
      sink_.write(take_line(rendered));
    }
  } else {
    if (!started_ && options().to == OutputFormat::html) sink_.write(options().html_begin);
    // A blank line sets each heading off from the text before it.
    if (!started_ && rendered.starts_with(heading_start)) rendered.remove_prefix(1);
    sink_.write(rendered);
  }
  started_ = true;
}

void Writer::commit() {
  if (table_) table_->write_to(sink_);
  if (options().to == OutputFormat::json) sink_.write(started_ ? "\n]\n" : "[]\n");
  if (options().to == OutputFormat::html) {
    if (!started_) sink_.write(options().html_begin);
    sink_.write(options().html_end);
  }
  sink_.commit();
}

}  // namespace records

std::vector<std::string> output_format_names() {
  std::vector<std::string> names;
  names.reserve(records::output_formats.size());
  for (const auto& named : records::output_formats) names.emplace_back(named.name);
  return names;
}

OutputFormat output_format_named(std::string_view name) {
  for (const auto& named : records::output_formats) {
    if (equals_ignoring_case(name, named.name)) return named.format;
  }
  throw Error(fmt::format("\"{}\" is not an output format", name));
}

}  // namespace pith

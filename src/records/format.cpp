#include "records/format.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/line_shape.h"
#include "document/mail/mailbox.h"
#include "pith/records.h"
#include "records/compression.h"
#include "records/fields.h"

namespace pith {
namespace records {
namespace {

using namespace std::string_view_literals;

struct KnownFormat {
  Format format;
  std::string_view name;
  std::string_view extensions;
};

constexpr std::array<KnownFormat, 17> known_formats = {{
    {Format::text, "text", "txt text"},
    {Format::lines, "lines", ""},
    {Format::markdown, "markdown", "md markdown mdown mkd mdx"},
    {Format::html, "html", "html htm xhtml shtml"},
    {Format::subtitles, "subtitles", "srt vtt"},
    {Format::pdf, "pdf", "pdf"},
    {Format::docx, "docx", "docx docm"},
    {Format::odt, "odt", "odt"},
    {Format::epub, "epub", "epub"},
    {Format::rst, "rst", "rst"},
    {Format::latex, "latex", "tex latex ltx"},
    {Format::mail, "mail", "eml mbox mbx"},
    {Format::mhtml, "mhtml", "mhtml mht"},
    {Format::jsonl, "jsonl", "jsonl ndjson jsonlines"},
    {Format::json, "json", "json"},
    {Format::csv, "csv", "csv"},
    {Format::tsv, "tsv", "tsv tab"},
}};

struct ForeignFormat {
  std::string_view extensions;
  std::string_view signature;
  std::string_view what;
  std::string_view conversion;
};

constexpr std::string_view from_picture = "tesseract FILE -";

constexpr std::array<ForeignFormat, 12> foreign_formats = {{
    {"tar tgz", "", "a tar archive", "tar -xf FILE"},
    {"rtf", "{\\rtf", "an RTF document", "pandoc -f rtf -t gfm FILE"},
    {"xlsx xls ods", "", "a spreadsheet", "soffice --headless --convert-to csv FILE"},
    {"pptx ppt odp", "", "a presentation", "soffice --headless --convert-to pdf FILE"},
    {"", "\xD0\xCF\x11\xE0", "an old or encrypted Office file", "soffice --headless --cat FILE"},
    {"zip", zip_signature, "a zip archive", "unzip FILE"},
    {"parquet", "PAR1\x15", "a Parquet file",
     "duckdb -c \"COPY (FROM 'FILE') TO '/dev/stdout' (FORMAT json)\""},
    {"png", "\x89PNG", "a PNG picture", from_picture},
    {"jpg jpeg", "\xFF\xD8\xFF", "a JPEG picture", from_picture},
    {"gif", "GIF89a", "a GIF picture", from_picture},
    {"", "SQLite format 3\0"sv, "an SQLite database", "sqlite3 -json FILE 'SELECT * FROM ...'"},
    {"", "\177ELF", "a program", ""},
}};

[[noreturn]] void refuse(const ForeignFormat& format) {
  throw Error(
      fmt::format("this seems to be {}, which pith does not read", format.what),
      format.conversion.empty() ? "" : fmt::format("convert it with: {}", format.conversion));
}

std::string extension_of(std::string_view path) {
  if (const Compression* compression = compression_of_path(path)) {
    path.remove_suffix(compression->extension.size());
  }
  const std::size_t dot = path.find_last_of("./");
  const bool found = dot != npos && path[dot] == '.' && path.find(' ', dot) == npos;
  return found ? to_lower(path.substr(dot + 1)) : std::string();
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!equals_ignoring_case(text.substr(0, prefix.size()), prefix)) return false;
  text = trim_start(text.substr(prefix.size()));
  return true;
}

/// Text is JSON if it starts with an object's first name and colon, perhaps inside an array, or
/// with an array of strings.
Format json_format(std::string_view start) {
  const bool array = take_prefix(start, "[");
  const bool object = take_prefix(start, "{");
  if (array && start == "]") return Format::json;
  if ((!array && !object) || !take_prefix(start, "\"")) return Format::text;
  std::size_t end = 0;
  while (end < start.size() && start[end] != '"') end += start[end] == '\\' ? 2 : 1;
  start = trim_start(start.substr(std::min(end + 1, start.size())));
  if (object ? !start.starts_with(':') : !take_prefix(start, ",") || !start.starts_with('"')) {
    return Format::text;
  }
  return array ? Format::json : Format::jsonl;
}

bool starts_as_html(std::string_view start) {
  while (start.starts_with("<?xml") || start.starts_with("<!--")) {
    const std::string_view closer = start[1] == '?' ? "?>" : "-->";
    const std::size_t end = start.find(closer);
    if (end == npos) return false;
    start = trim_start(start.substr(end + closer.size()));
  }
  if (take_prefix(start, "<!doctype")) return take_prefix(start, "html");
  const std::size_t end = start.find_first_of("> \t\r\n");
  return start.starts_with('<') && end != npos &&
         is_listed(to_lower(start.substr(1, end - 1)),
                   "html head body meta title article main section div p h1");
}

bool starts_as_subtitles(std::string_view start) {
  std::string_view line = trim(take_line(start));
  if (line.starts_with("WEBVTT")) return true;
  if (!line.empty() && std::ranges::all_of(line, is_digit)) line = trim(take_line(start));
  return document::is_cue_timing(line);
}

bool starts_as_latex(std::string_view start) {
  while (start.starts_with('%')) {
    take_line(start);
    start = trim_start(start);
  }
  return start.starts_with('\\') && start.find("\\documentclass") != npos;
}

/// ODT and EPUB name their type in their first entry, which is not compressed.
Format format_of_zip(std::string_view start) {
  const auto has = [&](std::string_view bytes) { return start.find(bytes) != npos; };
  if (has("mimetypeapplication/vnd.oasis.opendocument.text")) return Format::odt;
  if (has("mimetypeapplication/epub+zip")) return Format::epub;
  return has("word/document") || has("word/_rels/") ? Format::docx : Format::text;
}

/// Browsers put "Saved by Blink" or the like where mail has its sender.
bool is_saved_page(std::string_view mail) {
  const std::string_view sender = take_line(mail);
  return sender.starts_with("From: ") && sender.substr(0, 16).find("Saved by ") != npos;
}

/// A whole first line such as "id,text": names with a usual field among them. If any has a space,
/// as prose does, it takes two usual fields.
bool starts_with_header(std::string_view start, char separator) {
  // A quoted name may hold a line break.
  std::size_t end = start.find_first_of("\"\r\n");
  while (end != npos && start[end] == '"') {
    if (end == 0 || start[end - 1] == separator) end = start.find('"', end + 1);
    if (end != npos) end = start.find_first_of("\"\r\n", end + 1);
  }
  const std::string_view line = start.substr(0, end);
  if (end == npos || line.find(separator) == npos) return false;
  int known = 0;
  for (std::string_view rest = line; !rest.empty();) {
    std::string_view name = take_until(rest, separator);
    if (name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    known += is_known_field(name, {}) ? 1 : 0;
  }
  return known > (line.find(' ') == npos && !line.ends_with(separator) ? 0 : 1);
}

}  // namespace

Format format_of_path(std::string_view path) {
  const std::string extension = extension_of(path);
  for (const KnownFormat& known : known_formats) {
    if (is_listed(extension, known.extensions)) return known.format;
  }
  return Format::automatic;
}

Format format_of_start(std::string_view start) {
  start = trim_start(start);
  if (start.starts_with("%PDF-")) return Format::pdf;
  if (start.starts_with(zip_signature)) return format_of_zip(start);
  if (starts_as_html(start)) return Format::html;
  if (starts_as_latex(start)) return Format::latex;
  if (document::starts_as_mail(start)) return is_saved_page(start) ? Format::mhtml : Format::mail;
  if (starts_as_subtitles(start)) return Format::subtitles;
  if (const Format json = json_format(start); json != Format::text) return json;
  if (starts_with_header(start, '\t')) return Format::tsv;
  const bool csv = starts_with_header(start, ',') || starts_with_header(start, ';');
  return csv ? Format::csv : Format::text;
}

void refuse_foreign_path(std::string_view path) {
  const std::string extension = extension_of(path);
  for (const ForeignFormat& format : foreign_formats) {
    if (is_listed(extension, format.extensions)) refuse(format);
  }
}

void refuse_foreign_start(std::string_view start, bool text_is_meant) {
  for (const ForeignFormat& format : foreign_formats) {
    if (format.signature.empty() || !start.starts_with(format.signature)) continue;
    const bool printable =
        std::ranges::all_of(format.signature, [](char byte) { return byte >= ' ' && byte <= '~'; });
    if (!printable || !text_is_meant) refuse(format);
  }
  if (start.starts_with("%PDF-")) throw Error("this seems to be a PDF", "set `from` to pdf");
  // Real text has a stray control character at most, apart from colour codes and overstriking.
  const std::string_view sample = start.substr(0, 1024);
  const auto controls = std::ranges::count_if(sample, [](unsigned char byte) {
    return byte < ' ' && !is_space(static_cast<char>(byte)) && byte != '\b' && byte != '\x1B';
  });
  if (controls > 1 && 25 * static_cast<std::size_t>(controls) > sample.size()) {
    throw Error("this is full of control bytes, so it seems to be binary data",
                "if it is UTF-16 with no byte-order mark, set `encoding` to UTF-16LE");
  }
}

void refuse_xml(std::string_view path, std::string_view start) {
  start = trim_start(start);
  if (extension_of(path) == "xml" || start.starts_with("<?xml") || start.starts_with("<!DOCTYPE")) {
    refuse({"", "", "XML", "pandoc -f jats -t gfm FILE, or the same with -f docbook"});
  }
}

}  // namespace records

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  names.reserve(records::known_formats.size());
  for (const auto& known : records::known_formats) names.emplace_back(known.name);
  return names;
}

Format format_named(std::string_view name) {
  for (const auto& known : records::known_formats) {
    if (equals_ignoring_case(name, known.name)) return known.format;
  }
  throw Error(fmt::format("\"{}\" is not an input format", name));
}

}  // namespace pith

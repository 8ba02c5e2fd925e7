#include "document/pandoc/pandoc.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "document/converter.h"
#include "document/document.h"
#include "document/pandoc/latex.h"
#include "document/pandoc/office_xml.h"
#include "document/pandoc/syntax_tree.h"
#include "document/pandoc/zip.h"
#include "pith/error.h"
#include "text/characters.h"

namespace pith::document {
namespace {

constexpr Converter pandoc = {"pandoc", "pandoc 2.17 or later", "PITH_PANDOC_TIMEOUT",
                              max_document_bytes};

struct Reader {
  Format format;
  const char* name;  ///< pandoc's.
  std::string_view what;
};

constexpr std::array<Reader, 5> readers = {{
    {Format::docx, "docx+styles", "a Word document"},
    {Format::odt, "odt", "an OpenDocument text"},
    {Format::epub, "epub", "an EPUB book"},
    {Format::rst, "rst", "reStructuredText"},
    {Format::latex, "latex", "LaTeX"},
}};

/// pandoc only warns of a file that it may not include, and goes on without the file's text.
void refuse_includes(std::string_view messages, Format format) {
  constexpr std::string_view warning = "[WARNING] Could not load include file ";
  while (!messages.empty()) {
    std::string_view line = take_line(messages);
    if (!line.starts_with(warning)) continue;
    line.remove_prefix(warning.size());
    throw Error(fmt::format("it includes \"{}\", but pith opens no file that a document names",
                            line.substr(0, line.rfind(" at "))),
                format == Format::latex ? "join the files with: latexpand FILE > whole.tex"
                                        : "join the files with: pandoc FILE -o whole.rst");
  }
}

Conversion run(const Reader& reader, std::string_view content) {
  Conversion conversion =
      convert(pandoc,
              {"+RTS", fmt::format("-M{}", max_pandoc_memory_bytes), "-RTS", "--sandbox",
               "--verbose", "--track-changes=accept", "--from", reader.name, "--to", "json"},
              content, reader.what);
  refuse_includes(conversion.messages, reader.format);
  return conversion;
}

/// The start of what follows pandoc's notes and warnings, whose further lines are indented.
std::string complaint_in(std::string_view messages) {
  std::string_view rest = messages;
  for (std::string_view line = take_line(rest); line.starts_with('[') || line.starts_with(' ');
       line = take_line(rest)) {
    messages = rest;
  }
  std::string complaint(take_line(messages));
  (complaint += ' ') += take_line(messages);
  return unwrap(complaint);
}

[[noreturn]] void report_failure(const Reader& reader, std::string_view messages) {
  const std::string complaint = complaint_in(messages);
  if (complaint.find("Heap exhausted") != npos) {
    throw Error(fmt::format("pandoc needs more memory than the limit of {} MiB",
                            max_pandoc_memory_bytes / mebibyte),
                "split the document");
  }
  if (complaint.find("--sandbox") != npos) {
    throw Error("this pandoc is too old", fmt::format("install {}", pandoc.package));
  }
  throw Error(fmt::format("pandoc cannot read this as {} ({})", reader.what, complaint),
              "if the file is sound, save it as PDF or HTML");
}

Conversion run_on_latex(const Reader& reader, std::string_view content) {
  std::string source = std::string(latex_definitions).append(content);
  Conversion conversion = run(reader, source);
  if (!conversion.succeeded && content.find("{tabular") != npos) {
    // One table that pandoc cannot parse fails the whole document. By another name, it parses none.
    source = replace_all(source, "{tabular", "{plaintabular");
    Conversion plainer = run(reader, source);
    if (plainer.succeeded) conversion = std::move(plainer);
  }
  const std::string definitions = define_skipped_commands(conversion.messages);
  if (!conversion.succeeded || definitions.empty()) return conversion;
  Conversion fuller = run(reader, definitions + source);
  return fuller.succeeded ? std::move(fuller) : std::move(conversion);
}

Conversion run_on(const Reader& reader, std::string_view content) {
  if (reader.format == Format::epub) {
    // Only for its checks of size and checksums.
    rewrite_zip(content, [](std::string_view) { return std::string(); });
    return run(reader, content);
  }
  if (reader.format == Format::docx || reader.format == Format::odt) {
    return run(reader, rewrite_zip(content, simplify_office_xml));
  }
  // pandoc deletes a carriage return even where it is the only line end.
  const std::string text = replace_all(replace_all(content, "\r\n", "\n"), "\r", "\n");
  return reader.format == Format::latex ? run_on_latex(reader, text) : run(reader, text);
}

}  // namespace

Document parse_with_pandoc(std::string_view content, Format format) {
  const Reader& reader = *std::ranges::find(readers, format, &Reader::format);
  const Conversion conversion = run_on(reader, content);
  if (!conversion.succeeded) report_failure(reader, conversion.messages);
  return read_syntax_tree(conversion.output, format);
}

}  // namespace pith::document

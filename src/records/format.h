#pragma once

#include <string_view>

#include "pith/document.h"

namespace pith::records {

constexpr std::string_view zip_signature = "PK\x03\x04";

/// The format that the path's extension stands for, or `automatic`. It looks past ".gz".
Format format_of_path(std::string_view path);

/// JSON Lines, JSON, CSV and TSV.
inline bool has_fields(Format format) {
  return format >= Format::jsonl;
}

/// PDF, Word, ODT and EPUB.
inline bool is_binary(Format format) {
  return format == Format::pdf || format == Format::docx || format == Format::odt ||
         format == Format::epub;
}

/// Whether the format's reader needs UTF-8. Mail and MHTML name a charset for each of their parts.
inline bool needs_utf8(Format format) {
  return !is_binary(format) && format != Format::mail && format != Format::mhtml;
}

/// The format that text with this start can only be; `text` if there is none so far.
Format format_of_start(std::string_view start);

/// Throws if the path's extension names a format that pith does not read, with a way to convert.
void refuse_foreign_path(std::string_view path);
/// The same for a file's first bytes. `text_is_meant` lets RTF through as it is.
void refuse_foreign_start(std::string_view start, bool text_is_meant);
/// The same for XML, once its start has shown that it is no web page.
void refuse_xml(std::string_view path, std::string_view start);

}  // namespace pith::records

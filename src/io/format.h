#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pith/document.h"

namespace pith::io {

/// The names that format_named() takes.
std::vector<std::string> format_names();
Format format_named(std::string_view name);

/// The format that the path's extension stands for, or `automatic`.
Format format_of_path(std::string_view path);

/// JSON Lines, JSON, CSV and TSV.
inline bool has_fields(Format format) {
  return format >= Format::jsonl;
}

/// The format that text with this start can only be; `text` if there is none so far.
Format format_of_start(std::string_view start);

/// A subtitle's "00:00:01,000 --> 00:00:04,000".
bool is_cue_timing(std::string_view line);

/// Throws if the path's extension names a format that pith does not read, with a way to convert.
void refuse_foreign_path(std::string_view path);
/// The same for a file's first bytes. `text_is_meant` lets mail and RTF through as they are.
void refuse_foreign_start(std::string_view start, bool text_is_meant);

}  // namespace pith::io

#pragma once

#include <string_view>

#include "pith/document.h"

namespace pith::records {

/// The format that the path's extension stands for, or `automatic`. It looks past ".gz".
Format format_of_path(std::string_view path);

/// JSON Lines, JSON, CSV and TSV.
inline bool has_fields(Format format) {
  return format >= Format::jsonl;
}

/// The format that text with this start can only be; `text` if there is none so far.
Format format_of_start(std::string_view start);

/// Throws if the path's extension names a format that pith does not read, with a way to convert.
void refuse_foreign_path(std::string_view path);
/// The same for a file's first bytes. `text_is_meant` lets mail and RTF through as they are.
void refuse_foreign_start(std::string_view start, bool text_is_meant);

}  // namespace pith::records

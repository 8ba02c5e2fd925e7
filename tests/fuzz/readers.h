#pragma once

#include <string>
#include <string_view>

#include "fuzz/target.h"
#include "io/ascii.h"
#include "io/document.h"
#include "io/reader.h"
#include "io/record_json.h"
#include "io/scratch_file.h"
#include "text/encoding.h"

// What the targets of src/io share: the promises that hold whatever the input.

namespace pith::fuzz {

inline void check_document(const Document& document) {
  require(text::find_invalid_utf8(document.text) == io::npos, "the text is UTF-8");
  std::size_t end = 0;
  for (const Block& block : document.blocks) {
    require(end <= block.begin && block.begin < block.end && block.end <= document.text.size(),
            "blocks are in order, disjoint and not empty");
    const std::string_view words = io::text_of(document, block);
    require(io::trim(words) == words, "a block has no white space at its ends");
    require(text::find_invalid_utf8(words) == io::npos, "a block holds whole characters");
    end = block.end;
  }
  io::running_text(document);
}

/// Whatever a record holds, it comes out as one line of JSON.
inline void check_record(const io::Record& record) {
  const std::string json = io::record_json(record, {"prediction", "A.", "{\"n\":1}", true});
  require(json.find('\n') == json.size() - 1, "a record is one line");
  require(text::find_invalid_utf8(json) == io::npos, "a record is UTF-8");
  try {
    io::json_members(io::trim(json));
  } catch (const Error&) {
    require(false, "a record is JSON");
  }
  for (const io::Role role : {io::Role::document, io::Role::candidate, io::Role::reference}) {
    try {
      require(text::find_invalid_utf8(record.text(role)) == io::npos, "a field is UTF-8");
    } catch (const Error&) {  // It lacks this role.
    }
  }
  record.name();
}

/// Reads `bytes` as the program reads a file, decoding included.
inline void check_file(std::string_view bytes, Format format) {
  const FileDescriptor file = io::make_scratch_file();
  file.write(bytes);
  io::rewind(file);
  io::InputOptions options;
  options.from = format;
  io::Reader reader({"/dev/fd/" + std::to_string(file.get())}, options);
  while (const auto record = reader.next()) check_record(*record);
}

}  // namespace pith::fuzz

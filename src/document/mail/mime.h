#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pith::document {

/// The headers of a message, decoded.
struct Envelope {
  std::string sender;  ///< A name, or else an address.
  std::string date;    ///< As written.
  std::optional<std::int64_t> unix_time;
  std::string id;
  std::string shown;  ///< The lines that a mail program shows, such as "From: ...".
};

/// A message, or a part of one.
struct MimePart {
  std::string type;                  ///< In lower case, such as "text/plain".
  std::optional<Envelope> envelope;  ///< Only a message has one. Its one part is its body.
  std::vector<MimePart> parts;

  bool has_file_name = false;
  std::string text;  ///< UTF-8. Only plain text and HTML that are not attached have any.
  bool is_flowed = false;
  bool deletes_space = false;  ///< RFC 3676's DelSp.
};

/// Parses one message with GMime. None if the bytes do not start with headers.
std::optional<MimePart> parse_mime(std::string_view bytes);

}  // namespace pith::document

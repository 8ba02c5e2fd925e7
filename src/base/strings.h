#pragma once

#include <string>
#include <string_view>

namespace pith {

/// Adds `part` to `text`, after `separator` unless `text` is still empty.
inline void append_part(std::string& text, std::string_view separator, std::string_view part) {
  if (!text.empty()) text += separator;
  text += part;
}

template <typename Parts>
std::string joined(const Parts& parts, std::string_view separator) {
  std::string text;
  for (const auto& part : parts) append_part(text, separator, part);
  return text;
}

}  // namespace pith

#include "hub/names.h"

#include <algorithm>

namespace pith::hub {
namespace {

bool is_plain(std::string_view word) {
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  return !word.empty() && word.find_first_not_of(allowed) == std::string_view::npos &&
         word.front() != '.' && word.front() != '-' && word.back() != '.' && word.back() != '-';
}

bool is_name_part(std::string_view part) {
  // "--" stands for the slash in the cache's folder names.
  return is_plain(part) && part.size() <= 96 && part.find("--") == std::string_view::npos &&
         part.find("..") == std::string_view::npos;
}

}  // namespace

bool is_model_name(std::string_view name) {
  const std::size_t slash = name.find('/');
  return is_name_part(name.substr(0, slash)) &&
         (slash == std::string_view::npos || is_name_part(name.substr(slash + 1)));
}

bool is_hexadecimal(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_commit(std::string_view text) {
  return text.size() == 40 && is_hexadecimal(text);
}

bool is_inner_path(std::string_view path) {
  if (std::ranges::any_of(path, [](unsigned char byte) { return byte < ' ' || byte == '\\'; })) {
    return false;
  }
  while (true) {
    const std::string_view part = path.substr(0, path.find('/'));
    if (part.empty() || part == "." || part == "..") return false;
    if (part.size() == path.size()) return true;
    path.remove_prefix(part.size() + 1);
  }
}

bool is_blob_name(std::string_view name) {
  return is_plain(name) && name.size() <= 128 && name.find('.') == std::string_view::npos;
}

}  // namespace pith::hub

#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pith::document {

/// A copy of a zip archive in which each XML entry is what `rewrite` makes of it, and pictures and
/// other such entries are empty. Throws if the archive is damaged or its XML is too large.
std::string rewrite_zip(std::string_view archive,
                        const std::function<std::string(std::string_view xml)>& rewrite);

}  // namespace pith::document

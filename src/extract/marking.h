#pragma once

#include <span>
#include <string>

#include "pith/extract.h"

namespace pith::extract {

/// An HTML section with the summary, and then each document with its chosen sentences marked.
/// `names` has one for each document.
std::string highlight_sentences(std::span<const Document> documents, const Extraction& extraction,
                                std::string_view title, std::span<const std::string> names);

}  // namespace pith::extract

#pragma once

#include <span>
#include <string>

#include "generate/engine.h"
#include "pith/document.h"

namespace pith::summarizing {

/// Why the model cannot read one of the documents, or nothing if it can read them all.
/// With no `engine`, it is what can be told about the default model without loading that.
std::string why_unreadable(const Engine* engine, std::span<const Document> documents);

}  // namespace pith::summarizing

#pragma once

#include <string>

#include "document/html/tree.h"

namespace pith::document {

/// The <math> element that `node` is, or that it holds beside a drawn copy; otherwise null.
const GumboNode* formula_of(const GumboNode& node);

/// MathML on one line, such as "10^6" or "(a+b)/2".
std::string text_of_formula(const GumboNode& math);

}  // namespace pith::document

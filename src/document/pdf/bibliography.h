#pragma once

#include <vector>

#include "document/pdf/paragraphs.h"

namespace pith::document::pdf {

/// Gives Part::references to each run of bibliography entries, with a heading or without.
void mark_bibliographies(std::vector<Paragraph>& paragraphs);

}  // namespace pith::document::pdf

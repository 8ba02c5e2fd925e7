#pragma once

#include <vector>

#include "document/pdf/layout.h"

namespace pith::document::pdf {

/// Removes line numbers, page numbers, and the headers and footers that recur.
void remove_furniture(std::vector<Page>& pages);

}  // namespace pith::document::pdf

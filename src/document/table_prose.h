#pragma once

#include "pith/document.h"

namespace pith::document {

/// Minutes and forms keep their sentences in tables. If the tables hold a fair share of a
/// document's sentences, each cell of sentences becomes a block of prose. The text stays as it is.
void lift_prose_from_tables(Document& document);

}  // namespace pith::document

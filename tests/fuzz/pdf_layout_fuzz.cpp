// Needs: base text json document records
#include "document/pdf/layout.h"
#include "document/plain_text.h"
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target pdf_layout_target("pdf_layout", [](std::string_view input) {
  check_document(document::parse_plain_text(document::text_of_layout(input)));
});

}  // namespace pith::fuzz

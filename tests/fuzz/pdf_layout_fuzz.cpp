// Needs: base text json document records
#include "document/markup.h"
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target pdf_layout_target("pdf_layout", [](std::string_view input) {
  check_document(document::parse_pdf_layout(input));
});

}  // namespace pith::fuzz

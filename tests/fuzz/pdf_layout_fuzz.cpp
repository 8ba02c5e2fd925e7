// Needs: base text io
#include "fuzz/readers.h"
#include "io/pdf_layout.h"
#include "io/plain_text.h"

namespace pith::fuzz {

const Target pdf_layout_target("pdf_layout", [](std::string_view input) {
  check_document(io::parse_plain_text(io::text_of_layout(input)));
});

}  // namespace pith::fuzz

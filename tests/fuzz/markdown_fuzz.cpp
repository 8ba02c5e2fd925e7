// Needs: base text json document records
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target markdown_target("markdown", [](std::string_view input) {
  check_document(parse_document(std::string(input), Format::markdown));
});

}  // namespace pith::fuzz

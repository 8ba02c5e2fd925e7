// Needs: base text json document records
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target text_target("text", [](std::string_view input) {
  check_document(parse_document(std::string(input), Format::text));
});

}  // namespace pith::fuzz

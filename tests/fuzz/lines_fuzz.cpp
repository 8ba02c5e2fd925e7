// Needs: base text json document records
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target lines_target("lines", [](std::string_view input) {
  check_file(input, Format::lines);
  records::format_of_start(input);
});

}  // namespace pith::fuzz

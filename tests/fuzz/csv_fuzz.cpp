// Needs: base text json document records
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target csv_target("csv", [](std::string_view input) {
  check_file(input, input.size() % 2 == 0 ? Format::csv : Format::tsv);
});

}  // namespace pith::fuzz

// Needs: base text json document records
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target json_target("json", [](std::string_view input) {
  check_file(input, input.size() % 2 == 0 ? Format::json : Format::jsonl);
});

}  // namespace pith::fuzz

// Needs: base text json document records
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target subtitles_target("subtitles", [](std::string_view input) {
  check_document(parse_document(std::string(input), Format::subtitles));
});

}  // namespace pith::fuzz

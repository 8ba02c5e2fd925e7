// Needs: base text json document records
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target mail_target("mail", [](std::string_view input) {
  check_document(parse_document(std::string(input), Format::mail));
});

}  // namespace pith::fuzz

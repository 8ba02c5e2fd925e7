// Needs: base text json document records
#include "document/markup.h"
#include "fuzz/readers.h"

namespace pith::fuzz {

const Target html_target("html", [](std::string_view input) {
  document::html_charset(input);
  check_document(parse_document(std::string(input), Format::html));
});

}  // namespace pith::fuzz
